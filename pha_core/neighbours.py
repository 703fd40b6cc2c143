"""Cheap guesses at which sequences are alike, for families too large to compare in full."""

import numpy as np

from pha_core.arrays import Floats, Ints
from pha_core.summary import Embeddings

_BLOCK = 1024
_STEPS = 2**11  # a product needs twice as many bits, and a float32 has 24


def mean_directions(embeddings: Embeddings) -> Floats:
    """One unit vector per sequence: its mean state, relative to the set's."""
    centred = embeddings.means - embeddings.means.mean(axis=0, dtype=np.float64)
    return np.asarray(centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-12))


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


def nearest_neighbours(embeddings: Embeddings, count: int) -> Ints:
    """For each sequence, up to `count` others that look closest, closest first."""
    points, blocks = sketches(embeddings), []
    for start in range(0, len(points), _BLOCK):
        similarity = points[start : start + _BLOCK] @ points.T
        np.fill_diagonal(similarity[:, start:], -np.inf)
        blocks.append(most_similar(similarity, min(count, len(points) - 1)))
    return np.concatenate(blocks)
