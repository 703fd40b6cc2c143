"""Distances between all pairs of sequences."""

from dataclasses import dataclass

import numpy as np

from pha_core.errors import InputError
from pha_core.runtime.arrays import Floats, Ints, read_only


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

    def distinct(self) -> Ints:
        """The first of each set of rows that are 0 apart."""
        return np.flatnonzero(~np.tril(self.values == 0, -1).any(axis=1))
