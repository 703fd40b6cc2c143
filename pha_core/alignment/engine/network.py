"""The hit network: all that the alignment needs and epsilon does not change."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from pha_core.alignment.engine.centres import Centres
from pha_core.alignment.engine.consistency import in_register, reinforce
from pha_core.alignment.engine.fragments import leaders_of, letter_hits, strays
from pha_core.alignment.engine.guideposts import Guideposts, find_guideposts
from pha_core.alignment.engine.pairing import Pairing, plan_pairs
from pha_core.alignment.engine.relatedness import find_families
from pha_core.distances.fragments import Parents
from pha_core.limits import check_memory
from pha_core.pairs.hits import Hits, concatenate, mutual_best, sparse_hits
from pha_core.pairs.posterior import posterior_blocks, similarity
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.runtime.compute import thread_map, vector_kernel
from pha_core.runtime.machine import thread_count
from pha_core.settings import Settings
from pha_core.types.coverage import PEPTIDE_BELOW
from pha_core.types.embeddings import Embeddings
from pha_core.types.sequences import Sequences

if TYPE_CHECKING:
    from pha_core.pairs.encoding import Encoder

VOTING_ROUNDS = 2
_LEAST_SIMILARITY = 0.01
HitFinder = Callable[[int, int], tuple[Ints, Ints, Floats]]


@dataclass(frozen=True, eq=False)
class HitNetwork:
    """`hits` join all pairs of representatives and have been voted on by the others; `links`
    join each remaining sequence (first) to its partners. The similarities, one for each of their
    pairs, are the cosine that a residue of the shorter sequence can expect of its partner.
    No hit joins two `families`."""

    sequences: Sequences
    pairing: Pairing
    hits: Hits
    hit_similarity: Floats
    links: Hits
    link_similarity: Floats
    guideposts: Guideposts
    families: Ints


def build_network(
    centres: Centres,
    embeddings: Embeddings,
    parents: Parents,
    settings: Settings,
    encoder: "Encoder | None",
) -> HitNetwork:
    """Among the centres, whose `embeddings` these are. Without an `encoder` to tell them apart,
    all are one family."""
    kin, kin_similarity = _short_with_parents(centres, parents)
    sequences, parents = centres.chosen, parents.among(centres.rows)
    offsets, finder = sequences.offsets, hit_finder(embeddings, settings)
    leaders = leaders_of(parents, sequences.lengths)
    pairing = plan_pairs(sequences, embeddings, leaders, centres.sizes)

    def link(row: int, partner: int) -> tuple[Ints, Ints, Floats]:
        return letter_hits(sequences, row, partner) if leaders[row] >= 0 else finder(row, partner)

    pairs = np.array(list(combinations(pairing.representatives, 2)), np.int64).reshape(-1, 2)
    hits = find_hits(finder, pairs, "Pairing residues")
    links = find_hits(link, pairing.links, "Pairing the other sequences")
    hit_similarity, link_similarity = (similarity_of(each, embeddings) for each in (hits, links))
    linked = links.pairs[:, 0]
    led = leaders[linked] >= 0
    link_similarity = np.where(led, parents.identities[linked].astype(np.float32), link_similarity)
    families: Ints = np.zeros(len(sequences), np.int64)
    if encoder and sequences.lengths.max() >= PEPTIDE_BELOW:
        compared = np.vstack([pairs, links.pairs, kin])
        alike = np.concatenate([hit_similarity, link_similarity, kin_similarity])
        known = np.concatenate([np.zeros(len(pairs), bool), led, np.ones(len(kin), bool)])
        families = find_families(sequences, pairing, compared, alike, known, encoder)
    kept = np.equal(*families[pairs].T) & ~strays(hits, hit_similarity, offsets)
    hits, hit_similarity = hits.only(kept), np.where(kept, hit_similarity, _LEAST_SIMILARITY)
    links = links.only(np.equal(*families[links.pairs].T))
    # Remote kin outvote a small subfamily, so its own plain hits may found guideposts too.
    among_relatives = replace(hits, weights=hits.weights * hits.spread(hit_similarity))
    if len(pairs) > 1:
        voted = hits
        for _ in range(VOTING_ROUNDS):
            voted = reinforce(voted, offsets)
        hits = in_register(voted, hits, hit_similarity, offsets)
    return HitNetwork(
        sequences,
        pairing,
        hits,
        read_only(hit_similarity),
        links,
        read_only(link_similarity),
        find_guideposts(hits, offsets, also=among_relatives),
        read_only(families),
    )


def _short_with_parents(centres: Centres, parents: Parents) -> tuple[Ints, Floats]:
    """Each centre that is too short for the model to tell its family, paired with the centre of its
    parent; and their identities."""
    rows, identities = parents.rows[centres.rows], parents.identities[centres.rows]
    short = np.flatnonzero((rows >= 0) & (centres.chosen.lengths < PEPTIDE_BELOW))
    return np.stack([short, centres.homes[rows[short]]], axis=1), identities[short]


def hit_finder(embeddings: Embeddings, settings: Settings) -> HitFinder:
    if settings.hits == "posterior":
        return partial(_posterior_hits, embeddings)
    cells = float(np.sort(np.diff(embeddings.offsets))[-2:].prod())
    check_memory(10 * cells * thread_count(), "Pairing by raw cosines", "Use posterior hits.")
    return partial(_cosine_hits, embeddings, settings.cosine_threshold)


def _posterior_hits(embeddings: Embeddings, first: int, second: int) -> tuple[Ints, Ints, Floats]:
    blocks = posterior_blocks(embeddings, first, second)
    parts = [sparse_hits(block, top, left) for top, left, block in blocks]
    return parts[0] if len(parts) == 1 else concatenate(parts)


def _cosine_hits(
    embeddings: Embeddings, threshold: float, first: int, second: int
) -> tuple[Ints, Ints, Floats]:
    """Reciprocal best cosines, which know nothing of chain order."""
    cosines = similarity(embeddings, first, second)
    best, kept = mutual_best(cosines), np.zeros_like(cosines)
    kept[best] = np.where(cosines[best] >= threshold, cosines[best], 0)
    return sparse_hits(kept, embeddings.offsets[first], embeddings.offsets[second])


def similarity_of(hits: Hits, embeddings: Embeddings) -> Floats:
    sums = _weighted_cosines(
        hits.starts, hits.first, hits.second, hits.weights, embeddings.features
    )
    shorter = np.diff(embeddings.offsets)[hits.pairs].min(axis=1)
    return read_only(np.clip(sums / shorter, _LEAST_SIMILARITY, 1).astype(np.float32))


@vector_kernel
def _weighted_cosines(
    starts: Ints, first: Ints, second: Ints, weights: Floats, features: Floats
) -> Floats:
    sums = np.zeros(len(starts) - 1)
    for pair in range(len(sums)):
        for hit in range(starts[pair], starts[pair + 1]):
            one, other, cosine = features[first[hit]], features[second[hit]], np.float32(0)
            for axis in range(len(one)):
                cosine += one[axis] * other[axis]
            sums[pair] += weights[hit] * cosine
    return sums


def find_hits(finder: HitFinder, pairs: Ints, step: str) -> Hits:
    chunks = [pairs[start : start + 16].tolist() for start in range(0, len(pairs), 16)]
    parts = thread_map(lambda chunk: [finder(*pair) for pair in chunk], chunks, step)
    return Hits.join(pairs, [hits for part in parts for hits in part])
