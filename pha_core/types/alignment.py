"""The alignment type, in which a residue cannot be lost or changed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, overload

import numpy as np

from pha_core.errors import InputError
from pha_core.runtime.arrays import Bools, Floats, Ints, offsets_of, read_only
from pha_core.types import display
from pha_core.types.annotations import Annotations
from pha_core.types.coverage import Coverage
from pha_core.types.frames import counting, matrix
from pha_core.types.lookup import HasIds, One, Several, is_one
from pha_core.types.sequences import AMINO_ACIDS, Record, Sequences
from pha_core.wording import counted

if TYPE_CHECKING:
    import pandas as pd
    from Bio.Align import MultipleSeqAlignment

LOW_CONFIDENCE = 0.5
_CHECKED_ROWS = 2_000  # at a time, to keep the largest uploads lean
GAP_CODE = len(AMINO_ACIDS)
CODE_OF_LETTER = np.full(256, GAP_CODE, np.uint8)
CODE_OF_LETTER[list(AMINO_ACIDS.encode())] = np.arange(GAP_CODE)


@dataclass(frozen=True, repr=False)
class AlignedRecord(Record):
    """One row of an `Alignment`. `row` is its `residues` with the gaps."""

    row: str

    @property
    def _text(self) -> str:
        return self.row


@dataclass(frozen=True, eq=False, repr=False)
class Alignment(HasIds):
    """Sequences and the column of each residue.

    `index[row, column]` is a 0-based position in that row's sequence, or -1 for a gap. A residue
    in no column is an insertion, as in A3M; `rows` and `expanded` show it all the same.
    `confidence` has one value per residue, numbered by `sequences.offsets`, and `guideposts` one
    per column; alignments made by other programs have neither, but may have `annotations`.

    >>> from pha_core import parse_alignment
    >>> alignment = parse_alignment(">a\\nMKVLA\\n>b\\nMK-LA\\n>c\\nMRVL-\\n")
    >>> alignment["b"].row, alignment["b"].residues
    ('MK-LA', 'MKLA')
    >>> alignment[1:].rows
    ('MK-LA', 'MRVL-')
    >>> alignment[:, 1:3].to_frame()
        1  2
    id
    a   K  V
    b   K  -
    c   R  V
    """

    sequences: Sequences
    index: Ints
    confidence: Floats | None = None
    guideposts: Bools | None = None
    annotations: Annotations = Annotations()

    def __post_init__(self) -> None:
        index = read_only(np.ascontiguousarray(self.index, np.int32))
        object.__setattr__(self, "index", index)
        if index.ndim != 2 or len(index) != len(self.sequences):
            raise InputError("An alignment needs one row for each sequence.")
        for start in range(0, len(index), _CHECKED_ROWS):
            block = index[start : start + _CHECKED_ROWS]
            seen = np.maximum.accumulate(block, axis=1)
            rising = (block[:, 1:] > seen[:, :-1]) | (block[:, 1:] < 0)
            inside = seen[:, -1:] < self.sequences.lengths[start : start + _CHECKED_ROWS, None]
            if not (rising.all() and inside.all() and (block >= -1).all()):
                raise InputError("An alignment must keep the residues of each row in order.")
        sizes = (self.confidence, self.sequences.offsets[-1]), (self.guideposts, self.width)
        for values, size in sizes:
            if values is not None and read_only(values).shape != (size,):
                raise InputError("Confidence or guideposts do not fit the alignment.")
        if self.annotations and not self.annotations.fit(
            self.ids, self.sequences.lengths, self.width
        ):
            raise InputError("The annotations do not fit the alignment.")

    def __len__(self) -> int:
        return len(self.sequences)

    def __iter__(self) -> Iterator[AlignedRecord]:
        sequences = self.sequences
        return map(AlignedRecord, self.ids, sequences.headers, sequences.residues, self.rows)

    @overload
    def __getitem__(self, key: One) -> AlignedRecord: ...
    @overload
    def __getitem__(self, key: Several) -> "Alignment": ...
    def __getitem__(self, key: One | Several) -> "AlignedRecord | Alignment":
        """`[rows]`, or `[rows, columns]` where either is a slice, a list or a mask."""
        if is_one(key):
            row = self.row_of(key)
            return AlignedRecord(**vars(self.sequences[row]), row=self.rows[row])
        if not isinstance(key, tuple) or all(isinstance(each, str) for each in key):
            return self.select_rows(self.rows_of(key))
        if len(key) != 2:
            raise TypeError("Give [rows] or [rows, columns]. Several positions go in a list.")
        columns = np.atleast_1d(np.arange(self.width)[key[1]])
        return self.select_rows(self.rows_of(key[0])).select_columns(columns)

    def __repr__(self) -> str:
        return f"<Alignment: {len(self)} rows, {self.width} columns>"

    @classmethod
    def from_mask(cls, sequences: Sequences, filled: Bools) -> "Alignment":
        """Lay each sequence into the true cells of its row."""
        if (filled.sum(axis=1) != sequences.lengths).any():
            raise InputError("Each row needs one filled cell for each of its residues.")
        return cls(sequences, np.where(filled, filled.cumsum(axis=1, dtype=np.int32) - 1, -1))

    @classmethod
    def from_columns(
        cls, sequences: Sequences, columns: Ints, width: int, confidence: Floats | None = None
    ) -> "Alignment":
        """From the column of every residue, numbered by `sequences.offsets`."""
        rows = np.repeat(np.arange(len(sequences)), sequences.lengths)
        index = np.full((len(sequences), width), -1, np.int32)
        index[rows, columns] = np.arange(len(rows)) - sequences.offsets[rows]
        return cls(sequences, index, confidence)

    @property
    def ids(self) -> tuple[str, ...]:
        return self.sequences.ids

    @property
    def width(self) -> int:
        return int(self.index.shape[1])

    @cached_property
    def filled(self) -> Bools:
        return read_only(self.index >= 0)

    @cached_property
    def coverage(self) -> Coverage:
        """Which rows are fragments, and which groups lie in columns of their own."""
        return Coverage.of(self.filled)

    @cached_property
    def letters(self) -> Ints:
        """ASCII codes, rows by columns, with `-` for a gap."""
        return self.spread(self.sequences.letters, ord("-"))

    @cached_property
    def codes(self) -> Ints:
        """Positions in `AMINO_ACIDS`, rows by columns; `GAP_CODE` for gaps and other letters."""
        return read_only(CODE_OF_LETTER[self.letters])

    @cached_property
    def rows(self) -> tuple[str, ...]:
        """Gapped text. Each row without its gaps is the whole sequence."""
        return tuple(row.tobytes().decode("ascii") for row in self.expanded().letters)

    @cached_property
    def residue_columns(self) -> Ints:
        """The column of every residue, numbered by `sequences.offsets`; -1 for an insertion."""
        columns = np.full(self.sequences.offsets[-1], -1, np.int32)
        columns[self._residue_numbers()] = np.nonzero(self.filled)[1]
        return read_only(columns)

    @cached_property
    def column_confidence(self) -> Floats | None:
        """Mean confidence of the residues in each column."""
        if self.confidence is None:
            return None
        total = self.spread(self.confidence, 0).sum(axis=0)
        return read_only(total / np.maximum(self.filled.sum(axis=0), 1))

    def columns_of(self, row: int) -> Ints:
        """The column of each residue of one row; -1 for an insertion."""
        start, stop = self.sequences.offsets[row : row + 2]
        return self.residue_columns[start:stop]

    def spread(self, per_residue: np.ndarray, gap: float) -> np.ndarray:
        """One value per residue, laid out as rows by columns with `gap` in the gaps."""
        cells = np.full(self.index.shape, gap, per_residue.dtype)
        cells[self.filled] = per_residue[self._residue_numbers()]
        return read_only(cells)

    def select_rows(self, rows: Iterable[int]) -> "Alignment":
        """These rows in the order given, with every column kept."""
        rows, offsets = list(rows), self.sequences.offsets
        sequences, confidence = self.sequences.select(rows), self.confidence
        if confidence is not None:
            confidence = np.concatenate([confidence[offsets[r] : offsets[r + 1]] for r in rows])
        annotations = self.annotations.select_rows(sequences.ids)
        return Alignment(sequences, self.index[rows], confidence, self.guideposts, annotations)

    def select_columns(self, columns: Ints | Bools) -> "Alignment":
        """These columns only; the residues of the others become insertions."""
        guideposts = None if self.guideposts is None else self.guideposts[columns]
        index, annotations = self.index[:, columns], self.annotations.select_columns(columns)
        return replace(self, index=index, guideposts=guideposts, annotations=annotations)

    def expanded(self) -> "Alignment":
        """With columns added for the insertions, which share them without being aligned."""
        if self.filled.sum() == self.sequences.offsets[-1]:
            return self
        columns, kept, width = make_room(self.residue_columns, self.sequences.offsets, self.width)
        whole = Alignment.from_columns(self.sequences, columns, width, self.confidence)
        sources = np.full(width, -1)
        sources[kept] = np.arange(self.width)
        whole = replace(whole, annotations=self.annotations.select_columns(sources))
        if self.guideposts is None:
            return whole
        return replace(whole, guideposts=np.isin(np.arange(width), kept[self.guideposts]))

    def to_frame(self) -> "pd.DataFrame":
        """A letter or `-` for each id and column, from 1. Insertions are in no column."""
        letters = self.letters.view("S1").astype(str)
        return matrix(letters, "id", self.ids, counting(self.width))

    def to_biopython(self) -> "MultipleSeqAlignment":
        """The `rows`, so with every residue, for `Bio.AlignIO.write` and the like."""
        from Bio.Align import MultipleSeqAlignment

        return MultipleSeqAlignment([each.to_biopython() for each in self])

    def _repr_html_(self) -> str:
        shown = self[: display.MOST_ROWS, : display.MOST_COLUMNS]
        rows = [row.tobytes().decode() for row in shown.letters]
        sure = shown.confidence
        pale = None if sure is None else shown.spread(sure < LOW_CONFIDENCE, False)
        outside = int(self.sequences.offsets[-1] - self.filled.sum())
        return display.captioned(
            display.rows_html(shown.ids, rows, pale),
            f"{counted(len(self), 'row')}, {counted(self.width, 'column')}.",
            display.cut_notice("rows", len(self), display.MOST_ROWS),
            display.cut_notice("columns", self.width, display.MOST_COLUMNS),
            f"Not shown: {counted(outside, 'residue')} in no column." * (outside > 0),
            "" if pale is None else f"Pale residues have a confidence below {LOW_CONFIDENCE}.",
        )

    def _residue_numbers(self) -> Ints:
        starts = np.repeat(self.sequences.offsets[:-1], self.filled.sum(axis=1))
        return np.asarray(self.index[self.filled] + starts)


def sequences_of(source: Sequences | Alignment) -> Sequences:
    return source.sequences if isinstance(source, Alignment) else source


def make_room(columns: Ints, offsets: Ints, width: int) -> tuple[Ints, Ints, int]:
    """Pack the residues whose column is -1 into as few new columns as possible.

    Each run sits just after the aligned residue before it; a run that opens a sequence sits just
    before the first aligned one. Returns every residue's column, where the old columns went,
    and the new width.
    """
    loose = columns < 0
    opens = np.zeros(len(columns) + 1, bool)
    opens[offsets] = True
    starts = np.flatnonzero(loose & (opens[:-1] | ~np.roll(loose, 1)))
    ends = np.flatnonzero(loose & (opens[1:] | ~np.roll(loose, -1))) + 1
    sizes = ends - starts
    leading = opens[starts] & ~opens[ends]
    # Slot k lies just before old column k.
    slots = np.where(opens[starts], 0, columns[starts - 1] + 1)
    slots[leading] = columns[ends[leading]]
    room = np.zeros(width + 1, np.int64)
    np.maximum.at(room, slots, sizes)
    slot_ends = room.cumsum() + np.arange(width + 1)
    firsts = slot_ends[slots] - np.where(leading, sizes, room[slots])
    placed = slot_ends[columns]
    placed[loose] = np.repeat(firsts - offsets_of(sizes)[:-1], sizes) + np.arange(sizes.sum())
    return placed, slot_ends[:-1], int(slot_ends[-1])
