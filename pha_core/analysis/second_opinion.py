"""Whether the other distances find the same clusters, and how much each is just length."""

from dataclasses import dataclass

import numpy as np

from pha_core.analysis.run import Analysis
from pha_core.clustering.agreement import length_correlation
from pha_core.runtime.arrays import Ints
from pha_core.settings import CHOICES, Settings


@dataclass(frozen=True, eq=False)
class Opinion:
    """The clusters of one distance at its own suggested epsilon.

    `length_correlation` is its rank correlation with the difference in length, where defined.
    """

    distance: str
    labels: Ints
    length_correlation: float | None

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels[self.labels >= 0])


def second_opinions(run: Analysis) -> tuple[Opinion, ...]:
    """One for each distance, the current one first."""
    run = run.replace(epsilon=None, clusterer="dbscan")
    others = [
        run.replace(distance=distance, dimension=0)
        for distance in CHOICES["distance"]
        if (distance, 0) != (run.settings.distance, run.settings.dimension)
    ]
    return tuple(
        Opinion(
            distance_name(each.settings),
            each.clusters.labels,
            length_correlation(each.distances, run.sequences.lengths),
        )
        for each in (run, *others)
    )


def distance_name(settings: Settings) -> str:
    return settings.distance + f" H{settings.dimension}" * (settings.distance == "wasserstein")
