"""Everything that epsilon can do to one distance matrix, computed once."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pha_core.clustering.gaps import MOST_GAPS, Gap, advise
from pha_core.clustering.hierarchy import Hierarchy, build_hierarchy
from pha_core.clustering.levels import Judge, choose_step
from pha_core.clustering.silhouette import silhouette_curve
from pha_core.distances.registry import Landmarks
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.types.frames import table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """Exact step curves: entry `k` holds from `epsilons[k]` up to the next, the last up to `top`.

    `gaps` are ranked, and the first is the suggested one. `clear` says whether it stands out,
    and `advice` says so in a sentence. From `chance` on, unrelated proteins come as close.
    """

    ids: tuple[str, ...]
    hierarchy: Hierarchy
    epsilons: Floats
    top: float
    cluster_counts: Ints
    noise_counts: Ints
    silhouettes: Floats
    gaps: tuple[Gap, ...]
    chance: float | None

    def __repr__(self) -> str:
        return f"<Sweep: {self.advice}>"

    @property
    def alone_counts(self) -> Ints:
        return self.hierarchy.alone_at(self.epsilons)

    @property
    def shared_counts(self) -> Ints:
        """The `cluster_counts` without the clusters of one."""
        return self.cluster_counts - self.alone_counts

    def step_at(self, epsilon: float) -> int:
        """The entry of the curves that holds at this epsilon."""
        return int(np.searchsorted(self.epsilons, epsilon, "right")) - 1

    @property
    def suggested(self) -> float:
        return self.gaps[0].epsilon

    @property
    def levels(self) -> tuple[Gap, ...]:
        """The gaps that have a name, from the coarsest to the finest."""
        return tuple(sorted((gap for gap in self.gaps if gap.name), key=lambda gap: -gap.low))

    @property
    def clear(self) -> bool:
        return self.gaps[0].clear

    @property
    def advice(self) -> str:
        return advise(self.gaps[0], self.hierarchy)

    def to_frame(self) -> "pd.DataFrame":
        """Indexed by epsilon: a row holds up to the next. `gap_rank` is 1 for the suggested gap."""
        rank_of = {gap.low: rank for rank, gap in enumerate(self.gaps, 1)}
        return table(
            "epsilon",
            self.epsilons,
            clusters=self.cluster_counts,
            noise=self.noise_counts,
            silhouette=self.silhouettes,
            gap_rank=[rank_of.get(low) for low in self.epsilons.tolist()],
        ).astype({"gap_rank": "Int64"})


def sweep_epsilon(
    distances: DistanceMatrix, min_samples: int = 1, landmarks: Landmarks | None = None
) -> Sweep:
    """`landmarks` are those of the distance, if it has a fixed scale."""
    hierarchy = build_hierarchy(distances, min_samples)
    changes = np.concatenate([[0], hierarchy.heights, hierarchy.joins])
    epsilons = np.unique(changes[np.isfinite(changes)])
    members = np.searchsorted(np.sort(hierarchy.joins), epsilons, "right")
    counts = np.maximum(members - np.searchsorted(hierarchy.heights, epsilons, "right"), 0)
    silhouettes = silhouette_curve(distances, hierarchy, epsilons)
    top = float(epsilons[-1] * 1.08) or 1.0
    bounds = np.append(epsilons, top)
    choice = choose_step(Judge(distances, hierarchy, bounds), landmarks)
    scores = choice.judge.scores
    others = [k for k in np.argsort(-scores * np.diff(bounds), kind="stable") if scores[k] > 0]
    gaps = tuple(
        Gap(
            float(bounds[k]),
            float(bounds[k + 1]),
            int(counts[k]),
            None if np.isnan(silhouettes[k]) else float(silhouettes[k]),
            bool(choice.judge.clear[k]),
            choice.names.get(k, ""),
        )
        for k in list(dict.fromkeys([choice.step, *choice.names, *others]))[:MOST_GAPS]
    )
    return Sweep(
        distances.ids,
        hierarchy,
        read_only(epsilons),
        top,
        read_only(counts),
        read_only(len(distances) - members),
        silhouettes,
        gaps,
        landmarks.chance if landmarks else None,
    )


def describe_levels(sweep: Sweep) -> str:
    """In a sentence, if there are several."""
    listed = ", ".join(f"{gap.name.lower()} at epsilon {gap.epsilon:.15g}" for gap in sweep.levels)
    return f"The set has several levels: {listed}." * (len(sweep.levels) > 1)
