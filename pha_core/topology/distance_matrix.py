"""Distances between all pairs of sequences."""

from dataclasses import dataclass

import numpy as np

from pha_core.arrays import Floats, Ints, read_only
from pha_core.compute import thread_map
from pha_core.errors import InputError
from pha_core.sequences import Sequences
from pha_core.topology.measures import Measure
from pha_core.topology.recurrence import LANES

_RESIDUES_PER_JOB = 24_000  # in its rows; progress and cancelling happen between jobs


@dataclass(frozen=True, eq=False, repr=False)
class DistanceMatrix:
    """Symmetric, finite and not negative, with a zero diagonal."""

    ids: tuple[str, ...]
    values: Floats

    def __post_init__(self) -> None:
        values = read_only(np.ascontiguousarray(self.values, np.float64))
        object.__setattr__(self, "values", values)
        if values.shape != (len(self.ids), len(self.ids)):
            raise InputError("A distance matrix needs one row and one column for each id.")
        valid = np.isfinite(values) & (values >= 0) & (values == values.T)
        if not valid.all() or values.diagonal().any():
            raise InputError(
                "Distances must be symmetric, finite and not negative, with a zero diagonal."
            )

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<DistanceMatrix: {len(self)} sequences>"

    @property
    def condensed(self) -> Floats:
        """The upper triangle, row by row, as SciPy takes it."""
        return np.asarray(self.values[~np.tri(len(self), dtype=bool)])

    def select(self, rows: Ints) -> "DistanceMatrix":
        ids = tuple(self.ids[row] for row in rows)
        return DistanceMatrix(ids, self.values[np.ix_(rows, rows)])

    def distinct(self, within: float = 0.0) -> Ints:
        """Rows that are more than `within` apart, and leave no row farther than that from one."""
        rows = np.flatnonzero(~np.tril(self.values == 0, -1).any(axis=1))
        if not within:
            return rows
        covered, kept = np.zeros(len(self), bool), []
        # The most central come first, so that input order does not choose.
        for row in rows[self.values[np.ix_(rows, rows)].sum(axis=1).argsort()]:
            if not covered[row]:
                kept.append(row)
                covered |= self.values[row] <= within
        return np.sort(kept)


def first_copies(sequences: Sequences) -> Ints:
    """For each row, the first row with the same residues."""
    first: dict[str, int] = {}
    return np.array([first.setdefault(each, row) for row, each in enumerate(sequences.residues)])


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
