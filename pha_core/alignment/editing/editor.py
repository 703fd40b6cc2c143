"""An alignment with its hand edits, and the ways to make more."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from operator import index as whole_number

import numpy as np

from pha_core.alignment.editing import moves, realigning
from pha_core.alignment.editing.evidence import ByLetters, ByModel
from pha_core.alignment.editing.history import Edits, Layout
from pha_core.errors import InputError
from pha_core.runtime.arrays import Bools, Ints, read_only
from pha_core.settings import Settings
from pha_core.types.alignment import LOW_CONFIDENCE, Alignment, sequences_of
from pha_core.types.embeddings import Embeddings
from pha_core.types.lookup import One, Several
from pha_core.types.sequences import Sequences
from pha_core.wording import counted, shorten

# No estimate exists for a place that a person chose. This is neither sure nor doubtful.
MOVED_CONFIDENCE = LOW_CONFIDENCE
Rows = One | Several | None
Columns = int | range | slice | None


def edit(alignment: Alignment) -> "Editor":
    """Begin to edit an alignment, which itself stays as it is.

    >>> from pha_core import parse_alignment
    >>> editor = edit(parse_alignment(">a\\nMKVLAG\\n>b\\nMKLA-G\\n"))
    >>> editor = editor.slide("b", range(2, 4), by=1).insert_gap_columns(5)
    >>> editor.alignment.rows
    ('MKVLA-G', 'MK-LA-G')
    >>> editor.history
    ('slide b 1 column right', 'insert 1 gap column')
    >>> editor.undo().alignment.rows
    ('MKVLAG', 'MK-LAG')
    """
    if not isinstance(alignment, Alignment):
        raise InputError(f"Only an Alignment can be edited, not {type(alignment).__name__}.")
    return Editor.of_kept(alignment)


@dataclass(frozen=True, eq=False, repr=False)
class Editor:
    """Made by `edit`. Each method returns a new editor, and `alignment` is the result.

    Rows are ids or positions, as in `alignment[rows]`. Columns count from 0, and are one number,
    a range or a slice. None means all of either. An edit that cannot be made raises `InputError`.

    `source` has the `excluded` sequences too, which keep their places unseen. `placed` is the
    layout once sequences that were excluded before the first edit have been given a place.
    """

    source: Sequences | Alignment
    edits: Edits
    excluded: frozenset[str] = frozenset()
    placed: Layout | None = None

    @classmethod
    def of_kept(cls, source: Alignment, excluded: frozenset[str] = frozenset()) -> "Editor":
        start = source.residue_columns, np.ones(source.width, bool)
        return cls(source, Edits(*start, source.confidence, source.guideposts), excluded)

    @classmethod
    def of_computed(cls, source: Sequences, alignment: Alignment, settings: Settings) -> "Editor":
        """`alignment` is of the sequences of `source` that are included, in their order."""
        excluded = frozenset(source.ids) - set(alignment.ids)
        included = np.repeat([name not in excluded for name in source.ids], source.lengths)
        columns = np.full(len(included), -1, np.int32)
        confidence = np.full(len(included), MOVED_CONFIDENCE, np.float32)
        columns[included], confidence[included] = alignment.residue_columns, alignment.confidence
        empty = alignment.filled.sum(axis=0) == 0
        edits = Edits(columns, empty, confidence, alignment.guideposts, settings)
        return cls(source, edits, excluded)

    def resuming(self, undone: Edits | None) -> "Editor":
        """Able to redo these edits, if they were made to this very alignment."""
        if undone is None or not np.array_equal(undone.columns, self.edits.columns):
            return self
        return replace(self, edits=replace(self.edits, steps=undone.steps))

    def __repr__(self) -> str:
        return f"<Editor: {counted(self.edits.done, 'edit')} of {self.alignment!r}>"

    def _repr_html_(self) -> str:
        return self.alignment._repr_html_()

    @cached_property
    def alignment(self) -> Alignment:
        """With the edits in force. A moved residue has `MOVED_CONFIDENCE`, and a column stays a
        guidepost while it keeps over half of its residues."""
        edits, layout, sequences = self.edits, self._layout, self._sequences
        shown = layout.shown(self._included)
        columns, origins = layout.columns[self._included], layout.origins[shown]
        placed = np.flatnonzero(columns >= 0)
        rows = np.repeat(np.arange(len(sequences)), sequences.lengths)[placed]
        renumbered = np.zeros(len(layout.origins), np.int64)
        renumbered[shown] = np.arange(len(shown))
        index = np.full((len(sequences), len(shown)), -1, np.int32)
        index[rows, renumbered[columns[placed]]] = placed - sequences.offsets[rows]
        confidence = guideposts = None
        if edits.confidence is not None:
            confidence = np.where(self.moved, MOVED_CONFIDENCE, edits.confidence[self._included])
        if edits.guideposts is not None:
            before, size = edits.columns[self._included] + 1, len(edits.open) + 1
            left, held = (
                np.bincount(each, minlength=size) for each in (before[self.moved], before)
            )
            guideposts = (np.append(False, edits.guideposts) & (2 * left < held))[origins + 1]
        notes = self.source.annotations if isinstance(self.source, Alignment) else None
        more = [notes.select_rows(sequences.ids).select_columns(origins)] if notes else []
        return Alignment(sequences, index, confidence, guideposts, *more)

    @cached_property
    def moved(self) -> Bools:
        """For each residue of `alignment`, whether it has left the column that it began in."""
        now, before = self._layout.columns[self._included], self.edits.columns[self._included]
        return read_only((now >= 0) & ((self._layout.origins[now] != before) | (before < 0)))

    @property
    def history(self) -> tuple[str, ...]:
        """The edits in force, in words, from the first."""
        return tuple(step.label for step in self.edits.steps[: self.edits.done])

    @property
    def undone(self) -> tuple[str, ...]:
        """The edits that `redo` would make, from the next."""
        return tuple(step.label for step in self.edits.steps[self.edits.done :])

    def slide(self, rows: Rows, columns: Columns, by: int) -> "Editor":
        """Move the residues in these cells `by` columns, to the left if it is negative.

        Residues in their way are pushed along, into the nearest gaps.
        """
        chosen, block = self.block(rows, columns)
        if not whole_number(by):
            return self
        how = f"{counted(abs(by), 'column')} {'right' if by > 0 else 'left'}"
        move = moves.slide(self.alignment, chosen, block, by)
        return self._after(f"slide {self._named(chosen)} {how}", move)

    def room(self, rows: Rows, columns: Columns) -> range:
        """The values of `by` with which these cells can `slide`."""
        left, right = (
            int(moves.room_to_slide(self.alignment, *self.block(rows, columns), side).min())
            for side in (False, True)
        )
        return range(-left, right + 1)

    def insert_gap_columns(self, before: int, count: int = 1) -> "Editor":
        """Open empty columns before this one. `before=alignment.width` adds them at the end."""
        if not 0 <= whole_number(before) <= self.alignment.width or whole_number(count) < 1:
            raise InputError(
                f"Insert at least 1 column, before one from 0 to {self.alignment.width:,}."
            )
        move = moves.insert_columns(self.alignment, before, count)
        return self._after(f"insert {counted(count, 'gap column')}", move)

    def remove_gap_columns(self, columns: Columns = None) -> "Editor":
        """Remove those of the columns that hold no residue."""
        move = moves.remove_columns(self.alignment, self.block(None, columns)[1])
        removed = self.alignment.width - len(move.sources)
        return self._after(f"remove {counted(removed, 'gap column')}", move)

    def realign(
        self, rows: Rows = None, columns: Columns = None, embeddings: Embeddings | None = None
    ) -> "Editor":
        """Align the residues in these cells afresh, to each other and to the other rows there.

        They are paired by `embeddings`, such as `run.embeddings`, or else by their letters. If
        they are best where they are, the same editor is returned.
        """
        (chosen, block), old = self.block(rows, columns), self.alignment
        move = realigning.realign(old, chosen, block, self._evidence(embeddings))
        if len(move.sources) == old.width and np.array_equal(move.columns, old.residue_columns):
            return self
        return self._after(
            f"realign {self._named(chosen)} in {counted(len(block), 'column')}", move
        )

    def undo(self, count: int = 1) -> "Editor":
        """Take back the latest edits, as far as there are any."""
        edits = self.edits.moved_by(-count)
        return self if edits.done == self.edits.done else replace(self, edits=edits, placed=None)

    def redo(self, count: int = 1) -> "Editor":
        """Make again the edits that were undone, as far as there are any."""
        return self.undo(-count)

    def discard(self) -> "Editor":
        """Undo every edit. They can be redone until another is made."""
        return self.undo(self.edits.done)

    @cached_property
    def first_sequences(self) -> Sequences:
        """Those that had a place before the first edit."""
        placed = np.maximum.reduceat(self.edits.columns, self._everyone.offsets[:-1]) >= 0
        return self._everyone.select(np.flatnonzero(placed).tolist())

    @cached_property
    def unplaced(self) -> Ints:
        """The rows that were excluded before the first edit, and have had no place since."""
        if isinstance(self.source, Alignment):
            return np.empty(0, np.int64)
        starts = self._sequences.offsets[:-1]
        return np.flatnonzero(np.maximum.reduceat(self._layout.columns[self._included], starts) < 0)

    def completed(
        self, embeddings: Callable[[], Embeddings], families: Ints | None = None
    ) -> "Editor":
        """With the `unplaced` rows aligned to the others, whose pairing stays. Given each row's
        family, one that has no place yet gets columns of its own."""
        if not len(self.unplaced):
            return self
        rows, apart = self.unplaced, False
        if families is not None:
            strange = ~np.isin(families[rows], np.delete(families, rows))
            apart = bool(strange.all())
            rows = rows[families[rows] == families[rows[0]] if apart else ~strange]
        evidence = self._evidence(embeddings())
        move = realigning.add_rows(self.alignment, rows[: realigning.MOST_ROWS], evidence, apart)
        grown = replace(self, placed=self._layout.after(move, self._included))
        return grown.completed(embeddings, families)

    @property
    def _layout(self) -> Layout:
        return self.placed or self.edits.layout

    @property
    def _everyone(self) -> Sequences:
        return sequences_of(self.source)

    @cached_property
    def _sequences(self) -> Sequences:
        everyone = self._everyone
        rows = [row for row, name in enumerate(everyone.ids) if name not in self.excluded]
        return everyone.select(rows) if self.excluded else everyone

    @cached_property
    def _included(self) -> Bools:
        everyone = self._everyone
        return np.repeat([name not in self.excluded for name in everyone.ids], everyone.lengths)

    def _evidence(self, embeddings: Embeddings | None) -> ByLetters | ByModel:
        if embeddings is None:
            return ByLetters(self._sequences)
        if not np.array_equal(embeddings.offsets, self._sequences.offsets):
            raise InputError("These embeddings are of other sequences than the alignment's.")
        return ByModel(embeddings)

    def block(self, rows: Rows, columns: Columns) -> tuple[Ints, range]:
        """The rows' positions and the columns that these arguments stand for."""
        alignment = self.alignment
        every = range(alignment.width)
        if columns is None or isinstance(columns, slice):
            columns = every[columns or slice(None)]
        elif isinstance(columns, int | np.integer):
            columns = range(columns, columns + 1)
        fits = isinstance(columns, range) and columns and columns.step == 1
        if not (fits and columns[0] in every and columns[-1] in every):
            raise InputError(
                f"Give one column or a range of neighbouring ones, from 0 to {len(every) - 1:,}."
            )
        chosen = np.unique(alignment.rows_of(slice(None) if rows is None else rows))
        if not len(chosen):
            raise InputError("Give at least one row.")
        return chosen, columns

    def _named(self, rows: Ints) -> str:
        one = len(rows) == 1
        return shorten(self.alignment.ids[rows[0]], 30) if one else counted(len(rows), "row")

    def _after(self, label: str, move: moves.Move) -> "Editor":
        edits = self.edits.then(label, self._layout.after(move, self._included))
        return replace(self, edits=edits, placed=None)
