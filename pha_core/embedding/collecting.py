"""From the model's output for each sequence to the `Embeddings` of them all."""

from typing import TYPE_CHECKING

import numpy as np

from pha_core.runtime.arrays import read_only
from pha_core.topology.spanning_tree import spanning_tree
from pha_core.types.embeddings import Embeddings
from pha_core.types.sequences import Sequences

if TYPE_CHECKING:
    from pha_core.embedding.embedder import Embedder


def collect_embeddings(sequences: Sequences, embedder: "Embedder") -> Embeddings:
    features, traits, bars, deaths, means = {}, {}, {}, {}, {}
    for residues, embedding in embedder.embed(sequences.residues):
        edges = spanning_tree(embedding.states)[1]
        deaths[residues] = read_only(np.sort(edges[1:]))
        if embedder.keep_end_tokens:
            edges = spanning_tree(embedding.states[1:-1])[1]
        edges[0] = edges.max()
        bars[residues] = edges
        features[residues] = embedding.features.astype(np.float16)
        traits[residues] = embedding.traits.copy()
        means[residues] = embedding.states.mean(axis=0)
    order = sequences.residues
    units = np.concatenate([features[each] for each in order], dtype=np.float32)
    if embedder.head.weight is None:
        units -= units.mean(axis=0)
    units /= np.sqrt(np.einsum("ij,ij->i", units, units))[:, None] + 1e-9
    return Embeddings(
        sequences.offsets,
        sequences.letters,
        read_only(units),
        read_only(np.concatenate([traits[each] for each in order])),
        embedder.head.scoring,
        read_only(np.concatenate([bars[each] for each in order])),
        tuple(deaths[each] for each in order),
        read_only(np.stack([means[each] for each in order])),
    )
