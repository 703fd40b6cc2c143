"""Clusterers that are told how many clusters to find, for comparison with DBSCAN."""

import numpy as np
from scipy.cluster.hierarchy import linkage

from pha_core.clustering.hierarchy import Hierarchy, number_by_appearance
from pha_core.errors import SettingsError
from pha_core.runtime.arrays import Ints
from pha_core.types.distance_matrix import DistanceMatrix


def agglomerative(distances: DistanceMatrix, count: int) -> Ints:
    """Average linkage, stopped at `count` clusters."""
    _check_count(distances, count)
    if count == 1:
        return number_by_appearance(np.zeros(len(distances), np.int64))
    merges = linkage(distances.condensed, "average")
    merges[:, 2] = np.arange(1, len(distances))  # by rank, so that ties still give `count`
    return Hierarchy(merges, np.zeros(len(distances))).labels_at(len(distances) - count)


def kmeans(distances: DistanceMatrix, count: int) -> Ints:
    """k-means needs coordinates, so each sequence is placed by its distances to all the others."""
    from sklearn.cluster import KMeans

    _check_count(distances, count)
    model = KMeans(count, n_init=4, random_state=0)
    return number_by_appearance(model.fit_predict(distances.values.copy()))


def _check_count(distances: DistanceMatrix, count: int) -> None:
    distinct = len(distances.distinct())
    if count > distinct:
        raise SettingsError(
            f"cluster_count must be at most {distinct}, the number of sequences that this "
            f"distance tells apart, not {count}."
        )
