"""What a Stockholm file says about an alignment, besides its rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pha_core.runtime.arrays import Bools, Ints


@dataclass(frozen=True)
class ResidueTrack:
    """One mark for each residue of a sequence (`#=GR`). `gap` is the mark under its gaps."""

    id: str
    feature: str
    marks: str
    gap: str = "."


@dataclass(frozen=True)
class Annotations:
    """Each part is in the order of the file.

    `file` holds a feature and its text (`#=GF`); `sequences` an id, a feature and its text
    (`#=GS`); `columns` a feature and one mark for each column (`#=GC`).
    """

    file: tuple[tuple[str, str], ...] = ()
    sequences: tuple[tuple[str, str, str], ...] = ()
    columns: tuple[tuple[str, str], ...] = ()
    residues: tuple[ResidueTrack, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.file or self.sequences or self.columns or self.residues)

    def fit(self, ids: Sequence[str], lengths: Ints, width: int) -> bool:
        sizes = dict(zip(ids, lengths.tolist(), strict=True))
        return (
            all(name in sizes for name, *_ in self.sequences)
            and all(len(marks) == width for _, marks in self.columns)
            and all(
                (len(each.marks), len(each.gap)) == (sizes.get(each.id), 1)
                for each in self.residues
            )
        )

    def select_rows(self, ids: Collection[str]) -> "Annotations":
        kept = set(ids)
        return replace(
            self,
            sequences=tuple(each for each in self.sequences if each[0] in kept),
            residues=tuple(each for each in self.residues if each.id in kept),
        )

    def without_confidence(self) -> "Annotations":
        """That is true of one alignment only, whereas the rest is true of the residues."""
        residues = tuple(each for each in self.residues if each.feature != "PP")
        columns = tuple(each for each in self.columns if each[0] != "PP_cons")
        return replace(self, residues=residues, columns=columns)

    def select_columns(self, columns: Ints | Bools) -> "Annotations":
        """A column of -1 is a new one, and is marked with a dot."""
        tracks = ((feature, select_marks(marks, columns)) for feature, marks in self.columns)
        return replace(self, columns=tuple(tracks))


def select_marks(marks: str, places: Ints | Bools, absent: str = ".") -> str:
    """The marks at these places, with `absent` for a place of -1."""
    letters = np.array(list(marks))
    if np.asarray(places).dtype != bool:
        letters = np.append(letters, absent)
    return "".join(letters[places].tolist())
