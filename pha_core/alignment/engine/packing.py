"""Let inserts share columns, so that an alignment is no wider than it has to be."""

import numpy as np

from pha_core.clustering.clusters import members_of
from pha_core.runtime.arrays import Bools, Ints, offsets_of
from pha_core.runtime.compute import kernel
from pha_core.types.alignment import make_room

_MINOR_SHARE = 0.1


def pack_families(columns: Ints, lengths: Ints, families: Ints) -> tuple[Ints, int]:
    """Each family is packed alone, and then they are set side by side."""
    packed, width, owners = np.empty(len(columns), np.int64), 0, np.repeat(families, lengths)
    for rows, residues in zip(members_of(families), members_of(owners), strict=True):
        own, size = pack(columns[residues], offsets_of(lengths[rows]))
        packed[residues], width = own + width, width + size
    return packed, width


def pack(columns: Ints, offsets: Ints) -> tuple[Ints, int]:
    """New columns and the width. Residues that shared a column still do.

    Unaligned residues move next to their aligned neighbours. Then, between two well-filled
    columns, thinly filled ones slide together wherever they hold different sequences.
    """
    row_count = len(offsets) - 1
    shared = np.bincount(columns) > 1
    aligned = np.where(shared[columns], shared.cumsum()[columns] - 1, -1)
    columns, kept, width = make_room(aligned, offsets, int(shared.sum()))
    sizes = np.bincount(columns, minlength=width)
    major = np.zeros(width, np.bool_)
    major[kept] = sizes[kept] > _MINOR_SHARE * row_count
    rows = np.repeat(np.arange(row_count), np.diff(offsets))[np.argsort(columns, kind="stable")]
    # What precedes the first well-filled column slides right, towards it.
    lead = int(major.argmax())
    split = sizes[:lead].sum()
    before = _slide(sizes[:lead][::-1].copy(), rows[:split][::-1].copy(), major[:lead], row_count)
    after = _slide(sizes[lead:], rows[split:], major[lead:], row_count)
    places = np.concatenate([-1 - before[::-1], after])
    places -= places.min()
    return places[columns], int(places.max()) + 1


@kernel
def _slide(sizes: Ints, rows: Ints, major: Bools, row_count: int) -> Ints:
    """The leftmost place for each column; `rows` lists the members of one after another."""
    places, free = np.empty(len(sizes), np.int64), np.zeros(row_count, np.int64)
    start = floor = end = 0
    for column, size in enumerate(sizes):
        members = rows[start : start + size]
        place = end if major[column] else max(floor, free[members].max())
        places[column], free[members] = place, place + 1
        start, end = start + size, max(end, place + 1)
        if major[column]:
            floor = end
    return places
