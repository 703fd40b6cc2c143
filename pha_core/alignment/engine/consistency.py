"""Step 4: let third sequences vote on each hit, as in `P @ P / n`."""

import numpy as np
from scipy import sparse

from pha_core.pairs.hits import WEAKEST_HIT, Hits, concatenate
from pha_core.runtime.arrays import Floats, Ints, offsets_of
from pha_core.runtime.compute import kernel, thread_map

_CLOSE, _SURE, _LIKELY = 0.5, 0.9, 0.25
_FAR, _MANY = 25, 15  # residues


def reinforce(hits: Hits, offsets: Ints) -> Hits:
    """Replace each hit by the support of all two-step paths between its residues.

    `hits` join every pair of some sequences, in sorted order. The support is divided not by the
    number of sequences but by how many of them pair those residues, so that a domain which only
    a few have keeps its hits.
    """
    size, members = int(offsets[-1]), np.unique(hits.pairs)
    rows = np.repeat(np.searchsorted(members, range(len(offsets) - 1)), np.diff(offsets))
    upper = sparse.csr_array((hits.weights, (hits.first, hits.second)), shape=(size, size))
    graph = upper + upper.T + sparse.eye_array(size, dtype=np.float32)
    graph.sort_indices()
    links = graph.indptr.astype(np.int64), graph.indices.astype(np.uint32), graph.data
    voters = graph.sum(axis=1)

    def of_sequence(place: int) -> tuple[Ints, tuple[Ints, Ints, Floats]]:
        """The number of its hits with each later sequence, and those hits."""
        start, stop = offsets[members[place]], offsets[members[place] + 1]
        first, second, weights = _two_steps(*links, voters, start, stop)
        order = np.argsort(rows[second], kind="stable")
        counts = np.bincount(rows[second], minlength=len(members))[place + 1 :]
        return counts, (first[order], second[order], weights[order])

    found = thread_map(of_sequence, range(len(members) - 1), "Weighing the network")
    starts = offsets_of(np.concatenate([counts for counts, _ in found]))
    return Hits(hits.pairs, starts, *concatenate([part for _, part in found]))


def in_register(voted: Hits, own: Hits, similarity: Floats, offsets: Ints) -> Hits:
    """Two close relatives keep their `own` hits, if the vote moved many sure ones far away.

    That happens among repeats: each voter that has one copy favours another copy in each of them.
    """
    members, places = np.unique(own.pairs[:, 1], return_inverse=True)
    partners = np.full((len(members), offsets[-1]), -1, np.int32)
    sure = np.flatnonzero(own.spread(similarity >= _CLOSE) & (own.weights >= _SURE))
    partners[own.spread(places)[sure], own.first[sure]] = own.second[sure]
    likely = np.flatnonzero(voted.weights >= _LIKELY)
    pairs = voted.spread(np.arange(len(places), dtype=np.int32))[likely]
    before = partners[places[pairs], voted.first[likely]]
    moved = (before >= 0) & (np.abs(voted.second[likely] - before) >= _FAR)
    torn = np.bincount(pairs[moved], minlength=len(places)) >= _MANY
    if not torn.any():
        return voted
    return Hits.join(own.pairs, [(own if k else voted).of_pair(n) for n, k in enumerate(torn)])


@kernel
def _two_steps(
    starts: Ints, targets: Ints, weights: Floats, voters: Floats, begin: int, end: int
) -> tuple[Ints, Ints, Floats]:
    """Hits from residues `begin:end` to those of later sequences."""
    first, second, strengths = [np.int32(0)][:0], [np.int32(0)][:0], [np.float32(0)][:0]
    support = np.zeros(len(voters), np.float32)
    touched = np.empty(len(voters) + 1, np.uint32)
    for residue in range(begin, end):
        count = np.uint64(0)
        for link in range(starts[residue], starts[residue + 1]):
            middle, step = targets[link], weights[link]
            onward = slice(starts[middle], starts[middle + 1])
            ends, steps = targets[onward], weights[onward]
            for far in range(np.searchsorted(ends, end), len(ends)):
                target = ends[np.uint64(far)]
                touched[count] = target
                count += np.uint64(support[target] == 0)
                support[target] += step * steps[np.uint64(far)]
        for target in touched[:count]:
            strength = support[target] / max(voters[residue], voters[target])
            support[target] = 0
            if strength > WEAKEST_HIT:
                first.append(np.int32(residue))
                second.append(np.int32(target))
                strengths.append(strength)
    return np.array(first), np.array(second), np.array(strengths)
