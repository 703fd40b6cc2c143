"""Principal components: the axes along which points spread most."""

from dataclasses import dataclass

import numpy as np

from pha_core.runtime.arrays import Floats, euclidean, read_only

COMPONENTS = 10


@dataclass(frozen=True, eq=False)
class Components:
    """`scores` are points by axes, and `explained` is each axis's share of the variance.

    `loadings` (features by axes, unit columns) exist where the points had features:
    `scores @ loadings.T` is the centred data as far as these axes can rebuild it.
    Axes that the data do not need are all zero.
    """

    scores: Floats
    explained: Floats
    loadings: Floats | None = None


def pca(features: Floats, count: int = COMPONENTS) -> Components:
    """The first `count` principal components of points by features."""
    return principal_coordinates(euclidean(features - features.mean(axis=0)), count, features)


def principal_coordinates(
    distances: Floats, count: int = COMPONENTS, features: Floats | None = None
) -> Components:
    """PCA from distances alone (classical scaling); the same result when they are Euclidean.

    For other distances, variance is what the positive eigenvalues hold.
    """
    products = np.square(distances, dtype=float) / -2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(products)
    values, vectors = values[::-1], vectors[:, ::-1]
    values = values[values > max(values[0], 0) * 1e-10]
    spreads, axes = np.sqrt(values[:count]), vectors[:, : min(count, len(values))]
    # An eigenvector's sign is arbitrary, so the farthest point is put on the positive side.
    axes = axes * np.sign(axes[np.abs(axes).round(9).argmax(axis=0), np.arange(axes.shape[1])])

    def padded(array: Floats) -> Floats:
        return read_only(np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, count - len(spreads))]))

    loadings = None if features is None else padded(features.T @ axes / spreads)
    return Components(padded(axes * spreads), padded(spreads**2 / values.sum()), loadings)
