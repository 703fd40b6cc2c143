"""Rows are laid against finished columns, by the votes on their residues."""

from dataclasses import dataclass

import numpy as np

from pha_core.alignment.engine.merging import Votes, add_rows
from pha_core.runtime.arrays import Ints, numbers_in, offsets_of
from pha_core.types.alignment import Alignment, make_room
from pha_core.types.sequences import Sequences


@dataclass(frozen=True, eq=False)
class Placement:
    """`columns` has one for each residue of the `rows`, and `old_columns` says where the old
    ones went."""

    rows: Ints
    columns: Ints
    old_columns: Ints
    width: int

    @classmethod
    def of(
        cls, alignment: Alignment, held: Ints, every: Sequences, votes: dict[int, Votes]
    ) -> "Placement":
        """The alignment is of the rows `held` of `every` sequence, and others have `votes`."""
        offsets, width, rows = every.offsets, alignment.width, np.array([*votes])
        known = np.full(offsets[-1], -1)
        known[numbers_in(offsets, held)] = alignment.residue_columns
        columns, old = add_rows(offsets, known, width, votes)
        columns = np.append(old, columns[numbers_in(offsets, rows)])
        # Residues that pair with nothing share their new columns, to keep the alignment narrow.
        kept = np.bincount(np.append(columns, old)) > 1
        paired = np.where(kept[columns], kept.cumsum()[columns] - 1, -1)
        starts = offsets_of([width, *every.lengths[rows]])
        placed, _, new_width = make_room(paired, starts, int(kept.sum()))
        return cls(rows, placed[width:], placed[:width], new_width)

    def moved(self, per_column: np.ndarray, new: float = -1) -> np.ndarray:
        """Values whose last axis is the old columns, with `new` in those that opened."""
        values = np.full((*per_column.shape[:-1], self.width), new, per_column.dtype)
        values[..., self.old_columns] = per_column
        return values

    def index(self, every: Sequences) -> Ints:
        """Of the placed rows."""
        return Alignment.from_columns(every.select(self.rows), self.columns, self.width).index
