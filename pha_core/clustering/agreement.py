"""How far two clusterings, or two distances, say the same thing."""

import numpy as np

from pha_core.clustering.hierarchy import NOISE
from pha_core.runtime.arrays import Ints
from pha_core.types.distance_matrix import DistanceMatrix

_MOST_RANKED = 700  # sequences; their quarter of a million pairs fix the second decimal


def adjusted_rand(first: Ints, second: Ints) -> float:
    """1 for the same clusters and about 0 for chance. Each noise sequence stands alone."""
    from sklearn.metrics import adjusted_rand_score

    alone = -1 - np.arange(len(first))
    parts = (np.where(labels == NOISE, alone, labels) for labels in (first, second))
    return float(adjusted_rand_score(*parts))


def length_correlation(distances: DistanceMatrix, lengths: Ints) -> float | None:
    """Spearman's correlation with the difference in length; None if either never varies."""
    from scipy.stats import spearmanr

    rows = np.arange(0, len(lengths), -(-len(lengths) // _MOST_RANKED))
    first, second = rows[np.array(np.triu_indices(len(rows), 1))]
    apart, longer = distances.values[first, second], np.abs(lengths[first] - lengths[second])
    if min(len(np.unique(apart)), len(np.unique(longer))) < 2:
        return None
    return float(spearmanr(apart, longer).statistic)
