"""What a sequence logo shows: its groups, its letter heights and its reference numbering."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from pha_core.family.conservation import MAX_BITS, Profile, profile
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.alignment import Alignment
from pha_core.types.numbering import BY_NAME, Numbering, Numberings

Units = Literal["bits", "probability"]
STACKED = 6
WELL_FILLED = 0.5


@dataclass(frozen=True, kw_only=True)
class LogoStyle:
    """`corrected` applies the small-sample correction to bits; `scaled` shrinks gappy columns."""

    units: Units = "bits"
    corrected: bool = True
    scaled: bool = True

    @property
    def ceiling(self) -> float:
        return MAX_BITS if self.units == "bits" else 1.0

    def heights(self, profile: Profile) -> Floats:
        """Columns by `AMINO_ACIDS`. A column of gaps is all zero."""
        heights = profile.frequencies
        if self.units == "bits":
            heights = heights * profile.information(self.corrected)[:, None]
        return heights * profile.occupancy[:, None] if self.scaled else heights


@dataclass(frozen=True)
class Logo:
    """One of a stack. `slot` is its group's place in the palette; the whole family has none."""

    name: str
    size: int
    profile: Profile
    slot: int | None = None


def family_logo(codes: Ints, weights: Floats | None = None) -> Logo:
    return Logo("All sequences", len(codes), profile(codes, weights))


def group_logos(
    codes: Ints, weights: Floats | None, grouping: Grouping, labels: Iterable[int] | None = None
) -> tuple[Logo, ...]:
    """For the groups with these `labels`, or else for the `largest_groups`."""
    logos = []
    for label in largest_groups(grouping) if labels is None else labels:
        rows = grouping.members(label)
        found = profile(codes[rows], None if weights is None else weights[rows])
        logos.append(Logo(grouping.names[label], len(rows), found, grouping.slots[label]))
    return tuple(logos)


def largest_groups(grouping: Grouping, count: int = STACKED) -> list[int]:
    """In label order, leaving out a lone sequence and a group that is the whole family."""
    sizes = grouping.sizes
    ranked = np.argsort(-sizes, kind="stable").tolist()
    return sorted([label for label in ranked if 1 < sizes[label] < len(grouping.ids)][:count])


@dataclass(frozen=True, eq=False)
class ColumnNumbering:
    """Columns named after the residues of one row. `letters` and `index` are that row's, and
    `own` has its numbers."""

    own: Numbering
    letters: str
    index: Ints

    @classmethod
    def of(
        cls, alignment: Alignment, row: int = 0, numbers: Numberings = BY_NAME
    ) -> "ColumnNumbering":
        letters = alignment.letters[row].tobytes().decode()
        return cls(numbers(alignment.sequences[row]), letters, alignment.index[row])

    @property
    def reference(self) -> str:
        return self.own.id

    @cached_property
    def positions(self) -> Ints:
        """From 1 along the record. A column where it has a gap takes the position before it."""
        return np.maximum.accumulate(self.index + 1)

    @cached_property
    def numbers(self) -> Ints:
        """As `positions`, in the protein's own numbers."""
        return np.append(self.own.numbers[0] - 1, self.own.numbers)[self.positions]

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Such as `H64`, and `64+2` for the second column after it that the reference lacks."""
        names, extra, texts = [], 0, (str(self.own.numbers[0] - 1), *self.own.texts)
        for letter, position in zip(self.letters, self.positions.tolist(), strict=True):
            extra = extra + 1 if letter == "-" else 0
            names.append(f"{texts[position]}+{extra}" if extra else letter + texts[position])
        return tuple(names)

    def ticks(self, step: int) -> dict[int, str]:
        """By column, the numbers for a ruler: every `step`th, and the first unless one is near."""
        own, held = self.own, np.flatnonzero(self.index >= 0).tolist()
        texts = {column: own.texts[self.index[column]] for column in held}
        ticks = {
            k: text for k, text in texts.items() if text[-1].isdigit() and not int(text) % step
        }
        if held and min(ticks, default=len(self.index) + 9) - held[0] > len(texts[held[0]]):
            return {held[0]: texts[held[0]]} | ticks
        return ticks

    def between(self, first: int, last: int) -> Ints:
        """The columns from one of the `positions` to another; the first includes any before it."""
        positions = np.maximum(self.positions, 1)
        return np.flatnonzero((positions >= first) & (positions <= last))


def main_columns(numbering: ColumnNumbering, logos: Iterable[Logo]) -> Ints:
    """The reference's columns, and those that are well filled in any of the logos. In a pair one
    row is enough for that, so a pair counts only if it lies mostly outside the reference."""
    own = numbering.index >= 0
    main = own.copy()
    for logo in logos:
        filled = logo.profile.occupancy >= WELL_FILLED
        if logo.slot is None or logo.size > 2 or 2 * (filled & own).sum() < filled.sum():
            main |= filled
    return np.flatnonzero(main)
