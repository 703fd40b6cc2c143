"""Adding 100 sequences to about 900, against aligning them all, with nothing cached.

    python -m benchmarks.adding DATA [--family large/PF00127_1000.fa ...] [--seed 0]

The old rows are those of the alignment of them all. The new ones include every second row of the
reference, which for a Pfam alignment is 100 of its own rows. Times are processor seconds: of whole
commands, and of Python calls in a process that has the model loaded.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar
from unittest.mock import patch

import numpy as np
import pandas as pd
import typer

from benchmarks.peers import add_by_mafft
from benchmarks.references import Family, read_family
from pha_core import (
    Analysis,
    PhaNotice,
    Sequences,
    Settings,
    format_alignment,
    format_sequences,
    read_alignment,
    read_sequences,
)
from pha_core.alignment.addition import add_sequences

Result = TypeVar("Result")
FAMILIES = [
    "large/PF00127_1000.fa",
    "large/PF00218_1000.fa",
    "large/PF00970_1000.fa",
    "large/PF00018_10000.fa",
    "contacts/1WVN_A.afa",
    "contacts/2PPN_A.afa",
    "contacts/3F04_A.afa",
]
_MOST, _NEW = 1_100, 100


def _case(path: Path, random: np.random.Generator) -> tuple[Sequences, Family]:
    sequences = read_sequences(path)
    if path.suffix == ".fa":
        family = read_family(path.with_suffix(".ref.afa"))
    else:
        some = read_alignment(path)[random.choice(len(sequences), _NEW, replace=False)]
        family = Family(path.parent.name, path.name, some, some.filled.mean(axis=0) > 0.5)
    return sequences[np.sort(_led_by(sequences, family.reference.ids, random)[:_MOST])], family


def _led_by(sequences: Sequences, ids: tuple[str, ...], random: np.random.Generator) -> np.ndarray:
    """All rows at random, but for those with these ids, which come first."""
    order = random.permutation(len(sequences))
    return order[np.argsort(~np.isin(sequences.ids, ids)[order], kind="stable")]


def _timed(work: Callable[[], Result]) -> tuple[Result, float]:
    def used() -> float:
        return time.process_time() + float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))

    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, PHA_CACHE_DIR=cache):
        before = used()
        return work(), used() - before


def _command(*words: str | Path) -> float:
    command = [sys.executable, "-m", "pha_core", "align", *map(str, words)]
    return _timed(partial(subprocess.run, command, check=True, capture_output=True))[1]


def measure(path: Path, folder: Path, seed: int) -> dict[str, float]:
    random = np.random.default_rng(seed)
    sequences, family = _case(path, random)
    whole, aligning = _timed(lambda: Analysis(sequences).alignment)
    order = _led_by(sequences, family.reference.ids[::2], random)
    old, new = whole[order[_NEW:]], sequences[order[:_NEW]]
    old = old.select_columns(old.filled.sum(axis=0) > 0)
    addition, adding = _timed(partial(add_sequences, old, new, Settings()))
    (folder / "all.fa").write_text(format_sequences(sequences))
    (folder / "old.afa").write_text(format_alignment(old, "afa"))
    (folder / "new.fa").write_text(format_sequences(new))
    command = _command(folder / "new.fa", "--add-to", folder / "old.afa")
    everything = _command(folder / "all.fa")
    results = {"at once": whole, "added": addition.alignment, "mafft": add_by_mafft(old, new)}
    return {
        "residues": float(np.median(sequences.lengths)),
        "model used": "ESM-2" in addition.method,
        "Python, s": adding,
        "Python, share": adding / aligning,
        "command, s": command,
        "command, share": command / everything,
    } | {f"SP {k}": family.score(v[list(family.reference.ids)]).sp for k, v in results.items()}


def main(data: Path, family: list[str] | None = None, seed: int = 0) -> None:
    warnings.simplefilter("ignore", PhaNotice)
    few = read_sequences(data / FAMILIES[0])[:130]  # to load the model and compile the kernels
    _timed(lambda: add_sequences(Analysis(few[:110]).alignment, few[110:], Settings()))
    with tempfile.TemporaryDirectory() as folder:
        rows = {name: measure(data / name, Path(folder), seed) for name in family or FAMILIES}
    print(pd.DataFrame.from_dict(rows, orient="index").round(3).to_string())


if __name__ == "__main__":
    typer.run(main)
