"""Step 6: merge two sets of columns along the heaviest chain of hits that keeps both in order."""

import numpy as np

from pha_core.arrays import Floats, Ints
from pha_core.compute import kernel


@kernel
def merge_columns(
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
    chain = heaviest_chain(places[added_ends], places[kept_ends], weights, len(added), len(kept))
    merged = np.empty(len(kept) + len(added), kept.dtype)
    size = done = 0
    # Columns before the first match stay beside it, as those after any match do.
    waiting = np.argmax(chain >= 0)
    for place, name in enumerate(added):
        while done <= chain[max(place, waiting)] - (place < waiting):
            merged[size] = kept[done]
            size, done = size + 1, done + 1
        if chain[place] >= 0:
            renamed[name] = kept[chain[place]]
        else:
            merged[size] = renamed[name] = name
            size += 1
    merged[size : size + len(kept) - done] = kept[done:]
    return merged[: size + len(kept) - done]


@kernel
def heaviest_chain(rows: Ints, columns: Ints, weights: Floats, height: int, width: int) -> Ints:
    """For each row its column, or -1, in the rising chain of cells with the most weight.

    Repeated cells add up. Time follows the number of hits, not the size of the table.
    """
    last_hit, earlier_hit = np.full(height, -1), np.empty(len(rows), np.int32)
    for hit, row in enumerate(rows):
        earlier_hit[hit], last_hit[row] = last_hit[row], hit
    # Cell 0 is the empty chain; `best` is a Fenwick tree of the best cell up to each column.
    cells, totals = np.zeros((len(rows) + 1, 3), np.int32), np.zeros(len(rows) + 1)
    best, sums = np.zeros(width + 1, np.int32), np.zeros(width)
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
            cells[cell, 2], totals[cell] = before, totals[before] + sums[cells[cell, 1]]
            sums[cells[cell, 1]] = 0
        for cell in range(first, count):
            node = cells[cell, 1] + 1
            while node <= width and totals[cell] > totals[best[node]]:
                best[node] = cell
                node += node & -node
    chain, cell = np.full(height, -1), totals[:count].argmax()
    while cell > 0:
        chain[cells[cell, 0]] = cells[cell, 1]
        cell = cells[cell, 2]
    return chain
