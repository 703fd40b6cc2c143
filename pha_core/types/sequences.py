"""Protein sequences with their names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, overload

import numpy as np

from pha_core.errors import InputError
from pha_core.runtime.arrays import Ints, offsets_of, read_only
from pha_core.types import display
from pha_core.types.frames import table
from pha_core.types.lookup import HasIds, One, Several, is_one
from pha_core.wording import counted, shorten

if TYPE_CHECKING:
    import pandas as pd
    from Bio.SeqRecord import SeqRecord

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
_RESIDUES = re.compile(r"[A-Z*]+")


@dataclass(frozen=True, repr=False)
class Record:
    """One of `Sequences`."""

    id: str
    header: str
    residues: str

    def __len__(self) -> int:
        return len(self.residues)

    def __repr__(self) -> str:
        size = counted(len(self), "residue")
        return f"<{type(self).__name__} {shorten(self.id)}: {size}, {shorten(self._text, 40)}>"

    def to_biopython(self) -> "SeqRecord":
        """Its description is the whole header, as when Biopython reads FASTA."""
        from Bio.Seq import Seq
        from Bio.SeqRecord import SeqRecord

        protein: dict[str, str | int] = {"molecule_type": "protein"}
        return SeqRecord(Seq(self._text), self.id, self.id, self.header, annotations=protein)

    @property
    def _text(self) -> str:
        return self.residues


@dataclass(frozen=True, repr=False)
class Sequences(HasIds):
    """Clean sequences in input order.

    `ids` are unique and hold no white space; `headers` are as the user wrote them;
    `residues` are upper case without gaps; `notices` say what was changed on the way in.

    >>> from pha_core import make_sequences
    >>> sequences = make_sequences({"a first": "MKVLA", "b": "MKLA", "c": "MRVLA"})
    >>> [each.id for each in sequences]
    ['a', 'b', 'c']
    >>> sequences["b"].residues, sequences[0].header
    ('MKLA', 'a first')
    >>> sequences[:2].ids, sequences[["c", "a"]].ids, sequences[sequences.lengths > 4].ids
    (('a', 'b'), ('c', 'a'), ('a', 'c'))
    """

    ids: tuple[str, ...]
    headers: tuple[str, ...]
    residues: tuple[str, ...]
    notices: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.residues:
            raise InputError("There are no sequences.")
        if not len(set(self.ids)) == len(self.ids) == len(self.headers) == len(self.residues):
            raise InputError("Every sequence needs one header and one id of its own.")
        for name, residues in zip(self.ids, self.residues, strict=True):
            if not _RESIDUES.fullmatch(residues):
                raise InputError(f"Sequence {name} must be one or more upper-case letters.")

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Record]:
        return map(Record, self.ids, self.headers, self.residues)

    @overload
    def __getitem__(self, key: One) -> Record: ...
    @overload
    def __getitem__(self, key: Several) -> "Sequences": ...
    def __getitem__(self, key: One | Several) -> "Record | Sequences":
        if not is_one(key):
            return self.select(self.rows_of(key))
        row = self.row_of(key)
        return Record(self.ids[row], self.headers[row], self.residues[row])

    def __repr__(self) -> str:
        return f"<Sequences: {len(self)} of {self.lengths.min()} to {self.lengths.max()} residues>"

    @cached_property
    def lengths(self) -> Ints:
        return read_only(np.array([len(residues) for residues in self.residues]))

    @cached_property
    def offsets(self) -> Ints:
        """Residue `k` of sequence `i` is number `offsets[i] + k` among all residues."""
        return read_only(offsets_of(self.lengths))

    @cached_property
    def letters(self) -> Ints:
        """The ASCII codes of all residues, concatenated."""
        return np.frombuffer("".join(self.residues).encode("ascii"), np.uint8)

    def select(self, rows: Iterable[int]) -> "Sequences":
        """These sequences only, in the order given."""
        rows = list(rows)
        ids, headers, residues = (
            tuple(values[row] for row in rows) for values in (self.ids, self.headers, self.residues)
        )
        return Sequences(ids, headers, residues, self.notices)

    def to_frame(self) -> "pd.DataFrame":
        """`header`, `length` and `residues`, indexed by id."""
        return table(
            "id", self.ids, header=self.headers, length=self.lengths, residues=self.residues
        )

    def to_biopython(self) -> list["SeqRecord"]:
        """Records for `Bio.SeqIO.write`, or any other part of Biopython."""
        return [each.to_biopython() for each in self]

    def _repr_html_(self) -> str:
        most, shortest, longest = 10, self.lengths.min(), self.lengths.max()
        rows = [each[: display.MOST_COLUMNS] for each in self.residues[:most]]
        span = f"{shortest:,} to " * int(shortest < longest) + counted(longest, "residue")
        return display.captioned(
            display.rows_html(self.ids[:most], rows),
            f"{counted(len(self), 'sequence')} of {span}, not aligned.",
            display.cut_notice("sequences", len(self), most),
            display.cut_notice("residues", longest, display.MOST_COLUMNS),
        )


def letters_of(sequences: Sequences, row: int) -> Ints:
    """ASCII codes."""
    return sequences.letters[sequences.offsets[row] : sequences.offsets[row + 1]]


def first_copies(sequences: Sequences) -> Ints:
    """For each row, the first row with the same residues."""
    first: dict[str, int] = {}
    return np.array([first.setdefault(each, row) for row, each in enumerate(sequences.residues)])
