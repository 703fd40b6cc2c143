"""The clusters at one epsilon, with colours that follow them as it moves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pha_core.clustering.comparison import agglomerative, kmeans
from pha_core.clustering.hierarchy import NOISE
from pha_core.clustering.naming import follow_names
from pha_core.clustering.silhouette import sequence_silhouettes
from pha_core.clustering.sweep import Sweep
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.settings import Settings
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.types.frames import table
from pha_core.wording import clusters_counted

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Clusters:
    """`labels` count from 0 by first appearance, and are -1 for noise.

    `silhouettes` has one value per sequence, NaN where it is undefined. `slots` has a place in the
    palette for each cluster, or -1 (grey) for a lone sequence. A merge keeps one of its slots.

    `count` and `labels` take a lone sequence for a cluster of one. Pages and prose do not: they
    go by `shared_count` and `names`. `given` has each label that a person named, with its name.
    """

    ids: tuple[str, ...]
    labels: Ints
    epsilon: float
    silhouettes: Floats
    slots: Ints
    given: tuple[tuple[int, str], ...] = ()

    def __repr__(self) -> str:
        return f"<Clusters: {self.count} at epsilon {self.epsilon:.4g}>"

    @cached_property
    def sizes(self) -> Ints:
        return read_only(np.bincount(self.labels[self.labels != NOISE]))

    @property
    def count(self) -> int:
        return len(self.sizes)

    @property
    def alone_count(self) -> int:
        return int((self.sizes == 1).sum())

    @property
    def shared_count(self) -> int:
        """Clusters of two or more sequences."""
        return self.count - self.alone_count

    @cached_property
    def ranking(self) -> Ints:
        """The labels from the largest cluster to the smallest."""
        return read_only(np.argsort(-self.sizes, kind="stable"))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """By label: "Cluster 1" for the largest and so on, or "Alone". `names[-1]` is "Noise"."""
        places = zip(self.ranking.argsort().tolist(), self.sizes.tolist(), strict=True)
        names = [f"Cluster {k + 1}" if size > 1 else "Alone" for k, size in places]
        for label, name in self.given:
            names[label] = f"{name} ({names[label]})" if name in (*names, "Noise") else name
        return (*names, "Noise")

    def named(self, names: Mapping[str, Sequence[str]]) -> "Clusters":
        """The same clusters, under the names that were given to these ids."""
        if not names:
            return self
        return replace(self, given=tuple(follow_names(names, self.ids, self.labels).items()))

    def ids_in(self, label: int) -> tuple[str, ...]:
        return tuple(self.ids[row] for row in np.flatnonzero(self.labels == label))

    def describe(self) -> str:
        return clusters_counted(self.shared_count, self.alone_count, self.noise_count)

    @property
    def noise_count(self) -> int:
        return int((self.labels == NOISE).sum())

    @property
    def silhouette(self) -> float | None:
        """The mean over all but noise, or None unless there are from 2 to n - 1 clusters."""
        defined = self.silhouettes[~np.isnan(self.silhouettes)]
        return float(defined.mean()) if len(defined) else None

    def to_frame(self) -> "pd.DataFrame":
        """Each sequence's `cluster` (-1 for noise) and `silhouette`, indexed by id."""
        return table("id", self.ids, cluster=self.labels, silhouette=self.silhouettes)


def members_of(labels: Ints) -> list[Ints]:
    """The rows of each cluster."""
    order: Ints = np.argsort(labels, kind="stable")
    return np.split(order, np.searchsorted(labels[order], np.arange(labels.max() + 1)))[1:]


def find_clusters(distances: DistanceMatrix, sweep: Sweep, settings: Settings) -> Clusters:
    epsilon = settings.epsilon or sweep.suggested
    labels = sweep.hierarchy.labels_at(epsilon)
    if settings.clusterer != "dbscan":
        split = kmeans if settings.clusterer == "kmeans" else agglomerative
        labels = split(distances, settings.cluster_count or max(int(labels.max()) + 1, 1))
    seniority, colours = _leaders(sweep)
    leaders = [rows[seniority[rows].argmin()] for rows in members_of(labels)]
    slots = colours[np.array(leaders, int)]
    slots[np.bincount(labels[labels != NOISE]) == 1] = -1
    silhouettes = sequence_silhouettes(distances, labels)
    return Clusters(distances.ids, labels, epsilon, silhouettes, read_only(slots))


def _leaders(sweep: Sweep) -> tuple[Ints, Ints]:
    """A rank and a colour for each sequence; a cluster has the colour of its most senior member.

    Each merge is led by the leader of its larger part. The first colours go to the leaders of the
    suggested clusters, largest first, and the rest in the order that a falling epsilon splits them.
    """
    count, hierarchy = len(sweep.ids), sweep.hierarchy
    leaders, led = list(range(count)), [1] * count
    leads_until, sizes, top = np.full(count, np.inf), np.ones(count), sweep.gaps[0].high
    for (a, b), height in zip(hierarchy.children.tolist(), hierarchy.heights, strict=True):
        winner, loser = sorted((leaders[a], leaders[b]), key=lambda row: (-led[row], row))
        leaders.append(winner)
        led[winner] += led[loser]
        leads_until[loser] = height
        if height < top:
            sizes[winner] = led[winner]
    colours = np.lexsort((-sizes, -np.minimum(leads_until, top), sizes == 1)).argsort()
    return -np.array(led), colours
