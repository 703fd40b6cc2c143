"""The hit network: all that the alignment needs and epsilon does not change."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from pha_core.alignment.consistency import reinforce
from pha_core.alignment.guideposts import Guideposts, find_guideposts
from pha_core.alignment.hits import Hits, concatenate, mutual_best, sparse_hits
from pha_core.alignment.pairing import Pairing, plan_pairs
from pha_core.alignment.posterior import posterior_blocks
from pha_core.arrays import Floats, Ints
from pha_core.compute import thread_map
from pha_core.sequences import Sequences
from pha_core.settings import Settings
from pha_core.summary import Embeddings

if TYPE_CHECKING:
    from pha_core.embedding.embedder import Embedder

HitFinder = Callable[[int, int], tuple[Ints, Ints, Floats]]


@dataclass(frozen=True, eq=False)
class HitNetwork:
    """`hits` join all pairs of representatives and have been voted on by the others; `links`
    join each remaining sequence (first) to its partners. `kinship` is the expected share of
    rightly paired residues for each pair of representatives."""

    sequences: Sequences
    pairing: Pairing
    hits: Hits
    links: Hits
    kinship: Floats
    guideposts: Guideposts


def build_network(
    sequences: Sequences, embeddings: Embeddings, embedder: "Embedder", settings: Settings
) -> HitNetwork:
    offsets = sequences.offsets

    def posterior_hits(first: int, second: int) -> tuple[Ints, Ints, Floats]:
        blocks = posterior_blocks(embeddings, first, second)
        parts = [sparse_hits(block, top, left) for top, left, block in blocks]
        return parts[0] if len(parts) == 1 else concatenate(parts)

    finder: HitFinder = posterior_hits
    if settings.hits == "cosine":
        finder = _cosine_finder(sequences, embedder, settings.cosine_threshold)
    pairing = plan_pairs(sequences, embeddings)
    chosen = pairing.representatives
    pairs = np.array(list(combinations(chosen, 2)), np.int64).reshape(-1, 2)
    hits = _find_hits(finder, pairs, "Pairing residues")
    links = _find_hits(finder, pairing.links, "Pairing the other sequences")
    kinship = np.eye(len(chosen))
    for number, (first, second) in enumerate(np.searchsorted(chosen, pairs)):
        share = np.square(hits.of_pair(number)[2]).sum() / sequences.lengths[pairs[number]].min()
        kinship[first, second] = kinship[second, first] = share
    if len(chosen) > 2:
        hits = reinforce(hits, offsets, chosen, np.ones_like(kinship))
    return HitNetwork(sequences, pairing, hits, links, kinship, find_guideposts(hits, offsets))


def _find_hits(finder: HitFinder, pairs: Ints, step: str) -> Hits:
    chunks = [pairs[start : start + 16].tolist() for start in range(0, len(pairs), 16)]
    parts = thread_map(lambda chunk: [finder(*pair) for pair in chunk], chunks, step)
    return Hits.join(pairs, [hits for part in parts for hits in part])


def _cosine_finder(sequences: Sequences, embedder: "Embedder", threshold: float) -> HitFinder:
    """Reciprocal best hits of the raw hidden states, which know nothing of chain order."""
    units = {}
    for residues, embedding in embedder.embed(sequences.residues):
        states = embedding.states[1:-1] if embedder.keep_end_tokens else embedding.states
        units[residues] = states / np.linalg.norm(states, axis=1, keepdims=True)

    def find(first: int, second: int) -> tuple[Ints, Ints, Floats]:
        cosines = units[sequences.residues[first]] @ units[sequences.residues[second]].T
        best, kept = mutual_best(cosines), np.zeros_like(cosines)
        kept[best] = np.where(cosines[best] >= threshold, cosines[best], 0)
        return sparse_hits(kept, sequences.offsets[first], sequences.offsets[second])

    return find
