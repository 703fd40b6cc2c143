"""How far two clusterings, or two distances, say the same thing."""

from collections import Counter

import numpy as np

from pha_core.clustering.hierarchy import NOISE, Hierarchy
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.types.distance_matrix import DistanceMatrix

_MOST_RANKED = 700  # sequences; their quarter of a million pairs fix the second decimal


def adjusted_rand(first: Ints, second: Ints) -> float:
    """1 for the same clusters and about 0 for chance. Each noise sequence stands alone."""
    from sklearn.metrics import adjusted_rand_score

    alone = -1 - np.arange(len(first))
    parts = (np.where(labels == NOISE, alone, labels) for labels in (first, second))
    return float(adjusted_rand_score(*parts))


def agreement_curve(hierarchy: Hierarchy, epsilons: Floats, labels: Ints) -> Floats:
    """`adjusted_rand` at each epsilon, over the rows whose label is not negative."""
    held = [Counter([label] if label >= 0 else []) for label in labels.tolist()]
    sizes, joined, agreed = [len(each) for each in held], [0], [0]
    for a, b in hierarchy.children.tolist():
        small, large = sorted((held[a], held[b]), key=len)
        joined.append(joined[-1] + sizes[a] * sizes[b])
        agreed.append(agreed[-1] + sum(count * large[label] for label, count in small.items()))
        large.update(small)
        held.append(large)
        sizes.append(sizes[a] + sizes[b])
    merged = np.searchsorted(hierarchy.heights, epsilons, "right")
    merged *= epsilons >= hierarchy.joins.min()  # while all are noise, none is merged
    clustered, both = np.array([joined, agreed], float)[:, merged]
    counts = np.bincount(labels[labels >= 0])
    labelled = (counts * (counts - 1)).sum() / 2
    expected = clustered * labelled / max(joined[-1], 1)
    most = (clustered + labelled) / 2 - expected
    return read_only(np.divide(both - expected, most, out=np.ones(len(most)), where=most > 0))


def length_correlation(distances: DistanceMatrix, lengths: Ints) -> float | None:
    """Spearman's correlation with the difference in length; None if either never varies."""
    from scipy.stats import spearmanr

    rows = np.arange(0, len(lengths), -(-len(lengths) // _MOST_RANKED))
    first, second = rows[np.array(np.triu_indices(len(rows), 1))]
    apart, longer = distances.values[first, second], np.abs(lengths[first] - lengths[second])
    if min(len(np.unique(apart)), len(np.unique(longer))) < 2:
        return None
    return float(spearmanr(apart, longer).statistic)
