"""One measure, spread over all pairs of sequences and all cores."""

import numpy as np

from pha_core.distances.measures import Measure
from pha_core.runtime.arrays import Ints
from pha_core.runtime.compute import thread_map
from pha_core.topology.recurrence import LANES
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.types.sequences import Sequences, first_copies

_RESIDUES_PER_JOB = 24_000  # in its rows; progress and cancelling happen between jobs


def all_pairs(sequences: Sequences, measure: Measure, rows: Ints | None = None) -> DistanceMatrix:
    """Among `rows`, or among all. Copies are measured once and lie exactly 0 apart."""
    rows = np.arange(len(sequences)) if rows is None else rows
    originals = first_copies(sequences)[rows]
    # Chains of like length waste little padding, and input order cannot affect any rounding.
    ranked = np.array(
        sorted(set(originals), key=lambda row: (sequences.lengths[row], sequences.residues[row]))
    )
    count = len(ranked)
    values = np.zeros((count, count))
    height = max(LANES, _RESIDUES_PER_JOB // int(sequences.lengths[ranked].mean()))

    def fill(corner: tuple[int, int]) -> None:
        top, left = corner
        down, across = slice(top, top + height), slice(left, min(left + LANES, count - 1))
        values[down, across] = measure(ranked[down], ranked[across])

    corners = [
        (top, left) for left in range(0, count - 1, LANES) for top in range(left + 1, count, height)
    ]
    thread_map(fill, corners, "Comparing sequences")
    values = np.tril(values, -1)
    values += values.T
    rank_of = np.zeros(len(sequences), np.int64)
    rank_of[ranked] = np.arange(count)
    ranks = rank_of[originals]
    return DistanceMatrix(tuple(sequences.ids[row] for row in rows), values[np.ix_(ranks, ranks)])
