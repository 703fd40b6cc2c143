"""Distances between all pairs of sequences."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from pha_core.errors import InputError
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.types.frames import matrix
from pha_core.types.lookup import HasIds, One, Several, is_one

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class DistanceMatrix(HasIds):
    """Symmetric, finite and not negative, with a zero diagonal.

    >>> distances = DistanceMatrix(("a", "b", "c"), np.array([[0, 1, 4], [1, 0, 2], [4, 2, 0]]))
    >>> distances["a", "c"], distances["b"]
    (4.0, array([1., 0., 2.]))
    >>> distances[["c", "a"]].to_frame()
          c    a
    id
    c   0.0  4.0
    a   4.0  0.0
    """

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

    def __iter__(self) -> Iterator[Floats]:
        return iter(self.values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype, copy=copy)

    @overload
    def __getitem__(self, key: One) -> Floats: ...
    @overload
    def __getitem__(self, key: tuple[One, One]) -> float: ...
    @overload
    def __getitem__(self, key: Several) -> "DistanceMatrix": ...
    def __getitem__(self, key: One | Several) -> "Floats | float | DistanceMatrix":
        """A pair's distance, one sequence's row, or the matrix of a slice, a list or a mask."""
        if is_one(key):
            return np.asarray(self.values[self.row_of(key)])
        if not isinstance(key, tuple):
            return self.select(np.array(self.rows_of(key)))
        if len(key) != 2 or not all(map(is_one, key)):
            raise TypeError("Give two ids or positions for a distance, or a list for a matrix.")
        return float(self.values[self.row_of(key[0]), self.row_of(key[1])])

    def __repr__(self) -> str:
        return f"<DistanceMatrix: {len(self)} sequences>"

    @property
    def condensed(self) -> Floats:
        """The upper triangle, row by row, as SciPy takes it."""
        return np.asarray(self.values[~np.tri(len(self), dtype=bool)])

    def select(self, rows: Ints) -> "DistanceMatrix":
        if not len(rows):
            raise InputError("There are no sequences.")
        ids = tuple(self.ids[row] for row in rows)
        return DistanceMatrix(ids, self.values[np.ix_(rows, rows)])

    def to_frame(self) -> "pd.DataFrame":
        """The square matrix, with ids for both its rows and its columns."""
        return matrix(self.values, "id", self.ids, self.ids)

    def distinct(self) -> Ints:
        """The first of each set of rows that are 0 apart."""
        return np.flatnonzero(~np.tril(self.values == 0, -1).any(axis=1))
