"""Step 6: merge two sets of columns along the heaviest chain of hits that keeps both in order."""

import numpy as np

from pha_core.arrays import Floats, Ints
from pha_core.compute import kernel

COHESION = 0.15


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


@kernel
def heaviest_chain(
    rows: Ints, columns: Ints, weights: Floats, height: int, width: int, cohesion: float
) -> Ints:
    """For each row its column, or -1, in the rising chain of cells with the most weight.

    Repeated cells add up. Two diagonal neighbours earn `cohesion` times the lighter one's weight,
    which keeps a domain from being torn between two equally good repeats. Time follows the number
    of hits, not the size of the table.
    """
    last_hit, earlier_hit = np.full(height, -1), np.empty(len(rows), np.int32)
    for hit, row in enumerate(rows):
        earlier_hit[hit], last_hit[row] = last_hit[row], hit
    # Cell 0 is the empty chain; `best` is a Fenwick tree of the best cell up to each column.
    cells, totals = np.zeros((len(rows) + 1, 3), np.int32), np.zeros(len(rows) + 1)
    best, sums = np.zeros(width + 1, np.int32), np.zeros(width)
    latest, own = np.zeros(width + 1, np.int32), np.zeros(len(rows) + 1)
    count = 1
    for row in range(height):
        first, hit = count, last_hit[row]
        while hit >= 0:
            if sums[columns[hit]] == 0 and weights[hit] > 0:
                cells[count, 0], cells[count, 1] = row, columns[hit]
                count += 1
            sums[columns[hit]] += weights[hit]
            hit = earlier_hit[hit]
        for cell in range(first, count):
            before, node = 0, cells[cell, 1]
            while node > 0:
                if totals[best[node]] > totals[before]:
                    before = best[node]
                node -= node & -node
            own[cell], sums[cells[cell, 1]] = sums[cells[cell, 1]], 0
            total, neighbour = totals[before], latest[cells[cell, 1]]
            along = totals[neighbour] + cohesion * min(own[cell], own[neighbour])
            if cells[neighbour, 0] == row - 1 and along > total:
                before, total = neighbour, along
            cells[cell, 2], totals[cell] = before, total + own[cell]
        for cell in range(first, count):
            node = cells[cell, 1] + 1
            latest[node] = cell
            while node <= width and totals[cell] > totals[best[node]]:
                best[node] = cell
                node += node & -node
    chain, cell = np.full(height, -1), int(totals[:count].argmax())
    while cell > 0:
        chain[cells[cell, 0]] = cells[cell, 1]
        cell = cells[cell, 2]
    return chain
