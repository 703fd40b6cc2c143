"""Models that transformers saved in shards or as `.bin` files, put into one file of weights."""

import shutil
import tempfile
from pathlib import Path

from pha_core.embedding.cache import cache_folder
from pha_core.errors import ModelError
from pha_core.progress import report
from pha_core.tasks import digest


def converted(folder: Path) -> Path:
    """A copy beside the cache, made once for each state of the folder."""
    files = sorted((each.name, each.stat().st_mtime_ns) for each in folder.iterdir())
    copy = cache_folder().with_name("models") / digest([str(folder.resolve()), files])[:40]
    if not copy.exists():
        report("Converting the model, once")
        copy.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=copy.parent) as partial:
            _convert(folder, Path(partial, "model"))
            Path(partial, "model").rename(copy)
    return copy


def _convert(folder: Path, target: Path) -> None:
    from transformers import EsmForMaskedLM

    try:
        model, found = EsmForMaskedLM.from_pretrained(folder, output_loading_info=True)
        # transformers makes up the weights that it cannot find.
        made_up = set(found["missing_keys"])
        kept = {name: each for name, each in model.state_dict().items() if name not in made_up}
        model.save_pretrained(target, state_dict=kept, max_shard_size="1000GB")
        for name in "config.json", "vocab.txt":
            shutil.copy(folder / name, target)
    except Exception as error:  # each of its formats fails in its own way
        raise ModelError(f"The model in {folder} could not be read: {error}") from error
