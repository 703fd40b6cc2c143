"""Finding and downloading ESM-2."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pha_core.embedding.catalogue import MODELS
from pha_core.errors import CancelledError, ModelError
from pha_core.progress import report
from pha_core.tasks import digest

WEIGHTS_FILE = "model.safetensors"
_FILES = ("config.json", "vocab.txt", WEIGHTS_FILE)
_OTHER_LAYOUTS = (f"{WEIGHTS_FILE}.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")
_downloading = threading.Lock()


@dataclass(frozen=True)
class Checkpoint:
    """A model on this disk. `revision` is the hub's commit, or a stamp of a folder's weights."""

    folder: str
    revision: str
    layer_count: int
    hidden_size: int
    vocabulary: tuple[str, ...]

    @property
    def fingerprint(self) -> str:
        """A mark of the weights that is the same in every copy of them."""
        with Path(self.folder, WEIGHTS_FILE).open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(size // 2)
            return digest([size, file.read(2**16)])[:16]

    def tokens(self, residues: str) -> list[int]:
        """Start, one token per residue, end. Letters that the model lacks (J, *) become X."""
        number = {token: position for position, token in enumerate(self.vocabulary)}
        body = [number.get(letter, number["X"]) for letter in residues]
        return [number["<cls>"], *body, number["<eos>"]]


def hub_name(model: str) -> str:
    return MODELS[model].hub_name if model in MODELS else model


def pinned_revision(model: str) -> str | None:
    """The commit of a listed model, under either of its names, that its head was fitted to."""
    return next((c.revision for c in MODELS.values() if c.hub_name == hub_name(model)), None)


def is_downloaded(model: str) -> bool:
    return _local_folder(model) is not None


def locate(model: str) -> Checkpoint:
    """The model's files, downloaded first if this machine does not have them."""
    folder = _local_folder(model) or _download(model)
    if not (folder / WEIGHTS_FILE).exists() and any((folder / f).exists() for f in _OTHER_LAYOUTS):
        from pha_core.embedding.converting import converted  # only now, as it loads torch

        folder = converted(folder)
    try:
        config = json.loads((folder / "config.json").read_bytes())
        vocabulary = tuple((folder / "vocab.txt").read_text("utf-8").split())
        weights = (folder / WEIGHTS_FILE).stat()
    except (OSError, ValueError) as error:
        raise ModelError(
            f"Model {model} must have readable {', '.join(_FILES)}: {error}"
        ) from error
    if (config.get("model_type"), config.get("position_embedding_type")) != ("esm", "rotary"):
        raise ModelError(f"Model {model} is not ESM-2. Choose from {', '.join(MODELS)}.")
    stamp = digest([str(folder.resolve()), weights.st_size, weights.st_mtime_ns])[:40]
    revision = folder.name if folder.parent.name == "snapshots" else stamp
    return Checkpoint(
        str(folder), revision, config["num_hidden_layers"], config["hidden_size"], vocabulary
    )


def _local_folder(model: str) -> Path | None:
    # The hub's own look-up would import its whole client, for a twentieth of a short command.
    from huggingface_hub.constants import HF_HUB_CACHE

    home = Path(HF_HUB_CACHE, f"models--{hub_name(model).replace('/', '--')}")
    try:
        if model not in MODELS and Path(model).expanduser().is_dir():
            return Path(model).expanduser()
        folder = home / "snapshots" / (pinned_revision(model) or (home / "refs/main").read_text())
        return folder if all((folder / file).is_file() for file in _FILES) else None
    except (OSError, ValueError):
        return None


def _download(model: str) -> Path:
    if hub_name(model).count("/") != 1:
        raise ModelError(
            f"Model {model} is not one of {', '.join(MODELS)}, a folder, or a hub name such as "
            f"{hub_name('35M')}."
        )
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import tqdm

    size = f" ({MODELS[model].download_megabytes} MB)" if model in MODELS else ""
    step = f"Downloading model {model}{size}, once"

    class ReportingBar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            self.received = options.get("initial") or 0
            super().__init__(*args, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            self.received += n or 0
            report(step, self.received / 1e6, (self.total or 0) / 1e6)

    report(step)
    try:
        with _without_xet():
            paths = [
                hf_hub_download(
                    hub_name(model), file, revision=pinned_revision(model), tqdm_class=ReportingBar
                )
                for file in _FILES
            ]
    except CancelledError:
        raise
    except Exception as error:  # the hub client passes on whatever its transport raises
        raise ModelError(
            f"Model {model} could not be downloaded ({type(error).__name__}). Check its name, the "
            f"connection to huggingface.co and the free disk space. Without a network, copy "
            f"{', '.join(_FILES)} into a folder and give that folder as the model."
        ) from error
    return Path(paths[0]).parent


@contextmanager
def _without_xet() -> Iterator[None]:
    """The hub's newer transport works on threads of its own, where nothing can cancel it."""
    from huggingface_hub import constants

    while not _downloading.acquire(timeout=0.25):
        report("Waiting for another download")
    before, constants.HF_HUB_DISABLE_XET = constants.HF_HUB_DISABLE_XET, True
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET = before
        _downloading.release()
