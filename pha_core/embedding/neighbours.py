"""Cheap guesses at which sequences are alike, for families too large to compare in full."""

import numpy as np

from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.embeddings import Embeddings, mean_directions

_STEPS = 2**11  # a product needs twice as many bits, and a float32 has 24


def sketches(embeddings: Embeddings) -> Floats:
    """`mean_directions`, rounded so that their products are exact in any order of adding.

    Otherwise the number of threads would decide between two equally good sequences.
    """
    return np.asarray(np.round(mean_directions(embeddings) * _STEPS) / _STEPS, np.float32)


def most_similar(similarity: Floats, count: int) -> Ints:
    """The `count` best columns of each row, best first."""
    count = min(count, similarity.shape[1])
    best = np.argpartition(-similarity, count - 1, axis=1)[:, :count]
    ranks = np.argsort(-np.take_along_axis(similarity, best, 1), axis=1, kind="stable")
    return np.take_along_axis(best, ranks, 1)
