"""The places along a row: columns, and folds that stand for residues which are left out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.types.alignment import Alignment

LONGEST_SPELT = 5  # a longer insertion is folded
_SHORTEST_STRETCH = 3


class Slot(NamedTuple):
    """A fold has no `column`, and a text for each row."""

    column: int
    cells: int = 1
    texts: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Block:
    """One line of slots, from `left`, with cells this wide."""

    slots: tuple[Slot, ...]
    left: float
    cell: float

    @cached_property
    def edges(self) -> Floats:
        return self.left + self.cell * np.cumsum([0, *(each.cells for each in self.slots)])

    @cached_property
    def columns(self) -> Ints:
        return np.array([each.column for each in self.slots if each.column >= 0], int)

    @cached_property
    def lefts(self) -> Floats:
        """Of the `columns`."""
        return self.edges[:-1][[each.column >= 0 for each in self.slots]]

    @property
    def middles(self) -> Floats:
        return self.lefts + self.cell / 2

    @property
    def right(self) -> float:
        return float(self.edges[-1])

    def extent(self, start: int, stop: int) -> tuple[float, float] | None:
        """From the left of the first column of this range that is here to the right of the last."""
        first, after = self.columns.searchsorted([start, stop])
        return (self.lefts[first], self.lefts[after - 1] + self.cell) if first < after else None

    def runs(self, chosen: Bools) -> Iterator[tuple[float, float]]:
        """The left and width of each unbroken run of the chosen among `columns`."""
        lefts = self.lefts[chosen]
        for run in np.split(lefts, np.flatnonzero(np.diff(lefts) > 1.5 * self.cell) + 1):
            if len(run):
                yield run[0], len(run) * self.cell


def occupied(alignment: Alignment, columns: Ints) -> Ints:
    return columns[alignment.filled[:, columns].any(axis=0)]


def without_long_insertions(alignment: Alignment, columns: Ints, wanted: Bools) -> Ints:
    """The `wanted` columns, those that half of the rows fill, and any short run of others."""
    columns = occupied(alignment, columns)
    kept = wanted[columns] | (alignment.filled[:, columns].mean(axis=0) >= 0.5)
    bounds = [-1, *np.flatnonzero(kept).tolist(), len(columns)]
    for before, after in pairwise(bounds):
        kept[before + 1 : after] = after - before <= LONGEST_SPELT + 1
    return columns[kept]


def is_scattered(alignment: Alignment, columns: Ints) -> bool:
    """Whether these are single positions, and not stretches of the sequences."""
    places = np.cumsum(alignment.filled.any(axis=0))[columns]
    return len(columns) < _SHORTEST_STRETCH * (1 + int((np.diff(places) > 1).sum()))


def slots_of(alignment: Alignment, columns: Ints, digit_cells: float) -> list[Slot]:
    """With a fold wherever a row has residues between two columns. A digit is `digit_cells` wide.

    A few residues that are in no column are spelt in lower case, and any others are counted.
    """
    hidden: dict[int, list[str]] = {}
    for row, residues in enumerate(alignment.sequences.residues):
        own = alignment.columns_of(row)
        # A residue in no column follows the one before it.
        before = columns.searchsorted(np.maximum.accumulate(own), "right")
        shown = np.isin(own, columns)
        inside = np.maximum.accumulate(shown) & np.maximum.accumulate(shown[::-1])[::-1]
        for position in np.flatnonzero(inside & ~shown).tolist():
            texts = hidden.setdefault(int(before[position]), [""] * len(alignment))
            texts[row] += residues[position].lower() if own[position] < 0 else residues[position]
    slots = []
    for place, column in enumerate(columns.tolist()):
        if texts := hidden.get(place, []):
            longest = max(map(len, texts))
            if longest > LONGEST_SPELT or not "".join(texts).islower():
                texts = [f"({len(each)})" * bool(each) for each in texts]
                longest = math.ceil((len(str(longest)) + 1.4) * digit_cells)
            slots.append(Slot(-1, longest, tuple(texts)))
        slots.append(Slot(column))
    return slots


def wrapped(slots: list[Slot], cells: int) -> list[tuple[Slot, ...]]:
    """Lines of up to this many cells. A fold stays with the column after it."""
    lines, used = [list[Slot]()], 0
    for place, slot in enumerate(slots):
        if used + slot.cells + (slot.column < 0) > cells and place:
            lines.append([])
            used = 0
        lines[-1].append(slot)
        used += slot.cells
    return [tuple(each) for each in lines]
