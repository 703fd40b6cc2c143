"""What a local score means: how often unrelated proteins reach it.

A match of `bits` is expected `m * n * 2**-bits` times between `m` and `n` unrelated residues, as
in BLAST. `benchmarks/fit_search.py` measures the bits of each score on real pairs of strangers.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from pha_core.runtime.arrays import Floats

if TYPE_CHECKING:
    from pha_core.embedding.loading import Checkpoint

CURVES = Path(__file__).with_name("chance.json")
_LEAST_EVALUE = 1e-300


@dataclass(frozen=True)
class Curve:
    """Straight between its points. Past the last, where there are too few strangers to count,
    it gains a bit for each unit of score."""

    scores: tuple[float, ...]
    bits: tuple[float, ...]

    def __call__(self, scores: ArrayLike) -> Floats:
        values = np.asarray(scores, float)
        return np.interp(values, self.scores, self.bits) + (values - self.scores[-1]).clip(0)


def shape_name(checkpoint: "Checkpoint") -> str:
    return f"{checkpoint.layer_count}x{checkpoint.hidden_size}"


@cache
def read_curves() -> dict[str, Curve]:
    curves = json.loads(CURVES.read_bytes()).items()
    return {name: Curve(tuple(each["scores"]), tuple(each["bits"])) for name, each in curves}


def curve_for(checkpoint: "Checkpoint") -> Curve:
    return read_curves()[shape_name(checkpoint)]


def evalue(bits: ArrayLike, space: float) -> Floats:
    """`space` is the query's length times the number of residues searched.

    >>> float(evalue(30, 128 * 2**20))
    0.125
    """
    return np.maximum(np.exp2(np.log2(space) - np.asarray(bits, float)), _LEAST_EVALUE)


def bits_needed(expected: float, space: float) -> float:
    """The bit score whose E-value is `expected`."""
    return float(np.log2(space) - np.log2(expected))
