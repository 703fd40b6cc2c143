"""Step 6: merge two sets of columns along the heaviest chain of hits that keeps both in order."""

import numpy as np

from pha_core.pairs.chaining import heaviest_chain
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, Ints, numbers_in, offsets_of
from pha_core.runtime.compute import kernel

COHESION = 0.15
# Positions in a new sequence, the residues that they pair with, and the weights of the pairs.
Votes = tuple[Ints, Ints, Floats]


class Layout:
    """Groups of aligned sequences. Each sequence starts as a group of its own, known by its row."""

    def __init__(self, offsets: Ints) -> None:
        # A column is named after the first residue that it held.
        self._names = np.arange(offsets[-1], dtype=np.int32)
        self._places, self._renamed = self._names.copy(), self._names.copy()
        self._orders = dict(enumerate(np.split(self._names.copy(), offsets[1:-1])))
        self._residues = {row: [order] for row, order in self._orders.items()}

    def merge(
        self, kept: int, added: int, kept_ends: Ints, added_ends: Ints, weights: Floats
    ) -> None:
        """Make group `added` part of group `kept`, given hits between their residues."""
        orders, names = (self._orders[kept], self._orders.pop(added)), self._names
        ends = names[kept_ends], names[added_ends]
        self._orders[kept] = _merge_columns(*orders, *ends, weights, self._places, self._renamed)
        residues = np.concatenate(self._residues.pop(added))
        names[residues] = self._renamed[names[residues]]
        self._residues[kept].append(residues)

    def columns(self, group: int) -> Ints:
        """The column of every residue in the group; -1 for those of other groups."""
        places = np.full(len(self._names), -1, np.int32)
        places[self._orders[group]] = np.arange(len(self._orders[group]))
        return places[self._names]


def add_rows(
    offsets: Ints, columns: Ints, width: int, votes: dict[int, Votes]
) -> tuple[Ints, Ints]:
    """Lay rows, in the order of `votes`, against `width` finished columns.

    `columns` has one for each residue, or -1. Returns the same afterwards, and where the old
    columns went. A new residue that pairs with nothing has a column of its own.
    """
    rows = np.array(list(votes), np.int64)
    # To the layout, the old columns are the residues of a first sequence.
    starts, names = offsets_of([width, *np.diff(offsets)[rows]]), columns.astype(np.int32)
    names[numbers_in(offsets, rows)] = range(width, starts[-1])
    layout = Layout(starts)
    for group, (own, theirs, weights) in enumerate(votes.values(), 1):
        report("Adding the sequences", group, len(votes))
        held = names[theirs] >= 0
        ends = names[theirs[held]], (own[held] + starts[group]).astype(np.int32)
        layout.merge(0, group, *ends, weights[held])
    places = layout.columns(0)
    return np.append(places, -1)[names], places[:width]


@kernel
def _merge_columns(
    kept: Ints,
    added: Ints,
    kept_ends: Ints,
    added_ends: Ints,
    weights: Floats,
    places: Ints,
    renamed: Ints,
) -> Ints:
    """The merged order of two lists of column names, given hits between their columns.

    A column of `added` that joins one of `kept` takes its name, which is written to `renamed`.
    `places` is scratch space with an entry for each name.
    """
    for names in (kept, added):
        for place, name in enumerate(names):
            places[name] = place
    chain = heaviest_chain(
        places[added_ends], places[kept_ends], weights, len(added), len(kept), COHESION
    )
    merged = np.empty(len(kept) + len(added), kept.dtype)
    size = done = 0
    # Columns before the first match stay beside it, as those after any match do.
    waiting = int(np.argmax(chain >= 0))
    for place, name in enumerate(added):
        while done <= chain[max(place, waiting)] - (place < waiting):
            merged[size] = kept[done]
            size, done = size + 1, done + 1
        if chain[place] >= 0:
            renamed[name] = kept[chain[place]]
        else:
            merged[size] = renamed[name] = name
            size += 1
    for name in kept[done:]:
        merged[size], size = name, size + 1
    return merged[:size]
