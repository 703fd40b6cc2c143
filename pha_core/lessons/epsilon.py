"""DBSCAN on points in a plane, where every distance can be seen."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from pha_core.clustering.clusters import Clusters, find_clusters
from pha_core.clustering.sweep import Sweep, sweep_epsilon
from pha_core.lessons.toys import ring
from pha_core.runtime.arrays import Bools, Floats
from pha_core.settings import Settings
from pha_core.types.distance_matrix import DistanceMatrix


@dataclass(frozen=True, eq=False)
class Clustered:
    """`near` says which pairs are within epsilon, and `core` which points have enough of them."""

    points: Floats
    sweep: Sweep
    clusters: Clusters
    near: Bools
    core: Bools


def cluster(points: Floats, epsilon: float, min_samples: int = 1) -> Clustered:
    distances = DistanceMatrix(tuple(map(str, range(len(points)))), cdist(points, points))
    sweep = sweep_epsilon(distances, min_samples)
    clusters = find_clusters(distances, sweep, Settings(epsilon=epsilon))
    near = distances.values <= epsilon
    return Clustered(points, sweep, clusters, near, near.sum(axis=1) >= min_samples)


def _blobs(centres: list[tuple[float, float]], count: int, spread: float) -> Floats:
    """Evenly filled discs of radius `spread`, laid out like sunflower seeds and then jittered."""
    steps = np.arange(count)
    seeds = np.sqrt((steps + 0.5) / count) * np.exp(2.4j * steps)
    jitter = np.random.default_rng(2).normal(0, 0.12, (len(centres), count, 2))
    discs = spread * (np.column_stack([seeds.real, seeds.imag]) + jitter)
    return np.asarray(np.array(centres)[:, None] + discs).reshape(-1, 2)


def three_groups(spread: float) -> Floats:
    return _blobs([(-2.6, -1.2), (-0.9, 1.7), (3.0, -0.4)], 10, spread)


def gap_between_groups(found: Clustered) -> tuple[float, float] | None:
    """The epsilons at which the clusters of `three_groups` are just those, unless there is none."""
    hierarchy = found.sweep.hierarchy
    low, high = hierarchy.heights[-3:-1].tolist()
    groups = np.arange(len(hierarchy)) * 3 // len(hierarchy)
    return (low, high) if (hierarchy.labels_at(low) == groups).all() else None


def bridged_groups() -> Floats:
    """Two dense groups, a thin line of points between them, and three strays."""
    bridge = [(-1.0, 0.1), (-0.33, -0.1), (0.33, 0.1), (1.0, -0.1)]
    strays = [(-0.8, 1.8), (0.6, -1.8), (4.0, 1.7)]
    return np.vstack([_blobs([(-2.5, 0), (2.5, 0)], 16, 1.0), bridge, strays])


def two_pairs() -> Floats:
    """Four groups, two on each side."""
    return _blobs([(-4, -1.1), (-4, 1.1), (4, -1.1), (4, 1.1)], 8, 0.6)


def nested_rings() -> Floats:
    return np.vstack([ring(30, 3.0, (0, 0), 0, 0.015), ring(16, 1.5, (0, 0), 1, 0.03)])
