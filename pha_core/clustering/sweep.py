"""Everything that epsilon can do to one distance matrix, computed once."""

from dataclasses import dataclass

import numpy as np

from pha_core.arrays import Floats, Ints, read_only
from pha_core.clustering.hierarchy import Hierarchy, build_hierarchy
from pha_core.clustering.silhouette import silhouette_curve
from pha_core.topology.distance_matrix import DistanceMatrix


@dataclass(frozen=True)
class Gap:
    """A range of epsilon, from `low` up to but without `high`, in which no cluster changes."""

    low: float
    high: float
    cluster_count: int
    silhouette: float | None

    @property
    def epsilon(self) -> float:
        return (self.low + self.high) / 2


@dataclass(frozen=True, eq=False)
class Sweep:
    ids: tuple[str, ...]
    hierarchy: Hierarchy
    epsilons: Floats
    cluster_counts: Ints
    noise_counts: Ints
    silhouettes: Floats
    gaps: tuple[Gap, ...]
    suggested: float
    clear: bool
    advice: str


def sweep_epsilon(distances: DistanceMatrix, min_samples: int) -> Sweep:
    hierarchy = build_hierarchy(distances, min_samples)
    changes = np.concatenate([[0], hierarchy.heights, hierarchy.joins])
    epsilons = np.unique(changes[np.isfinite(changes)])
    members = np.searchsorted(np.sort(hierarchy.joins), epsilons, "right")
    counts = np.maximum(members - np.searchsorted(hierarchy.heights, epsilons, "right"), 0)
    silhouettes = silhouette_curve(distances, hierarchy, epsilons)
    ends = np.append(epsilons[1:], epsilons[-1] * 1.1 or 1.0)
    scores = np.nan_to_num(silhouettes * ((ends - epsilons) / ends) ** 0.25, nan=0)
    gaps = tuple(
        Gap(
            float(epsilons[k]),
            float(ends[k]),
            int(counts[k]),
            None if np.isnan(silhouettes[k]) else float(silhouettes[k]),
        )
        for k in np.argsort(-scores, kind="stable")[:6]
    )
    return Sweep(
        distances.ids,
        hierarchy,
        read_only(epsilons),
        read_only(counts),
        read_only(len(distances) - members),
        silhouettes,
        gaps,
        gaps[0].epsilon,
        True,
        "",
    )
