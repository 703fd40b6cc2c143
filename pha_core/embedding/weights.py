"""The tensors of an ESM-2 model, read from the files that transformers saves.

transformers itself is not imported here: that would take longer than aligning a small family.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from pha_core.embedding.loading import WEIGHTS_FILE, Checkpoint
from pha_core.errors import ModelError
from pha_core.progress import report
from pha_core.wording import listing

TABLE = "embeddings.word_embeddings.weight"
FREQUENCIES = "inv_freq"
# Versions of transformers differ in what they call these.
_RENAMED = {
    r"^esm\.": "",
    r"\.gamma$": ".weight",
    r"\.beta$": ".bias",
    r".*\.inv_freq$": FREQUENCIES,
}
_LAYER_WEIGHT = re.compile(r"\.layer\.\d+\..*\.weight$")


class Weights:
    """Each tensor is read when it is asked for, so that a large model is never in memory twice."""

    def __init__(
        self, file: Any, config: dict[str, Any], device: torch.device, dtype: torch.dtype
    ) -> None:
        self._file, self.config, self.device, self.dtype = file, config, device, dtype
        self._saved_as = {_plain_name(name): name for name in file.keys()}  # noqa: SIM118

    def __contains__(self, name: str) -> bool:
        return name in self._saved_as

    def __getitem__(self, name: str) -> Tensor:
        return self.as_saved(name).to(self.device, self.dtype, copy=True)

    def as_saved(self, name: str) -> Tensor:
        return self._file.get_tensor(self._saved_as[name])

    def pair(self, part: str) -> tuple[Tensor, Tensor]:
        return self[f"{part}.weight"], self[f"{part}.bias"]

    def faults(self) -> dict[str, list[str]]:
        """The names that do not agree with the configuration, by what is wrong with them."""
        wanted = _shapes(self.config)
        found = {
            name: self._file.get_slice(saved).get_shape() for name, saved in self._saved_as.items()
        }
        return {
            "are missing": [name for name in wanted if name not in found],
            "have another size than config.json gives": [
                name for name in found if wanted.get(name, found[name]) != found[name]
            ],
            "are of layers that config.json lacks": [
                name for name in found if name not in wanted and _LAYER_WEIGHT.search(name)
            ],
        }


@contextmanager
def opened_weights(
    checkpoint: Checkpoint, device: torch.device, dtype: torch.dtype
) -> Iterator[Weights]:
    """Checked to hold all that the forward pass needs."""
    folder = Path(checkpoint.folder)
    try:
        config = json.loads((folder / "config.json").read_bytes())
        file = safe_open(folder / WEIGHTS_FILE, "pt")
        weights = Weights(file, config, device, dtype)
        faults = weights.faults()
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise ModelError(
            f"The model's weights are damaged ({error}). Delete {folder} and fetch them again."
        ) from error
    with file:
        for fault, names in faults.items():
            if names:
                raise ModelError(
                    f"Some weights of the model in {folder} {fault}: "
                    f"{listing(sorted(names), 2)}. Fetch all its files again, from one model."
                )
        report("Loading the model")
        yield weights


def _plain_name(name: str) -> str:
    for pattern, plain in _RENAMED.items():
        name = re.sub(pattern, plain, name)
    return name


def _shapes(config: dict[str, Any]) -> dict[str, list[int]]:
    """Not the contact head: only contact maps need it, and they refuse a model without one."""
    size, wide, tokens = (config[f"{each}_size"] for each in ("hidden", "intermediate", "vocab"))
    layer = {
        "attention.LayerNorm": [size],
        **{f"attention.self.{each}": [size, size] for each in ("query", "key", "value")},
        "attention.output.dense": [size, size],
        "LayerNorm": [size],
        "intermediate.dense": [wide, size],
        "output.dense": [size, wide],
    }
    parts = {
        f"encoder.layer.{number}.{part}": shape
        for number in range(config["num_hidden_layers"])
        for part, shape in layer.items()
    } | {
        "encoder.emb_layer_norm_after": [size],
        "lm_head.dense": [size, size],
        "lm_head.layer_norm": [size],
    }
    return {
        TABLE: [tokens, size],
        FREQUENCIES: [size // config["num_attention_heads"] // 2],
        "lm_head.bias": [tokens],
        **{f"{part}.weight": shape for part, shape in parts.items()},
        **{f"{part}.bias": shape[:1] for part, shape in parts.items()},
    }
