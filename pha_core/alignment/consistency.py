"""Step 4: let third sequences vote on each hit, as in `P @ P / n`."""

import numpy as np
from scipy import sparse

from pha_core.alignment.hits import WEAKEST_HIT, Hits
from pha_core.arrays import Floats, Ints
from pha_core.compute import kernel, thread_map


def reinforce(hits: Hits, offsets: Ints, members: Ints, votes: Floats) -> Hits:
    """Replace each hit by the mean support of all two-step paths between its residues.

    `hits` join every pair of the sorted rows `members`. `votes[a, k]` is the say that member `k`
    has about the hits of member `a`.
    """
    size = int(offsets[-1])
    rows = np.repeat(np.searchsorted(members, range(len(offsets) - 1)), np.diff(offsets))
    upper = sparse.csr_array((hits.weights, (hits.first, hits.second)), shape=(size, size))
    graph = upper + upper.T + sparse.eye_array(size, dtype=np.float32)
    graph.sort_indices()
    links = graph.indptr.astype(np.int64), graph.indices.astype(np.uint32), graph.data
    totals = (votes @ votes.T).astype(np.float32)
    votes = votes.astype(np.float32)

    def of_sequence(row: int) -> list[tuple[Ints, Ints, Floats]]:
        found = _two_steps(*links, rows, votes, totals, offsets[row], offsets[row + 1])
        order = np.argsort(rows[found[1]], kind="stable")
        cuts = np.searchsorted(rows[found[1][order]], range(rows[offsets[row]] + 2, len(members)))
        return list(zip(*(np.split(part[order], cuts) for part in found), strict=True))

    parts = thread_map(of_sequence, members[:-1].tolist(), "Weighing the network")
    return Hits.join(hits.pairs, [pair for part in parts for pair in part])


@kernel
def _two_steps(
    starts: Ints,
    targets: Ints,
    weights: Floats,
    rows: Ints,
    votes: Floats,
    totals: Floats,
    begin: int,
    end: int,
) -> tuple[Ints, Ints, Floats]:
    """Hits from residues `begin:end` to those of later sequences."""
    first, second, strengths = [np.int32(0)][:0], [np.int32(0)][:0], [np.float32(0)][:0]
    support = np.zeros(len(rows), np.float32)
    touched = np.empty(len(rows) + 1, np.uint32)
    own = rows[begin]
    for residue in range(begin, end):
        count = 0
        for link in range(starts[residue], starts[residue + 1]):
            middle = targets[link]
            say = votes[:, rows[middle]]
            step = weights[link] * votes[own, rows[middle]]
            onward = starts[middle + 1] - 1
            while onward >= starts[middle] and targets[onward] >= end:
                target = targets[onward]
                touched[count] = target
                count += support[target] == 0
                support[target] += step * weights[onward] * say[rows[target]]
                onward -= 1
        for target in touched[:count]:
            strength = support[target] / totals[own, rows[target]]
            support[target] = 0
            if strength > WEAKEST_HIT:
                first.append(np.int32(residue))
                second.append(np.int32(target))
                strengths.append(strength)
    return np.array(first), np.array(second), np.array(strengths)
