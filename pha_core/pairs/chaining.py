"""The heaviest set of hits that rises in both sequences."""

import numpy as np

from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import kernel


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
