"""Which ranges of epsilon deserve a look, and which one to suggest."""

from dataclasses import dataclass

import numpy as np

from pha_core.arrays import Floats, Ints

MOST_GAPS = 5


@dataclass(frozen=True)
class Gap:
    """A range of epsilon, from `low` up to but without `high`, in which no cluster changes."""

    low: float
    high: float
    cluster_count: int
    silhouette: float | None

    @property
    def epsilon(self) -> float:
        """The middle, where rounding cannot tip a merge."""
        return (self.low + self.high) / 2


def rank_gaps(bounds: Floats, counts: Ints, silhouettes: Floats) -> tuple[Gap, ...]:
    lows, highs = bounds[:-1], bounds[1:]
    scores = np.nan_to_num(silhouettes * ((highs - lows) / highs) ** 0.1, nan=0)
    return tuple(
        Gap(
            float(lows[k]),
            float(highs[k]),
            int(counts[k]),
            None if np.isnan(silhouettes[k]) else float(silhouettes[k]),
        )
        for k in np.argsort(-scores, kind="stable")[:MOST_GAPS]
    )
