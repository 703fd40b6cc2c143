"""The hit network: all that the alignment needs and epsilon does not change."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np

from pha_core.alignment.engine.consistency import reinforce
from pha_core.alignment.engine.guideposts import Guideposts, find_guideposts
from pha_core.alignment.engine.pairing import Pairing, plan_pairs
from pha_core.limits import check_memory
from pha_core.pairs.hits import Hits, concatenate, mutual_best, sparse_hits
from pha_core.pairs.posterior import posterior_blocks, similarity
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.runtime.compute import thread_map, vector_kernel
from pha_core.runtime.machine import thread_count
from pha_core.settings import Settings
from pha_core.types.embeddings import Embeddings
from pha_core.types.sequences import Sequences

VOTING_ROUNDS = 2
HitFinder = Callable[[int, int], tuple[Ints, Ints, Floats]]


@dataclass(frozen=True, eq=False)
class HitNetwork:
    """`hits` join all pairs of representatives and have been voted on by the others; `links`
    join each remaining sequence (first) to its partners. The similarities, one for each of their
    pairs, are the cosine that a residue of the shorter sequence can expect of its partner."""

    sequences: Sequences
    pairing: Pairing
    hits: Hits
    hit_similarity: Floats
    links: Hits
    link_similarity: Floats
    guideposts: Guideposts


def build_network(sequences: Sequences, embeddings: Embeddings, settings: Settings) -> HitNetwork:
    offsets = sequences.offsets
    finder: HitFinder = partial(_posterior_hits, embeddings)
    if settings.hits == "cosine":
        cells = float(np.sort(sequences.lengths)[-2:].prod())
        check_memory(10 * cells * thread_count(), "Pairing by raw cosines", "Use posterior hits.")
        finder = partial(_cosine_hits, embeddings, settings.cosine_threshold)
    pairing = plan_pairs(sequences, embeddings)
    pairs = np.array(list(combinations(pairing.representatives, 2)), np.int64).reshape(-1, 2)
    hits = _find_hits(finder, pairs, "Pairing residues")
    links = _find_hits(finder, pairing.links, "Pairing the other sequences")
    hit_similarity, link_similarity = (_similarity(each, embeddings) for each in (hits, links))
    # Strangers outvote a small family, so its own plain hits may found guideposts too.
    among_relatives = replace(hits, weights=hits.weights * hits.spread(hit_similarity))
    for _ in range(VOTING_ROUNDS if len(pairs) > 1 else 0):
        hits = reinforce(hits, offsets)
    guideposts = find_guideposts(hits, offsets, also=among_relatives)
    return HitNetwork(sequences, pairing, hits, hit_similarity, links, link_similarity, guideposts)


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


def _similarity(hits: Hits, embeddings: Embeddings) -> Floats:
    sums = _weighted_cosines(
        hits.starts, hits.first, hits.second, hits.weights, embeddings.features
    )
    shorter = np.diff(embeddings.offsets)[hits.pairs].min(axis=1)
    return read_only(np.clip(sums / shorter, 0.01, 1).astype(np.float32))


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


def _find_hits(finder: HitFinder, pairs: Ints, step: str) -> Hits:
    chunks = [pairs[start : start + 16].tolist() for start in range(0, len(pairs), 16)]
    parts = thread_map(lambda chunk: [finder(*pair) for pair in chunk], chunks, step)
    return Hits.join(pairs, [hits for part in parts for hits in part])
