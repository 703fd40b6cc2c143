"""The clusters at one epsilon, with colours that follow them as it moves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pha_core.arrays import Floats, Ints, read_only
from pha_core.clustering.comparison import agglomerative, kmeans
from pha_core.clustering.hierarchy import NOISE
from pha_core.clustering.silhouette import sequence_silhouettes
from pha_core.clustering.sweep import Sweep
from pha_core.settings import Settings
from pha_core.topology.distance_matrix import DistanceMatrix


@dataclass(frozen=True, eq=False, repr=False)
class Clusters:
    """`labels` count from 0 by first appearance, and are -1 for noise.

    `silhouettes` has one value per sequence, NaN where it is undefined. `slots` has one
    palette slot of its own per cluster; when clusters merge, one of their slots lives on.
    """

    ids: tuple[str, ...]
    labels: Ints
    epsilon: float
    silhouettes: Floats
    slots: Ints

    def __repr__(self) -> str:
        return f"<Clusters: {self.count} at epsilon {self.epsilon:.4g}>"

    @cached_property
    def sizes(self) -> Ints:
        return read_only(np.bincount(self.labels[self.labels != NOISE]))

    @property
    def count(self) -> int:
        return len(self.sizes)

    @property
    def noise_count(self) -> int:
        return int((self.labels == NOISE).sum())

    @property
    def silhouette(self) -> float | None:
        """The mean over all but noise, or None unless there are from 2 to n - 1 clusters."""
        defined = self.silhouettes[~np.isnan(self.silhouettes)]
        return float(defined.mean()) if len(defined) else None


def members_of(labels: Ints) -> list[Ints]:
    """The rows of each cluster."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.searchsorted(labels[order], np.arange(labels.max() + 1)))[1:]


def find_clusters(distances: DistanceMatrix, sweep: Sweep, settings: Settings) -> Clusters:
    epsilon = settings.epsilon or sweep.suggested
    labels = sweep.hierarchy.labels_at(epsilon)
    if settings.clusterer != "dbscan":
        split = kmeans if settings.clusterer == "kmeans" else agglomerative
        labels = split(distances, settings.cluster_count or max(int(labels.max()) + 1, 1))
    keys = np.full(labels.max() + 1, len(labels))
    np.minimum.at(keys, labels[labels != NOISE], _seniority(sweep)[labels != NOISE])
    silhouettes = sequence_silhouettes(distances, labels)
    return Clusters(distances.ids, labels, epsilon, silhouettes, read_only(keys))


def _seniority(sweep: Sweep) -> Ints:
    """A rank for each sequence; a cluster takes the colour of its most senior member.

    Each merge is led by the leader of its larger part. The leaders of the suggested clusters rank
    first, so these get the first colours; then come those that led the most sequences.
    """
    count = len(sweep.ids)
    leaders, led = list(range(count)), [1] * count
    suggested = np.ones(count, bool)
    for (a, b), height in zip(
        sweep.hierarchy.children.tolist(), sweep.hierarchy.heights.tolist(), strict=True
    ):
        winner, loser = sorted((leaders[a], leaders[b]), key=lambda row: (-led[row], row))
        leaders.append(winner)
        led[winner] += led[loser]
        suggested[loser] = height > sweep.suggested
    sizes = np.array(led)
    return np.lexsort((-sizes, ~(suggested & (sizes > 1)))).argsort()
