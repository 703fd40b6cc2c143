"""What an analysis keeps of each embedding; the full hidden states stay on disk."""

from dataclasses import dataclass

import numpy as np

from pha_core.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Scoring:
    """The constants of `pairs.posterior`, which explains them."""

    response: Floats
    tails: Floats
    end_decay: Floats
    substitution: Floats


@dataclass(frozen=True, eq=False)
class Embeddings:
    """Per-residue arrays are concatenated: sequence `i` owns `offsets[i]:offsets[i + 1]`.

    `features` are float32 unit vectors and `traits` each residue's readiness to pair, to follow a
    gap and to precede one; `scoring`
    turns them, with the `letters`, into pair probabilities. `bars` is the H0 bar that each residue
    owns: the edge to its parent in the spanning tree rooted at the first residue, which takes the
    longest. `deaths` are each cloud's finite H0 deaths, sorted, and `means` its average state;
    these two include the end tokens where they are kept.
    """

    offsets: Ints
    letters: Ints
    features: Floats
    traits: Floats
    scoring: Scoring
    bars: Floats
    deaths: tuple[Floats, ...]
    means: Floats

    def __len__(self) -> int:
        return len(self.deaths)

    def span(self, row: int) -> slice:
        return slice(int(self.offsets[row]), int(self.offsets[row + 1]))


def mean_directions(embeddings: Embeddings) -> Floats:
    """One unit vector per sequence: its mean state, relative to the set's."""
    centred = embeddings.means - embeddings.means.mean(axis=0, dtype=np.float64)
    return np.asarray(centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-12))
