"""Which sequences are one family, and which match no better than chance.

Two sequences are plainly kin if they are similar enough, or have a very unlikely local match. The
groups that this leaves are judged by the mean evidence of the pairs between them.
"""

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pha_core.alignment.engine.pairing import Pairing
from pha_core.runtime.arrays import Bools, Floats, Ints, spread_over
from pha_core.runtime.compute import thread_map
from pha_core.types.coverage import PEPTIDE_BELOW, by_size
from pha_core.types.sequences import Sequences

if TYPE_CHECKING:
    from pha_core.pairs.encoding import Encoder

SURE_SIMILARITY, SURE_EVALUE = 0.35, 1e-6
_BITS_PER_SIMILARITY = 20
# The mean evidence needed. A lone sequence gets the benefit of the doubt, which ends as the
# group beside it grows large, or its members close: a remote relative is then less likely.
_DOUBT, _NEEDED = 3.0, 6.6
_SIZES, _CLOSENESS = (4, 25), (0.6, 0.8)
_WITNESSES = 12  # pairs that speak for two groups


def plainly_kin(pairs: Ints, similarity: Floats, lengths: Ints) -> Bools:
    """A peptide can look like anything."""
    return (similarity >= SURE_SIMILARITY) & (lengths[pairs].min(axis=1) >= PEPTIDE_BELOW)


def evalues_of(sequences: Sequences, pairs: Ints, encoder: "Encoder") -> Floats:
    """Of each pair's best local match, whichever of the two comes first."""
    from pha_core.pairs.matches import Probe
    from pha_core.pairs.significance import evalue

    rows = np.unique(pairs).tolist()
    encoded = dict(zip(rows, encoder.encode(sequences.residues[row] for row in rows), strict=True))

    def compare(pair: list[int]) -> float:
        one, other = sorted(map(encoded.__getitem__, pair), key=lambda each: each.residues)
        path = Probe.of(one, encoder.scorer).best(other, 0, len(other), seeded=True)
        return float(evalue(path.bits, len(one) * len(other)))

    return np.array(thread_map(compare, pairs.tolist(), "Checking which are related"))


def evidence_of(evalues: Floats, similarity: Floats) -> Floats:
    """In bits. Similarity counts too, since it sums over all the ways to pair two chains."""
    return np.asarray(_BITS_PER_SIMILARITY * similarity - np.log2(evalues))


def _evidence_needed(sizes: Ints, closeness: Floats) -> Floats:
    """Each has a row for two groups: their sizes, and the mean similarity inside them."""
    for_size = np.interp(np.log(sizes.max(axis=1)), np.log(_SIZES), (_DOUBT, _NEEDED))
    for_closeness = np.interp(closeness.max(axis=1), _CLOSENESS, (_DOUBT, _NEEDED))
    return np.where(sizes.min(axis=1) > 1, _NEEDED, np.maximum(for_size, for_closeness))


def find_families(
    sequences: Sequences,
    pairing: Pairing,
    pairs: Ints,
    similarity: Floats,
    known: Bools,
    encoder: "Encoder",
) -> Ints:
    """A family for each row, the largest first. Some of the `pairs` are `known` to be kin."""
    plain = known | plainly_kin(pairs, similarity, sequences.lengths)
    groups = _components(pairs[plain], len(sequences))
    chosen, standing_for = _witnesses(groups[pairs], similarity)
    if len(chosen):
        evalues = evalues_of(sequences, pairs[chosen], encoder)
        evidence = evidence_of(evalues, similarity[chosen])
        for one, other in pairs[chosen[evalues <= SURE_EVALUE]]:
            groups[groups == groups[other]] = groups[one]
        inside = np.equal(*groups[pairs].T)
        ends = pairs[inside].ravel()
        closeness = np.bincount(ends, similarity[inside].repeat(2), len(groups))
        closeness = closeness / np.bincount(ends, minlength=len(groups)).clip(1)
        _join_groups(groups, pairs[chosen], evidence, standing_for, closeness)
    return by_size(_reachable(groups, pairing)[pairing.twins])


def _components(edges: Ints, count: int) -> Ints:
    graph = coo_array((np.ones(len(edges)), edges.T), shape=(count, count))
    return np.asarray(connected_components(graph)[1], np.int64)


def _witnesses(ends: Ints, similarity: Floats) -> tuple[Ints, Floats]:
    """Some pairs between each two groups, from the most similar to the least, and how many pairs
    each stands for."""
    crossing = np.flatnonzero(ends[:, 0] != ends[:, 1])
    if not len(crossing):
        return crossing, np.zeros(0)
    keys = _keys(ends[crossing])
    order = np.lexsort((-similarity[crossing], keys))
    parts = np.split(crossing[order], np.flatnonzero(np.diff(keys[order])) + 1)
    chosen = [spread_over(part, _WITNESSES) for part in parts]
    counts = [np.full(len(c), len(part) / len(c)) for part, c in zip(parts, chosen, strict=True)]
    return np.concatenate(chosen), np.concatenate(counts)


def _keys(ends: Ints) -> Ints:
    return np.asarray(ends.min(axis=1) * (ends.max() + 1) + ends.max(axis=1))


def _join_groups(
    groups: Ints, pairs: Ints, evidence: Floats, counts: Floats, closeness: Floats
) -> None:
    """Average linkage, in place, for as long as any two groups have the evidence needed."""
    while (crossing := np.not_equal(*groups[pairs].T)).any():
        pairs, evidence, counts = pairs[crossing], evidence[crossing], counts[crossing]
        _, firsts, which = np.unique(_keys(groups[pairs]), True, True)
        ends = groups[pairs[firsts]]
        sizes = np.bincount(groups)[ends]
        needed = _evidence_needed(sizes, np.bincount(groups, closeness)[ends] / sizes)
        margins = np.bincount(which, evidence * counts) / np.bincount(which, counts) - needed
        if margins.max() < 0:
            return
        one, other = ends[margins.argmax()]
        groups[groups == other] = one


def _reachable(groups: Ints, pairing: Pairing) -> Ints:
    """A row is aligned through its links, so it belongs only where one of those leads."""
    families, placed = groups.copy(), set(pairing.representatives.tolist())
    for row, partner in pairing.links.tolist():
        if row not in placed:
            families[row] = len(groups) + row
            if groups[row] == groups[partner]:
                families[row] = families[partner]
                placed.add(row)
    return families


def unrelated_rows(
    sequences: Sequences, links: Ints, similarity: Floats, known: int, encoder: "Encoder"
) -> list[int]:
    """Of rows that are linked to the first `known`, those that match these no better than chance.

    Plain kin of a row that does match them match too.
    """
    plain = plainly_kin(links, similarity, sequences.lengths)
    groups = _components(links[plain], len(sequences))
    doubtful = ~np.isin(groups, groups[:known])
    asked = np.flatnonzero(doubtful[links[:, 0]] & (links[:, 1] < known))
    if not len(asked):
        return []
    evalues, owners = evalues_of(sequences, links[asked], encoder), groups[links[asked, 0]]
    evidence = evidence_of(evalues, similarity[asked])
    for group in np.unique(owners):
        own = owners == group
        if evalues[own].min() <= SURE_EVALUE or evidence[own].mean() >= _NEEDED:
            doubtful[groups == group] = False
    return np.flatnonzero(doubtful).tolist()
