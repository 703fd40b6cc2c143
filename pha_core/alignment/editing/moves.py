"""The edits that need no judgement: sliding residues, and adding or removing gap columns."""

from typing import NamedTuple

import numpy as np

from pha_core.errors import InputError
from pha_core.limits import check_memory
from pha_core.runtime.arrays import Ints
from pha_core.types.alignment import Alignment
from pha_core.wording import listing

_BYTES_PER_CELL = 32


class Move(NamedTuple):
    """The new column of every residue, and for each new column the old one, or -1.

    Both keep their order, and -1 in `columns` is a residue in no column.
    """

    columns: Ints
    sources: Ints


def room_to_slide(alignment: Alignment, rows: Ints, block: range, rightwards: bool) -> Ints:
    """For each row, how far its residues in the block can go: the gaps ahead of them."""
    filled = alignment.filled[rows]
    inside = np.zeros(alignment.width, bool)
    inside[block.start : block.stop] = True
    if not rightwards:
        filled, inside = filled[:, ::-1], inside[::-1]
    held = filled & inside
    if not held.any():
        raise InputError("There are only gaps here. Select residues to slide them.")
    # The block is rigid, so the gaps inside it are no room.
    behind = np.logical_or.accumulate(held[:, ::-1], axis=1)[:, ::-1]
    return np.where(held.any(axis=1), (~behind & ~filled).sum(axis=1), alignment.width)


def slide(alignment: Alignment, rows: Ints, block: range, by: int) -> Move:
    """The block's residues all move `by` columns, and push those in their way into gaps."""
    room = room_to_slide(alignment, rows, block, by > 0)
    if len(stuck := rows[room < abs(by)]):
        names = listing([alignment.ids[row] for row in stuck], 3)
        lack = "are too few gaps" if room.min() else "is no gap"
        side = "right" if by > 0 else "left"
        raise InputError(f"There {lack} to the {side} in {names}. Insert a gap column first.")
    old, offsets = alignment.residue_columns, alignment.sequences.offsets
    new, sign = old.copy(), 1 if by > 0 else -1
    for row in rows:
        placed = (offsets[row] + np.flatnonzero(old[offsets[row] : offsets[row + 1]] >= 0))[::sign]
        own, steps = old[placed], np.arange(len(placed))
        wanted = sign * (own + by * ((own >= block.start) & (own < block.stop)))
        new[placed] = sign * (np.maximum.accumulate(wanted - steps) + steps)
    return Move(new, _sources_after_slide(old, new, alignment.width))


def _sources_after_slide(old: Ints, new: Ints, width: int) -> Ints:
    """Columns stay where they are, unless they moved whole: then no pairing has changed."""
    sources, moved = np.arange(width), old != new
    target = sources.copy()
    target[old[moved]] = new[moved]
    used = np.unique(old[old >= 0])
    if (target[old] == new)[old >= 0].all() and (np.diff(target[used]) > 0).all():
        ends = np.concatenate([old[moved], new[moved]])
        sources[ends.min() : ends.max() + 1] = -1
        sources[target[used]] = used
    return sources


def insert_columns(alignment: Alignment, before: int, count: int) -> Move:
    cells = len(alignment) * (alignment.width + count)
    check_memory(_BYTES_PER_CELL * cells, "So wide an alignment", "Insert fewer columns.")
    old = alignment.residue_columns
    sources = np.insert(np.arange(alignment.width), before, np.full(count, -1))
    return Move(old + count * (old >= before), sources)


def remove_columns(alignment: Alignment, block: range) -> Move:
    """Only those of the block that hold no residue."""
    kept = alignment.filled.sum(axis=0) > 0
    kept[: block.start] = kept[block.stop :] = True
    if kept.all():
        place = "The alignment has" if len(block) == alignment.width else "The selection has"
        raise InputError(f"{place} no column of gaps only, and no other can be removed.")
    old = alignment.residue_columns
    return Move(np.where(old < 0, -1, kept.cumsum()[old] - 1), np.flatnonzero(kept))
