"""How likely each residue of one sequence is to pair with each residue of another."""

import numpy as np

from pha_core.alignment.lattice import pair_probabilities
from pha_core.arrays import Floats
from pha_core.summary import Embeddings


def similarity(embeddings: Embeddings, first: int, second: int) -> Floats:
    """Cosines between the residue features of two sequences."""
    features = embeddings.features
    return features[embeddings.span(first)] @ features[embeddings.span(second)].T


def posterior(embeddings: Embeddings, first: int, second: int) -> Floats:
    """The probability of each residue pair, over all matchings that keep chain order."""
    cosines = similarity(embeddings, first, second)
    scores = sum(
        (cosines - cosines.mean(axis, keepdims=True)) / (cosines.std(axis, keepdims=True) + 1e-3)
        for axis in (0, 1)
    )
    costs = [np.tile([[0.2], [0.2], [1.0], [1.0]], length) for length in cosines.shape]
    weights = np.exp(0.35 * scores - 0.7).astype(np.float32)
    return pair_probabilities(weights, costs[0], costs[1], np.array([0.6, 0.93, 0.02]))[0]
