"""The record of hand edits: the alignment before them, and what each one changed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pha_core.alignment.editing.moves import Move
from pha_core.errors import InputError
from pha_core.runtime.arrays import Bools, Floats, Ints, read_only
from pha_core.settings import Settings


@dataclass(frozen=True, eq=False)
class Layout:
    """The column of every residue, those of excluded sequences too, or -1 for none.

    `origins` has each column's number before any edit, or -1 if it is new. A column in which no
    included sequence has a residue is shown only if it is `open`.
    """

    columns: Ints
    origins: Ints
    open: Bools

    def shown(self, included: Bools) -> Ints:
        """The columns that are seen while only these residues are."""
        seen, used = self.open.copy(), self.columns[included]
        seen[used[used >= 0]] = True
        return np.flatnonzero(seen)

    def after(self, move: Move, included: Bools) -> "Layout":
        """`move` was made among the included residues. The others stay in their columns."""
        shown, others = self.shown(included), self.columns[~included]
        sources = np.append(shown, -1)[move.sources]
        unseen = np.setdiff1d(others[others >= 0], sources)
        # A new column comes straight after the old one before it.
        order = np.argsort(np.concatenate([np.maximum.accumulate(sources), unseen]), kind="stable")
        places, olds = order.argsort(), np.concatenate([sources, unseen])[order]
        new_of_old = np.full(len(self.origins) + 1, -1)
        new_of_old[olds[olds >= 0]] = np.flatnonzero(olds >= 0)
        columns = new_of_old[self.columns].astype(np.int32)
        columns[included] = np.append(places, -1)[move.columns]
        empty = order < len(sources)
        empty[places[move.columns[move.columns >= 0]]] = False
        return Layout(columns, np.append(self.origins, -1)[olds].astype(np.int32), empty)


@dataclass(frozen=True, eq=False)
class Step:
    """One edit. Neighbouring residues mostly move together, so `shifts` holds only where the
    distance moved changes: a row of residues' numbers, and a row of the changes. `columns` is the
    `origins` and the `open` of the layout that it gives."""

    label: str
    shifts: Ints
    columns: Ints

    @classmethod
    def between(cls, label: str, before: Layout, after: Layout) -> "Step":
        rises = np.diff(after.columns - before.columns, prepend=0)
        starts = np.flatnonzero(rises)
        parts = (starts, rises[starts]), (after.origins, after.open)
        return cls(label, *(read_only(np.array(each, np.int32)) for each in parts))


@dataclass(frozen=True, eq=False)
class Edits:
    """The first `done` of the `steps` are in force; the rest can be redone.

    The other fields are the alignment before any edit, without its sequences. One that was
    excluded then has all its residues in no column. `made_with` is None for a kept alignment.
    """

    columns: Ints
    open: Bools
    confidence: Floats | None = None
    guideposts: Bools | None = None
    made_with: Settings | None = None
    steps: tuple[Step, ...] = ()
    done: int = 0

    @cached_property
    def layout(self) -> Layout:
        if not self.done:
            return Layout(self.columns, np.arange(len(self.open)), self.open)
        rises = np.zeros(len(self.columns), np.int32)
        for step in self.steps[: self.done]:
            rises[step.shifts[0]] += step.shifts[1]
        origins, open = self.steps[self.done - 1].columns
        return Layout(self.columns + rises.cumsum(dtype=np.int32), origins, open.astype(bool))

    def moved_by(self, count: int) -> "Edits":
        """Redo this many or, if it is negative, undo them, as far as there are any."""
        return replace(self, done=min(max(self.done + count, 0), len(self.steps)))

    def then(self, label: str, layout: Layout) -> "Edits":
        """A new edit takes the place of those that were undone."""
        steps = (*self.steps[: self.done], Step.between(label, self.layout, layout))
        return replace(self, steps=steps, done=len(steps))

    def check(self, lengths: Ints) -> None:
        """For a record that was read from a file, given the lengths of its sequences."""
        per_residue, per_column = (int(lengths.sum()),), (self.open.size,)
        sound = (
            _fits(self.columns, "i", per_residue, -1, len(self.open) - 1)
            and _fits(self.open, "b", per_column, 0, 1)
            and _fits(self.confidence, "f", per_residue, 0, 1.001)
            and _fits(self.guideposts, "b", per_column, 0, 1)
            and 0 <= self.done <= len(self.steps)
        )
        if not (sound and self._keeps_order(np.repeat(np.arange(len(lengths)), lengths))):
            raise InputError("the hand edits do not fit the sequences")

    def _keeps_order(self, rows: Ints) -> bool:
        def rising(columns: Ints, width: int) -> bool:
            cells = (rows * width + columns)[columns >= 0]
            return _fits(columns, "i", rows.shape, -1, width - 1) and bool(
                (np.diff(cells) > 0).all()
            )

        columns = self.columns.astype(np.int64)
        sound = rising(columns, len(self.open))
        for step in self.steps:
            count, width = step.shifts.size // 2, step.columns.size // 2
            if not (
                _fits(step.shifts, "i", (2, count), -np.inf, np.inf)
                and _fits(step.shifts[0], "i", (count,), 0, len(rows) - 1)
                and _fits(step.columns, "i", (2, width), -1, max(len(self.open) - 1, 1))
            ):
                return False
            rises = np.zeros_like(columns)
            rises[step.shifts[0]] = step.shifts[1]
            columns += rises.cumsum()
            sound &= rising(columns, width)
        return sound


def _fits(
    values: np.ndarray | None, kind: str, shape: tuple[int, ...], least: float, most: float
) -> bool:
    if values is None:
        return True
    typed = (values.dtype.kind, values.shape) == (kind, shape)
    return typed and bool(((values >= least) & (values <= most)).all())
