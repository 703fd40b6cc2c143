"""Evolutionary distances between the rows of an alignment, corrected for hidden changes."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.runtime.compute import kernel
from pha_core.types.alignment import GAP_CODE
from pha_core.types.sequences import AMINO_ACIDS

Correction = Literal["scoredist", "kimura", "poisson", "none"]
CORRECTIONS: dict[Correction, str] = {
    "scoredist": "Scoredist (BLOSUM62)",
    "kimura": "Kimura",
    "poisson": "Poisson",
    "none": "None (share of differences)",
}
MAX_DISTANCE = 5.0
MIN_SHARED = 10
# Sonnhammer and Hollich 2005: the mean BLOSUM62 score of unrelated residues, and their calibration.
_RANDOM_SCORE = -0.5209
_SCOREDIST_SCALE = 1.337


def units_of(correction: Correction) -> str:
    return "differences per site" if correction == "none" else "substitutions per site"


def ceiling_of(correction: Correction) -> float:
    return 1.0 if correction == "none" else MAX_DISTANCE


@dataclass(frozen=True, eq=False)
class Divergence:
    """`values` are substitutions per site, rows by rows.

    `saturated` counts the pairs too unlike to be corrected, which are set to `MAX_DISTANCE`;
    `estimated` those that barely overlap, whose distance is taken by way of a third row.
    """

    values: Floats
    saturated: int
    estimated: int


def divergence(
    codes: Ints, correction: Correction = "scoredist", column_weights: Ints | None = None
) -> Divergence:
    """Compare each pair of `Alignment.codes` over the columns where both have a residue."""
    copies = np.ones(codes.shape[1], int) if column_weights is None else column_weights
    codes, weights = codes[:, copies > 0], copies[copies > 0].astype(np.float32)
    filled = (codes != GAP_CODE).astype(np.float32)
    shared = ((filled * weights) @ filled.T).astype(float)
    table = blosum62() if correction == "scoredist" else np.diag([1.0] * GAP_CODE + [0.0])
    table = table.astype(np.float32)
    scores = _pair_sums(np.array(codes.T, np.uint8, order="C"), table, weights).astype(float)

    with np.errstate(divide="ignore", invalid="ignore"):
        if correction == "scoredist":
            own = (table.diagonal()[codes] * weights) @ filled.T
            chance = _RANDOM_SCORE * shared
            kept = (scores - chance) / ((own + own.T) / 2 - chance)
            values = -_SCOREDIST_SCALE * np.log(np.clip(kept, 0, 1))
        else:
            values = correct(1 - scores / shared, correction)

    lengths = shared.diagonal()
    unknown = shared < np.clip(np.minimum.outer(lengths, lengths) / 2, 1, MIN_SHARED)
    np.fill_diagonal(unknown, False)
    np.fill_diagonal(values, 0)
    saturated = int(((values > MAX_DISTANCE) & ~unknown).sum()) // 2
    if unknown.any():
        values[unknown] = np.inf
        values = _bridge(values, unknown)
    ceiling = ceiling_of(correction)
    return Divergence(read_only(np.clip(values, 0, ceiling)), saturated, int(unknown.sum()) // 2)


def correct(differences: Floats, correction: Literal["kimura", "poisson", "none"]) -> Floats:
    """Substitutions per site from the share of sites that differ; infinite once saturated."""
    if correction == "none":
        return differences
    changed = differences + 0.2 * differences**2 if correction == "kimura" else differences
    with np.errstate(divide="ignore"):
        return np.asarray(-np.log1p(-np.minimum(changed, 1)))


@cache
def blosum62() -> Floats:
    """By residue codes; a gap scores 0."""
    from Bio.Align import substitution_matrices

    matrix = substitution_matrices.load("BLOSUM62")
    return np.pad([[matrix[a][b] for b in AMINO_ACIDS] for a in AMINO_ACIDS], (0, 1))


@kernel
def _pair_sums(columns: Ints, table: Floats, weights: Floats) -> Floats:
    """Whole numbers throughout, so single precision is exact."""
    count = columns.shape[1]
    sums = np.zeros((count, count), np.float32)
    scores = np.empty((GAP_CODE, count), np.float32)
    for start in range(0, count, 64):
        stop = min(start + 64, count)
        for column in range(len(columns)):
            ready = 0
            for row in range(start, stop):
                code = columns[column, row]
                if code == GAP_CODE:
                    continue
                against, total = scores[code], sums[row]
                if not ready & (1 << code):
                    ready |= 1 << code
                    for other in range(stop):
                        against[other] = weights[column] * table[code, columns[column, other]]
                for other in range(row):
                    total[other] += against[other]
    return sums + sums.T


@kernel
def _bridge(values: Floats, unknown: np.ndarray) -> Floats:
    """Two fragments are taken to be as far apart as the nearest row that overlaps both."""
    bridged = values.copy()
    for row in range(len(values)):
        for other in range(row):
            if unknown[row, other]:
                best = np.inf
                for third in range(len(values)):
                    best = min(best, max(values[row, third], values[other, third]))
                bridged[row, other] = bridged[other, row] = best
    return bridged
