"""What the analysis keeps of each embedding; the full hidden states stay on disk."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pha_core.arrays import Floats, Ints, read_only
from pha_core.sequences import Sequences
from pha_core.topology.spanning_tree import spanning_tree

if TYPE_CHECKING:
    from pha_core.embedding.embedder import Embedder
    from pha_core.embedding.head import Scoring


@dataclass(frozen=True, eq=False)
class Embeddings:
    """Per-residue arrays are concatenated: sequence `i` owns `offsets[i]:offsets[i + 1]`.

    `features` are float32 unit vectors and `traits` each residue's three gap habits; `scoring`
    turns them, with the `letters`, into pair probabilities. `bars` is the H0 bar that each residue
    owns: the edge to its parent in the spanning tree rooted at the first residue, which takes the
    longest. `deaths` are each cloud's finite H0 deaths, sorted, and `means` its average state;
    these two include the end tokens where they are kept.
    """

    offsets: Ints
    letters: Ints
    features: Floats
    traits: Floats
    scoring: "Scoring"
    bars: Floats
    deaths: tuple[Floats, ...]
    means: Floats

    def __len__(self) -> int:
        return len(self.deaths)

    def span(self, row: int) -> slice:
        return slice(int(self.offsets[row]), int(self.offsets[row + 1]))


def summarise(sequences: Sequences, embedder: "Embedder") -> Embeddings:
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
