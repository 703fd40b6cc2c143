"""Protein sequences with their names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pha_core.errors import InputError
from pha_core.runtime.arrays import Ints, offsets_of, read_only

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
_RESIDUES = re.compile(r"[A-Z*]+")


@dataclass(frozen=True, repr=False)
class Sequences:
    """Clean sequences in input order.

    `ids` are unique and hold no white space; `headers` are as the user wrote them;
    `residues` are upper case without gaps; `notices` say what was changed on the way in.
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


def first_copies(sequences: Sequences) -> Ints:
    """For each row, the first row with the same residues."""
    first: dict[str, int] = {}
    return np.array([first.setdefault(each, row) for row, each in enumerate(sequences.residues)])
