"""Members that lie unusually far from the centre of their cluster."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pha_core.clustering.clusters import members_of
from pha_core.runtime.arrays import Bools, Floats, Ints, read_only
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.types.frames import table

if TYPE_CHECKING:
    import pandas as pd
SMALLEST_JUDGED = 5
_DEVIATIONS = 3.5  # the usual cut-off for a z-score made from the median and its deviation
_MAD_TO_DEVIATION = 1.4826
_TIMES_TYPICAL = 1.5


@dataclass(frozen=True, eq=False, repr=False)
class Outliers:
    """`distances` run from each sequence to its cluster's centre, and are NaN for noise.

    `centres` is the row nearest to each cluster's centre, and `mask` marks the outliers.
    """

    ids: tuple[str, ...]
    mask: Bools
    distances: Floats
    centres: Ints

    def __repr__(self) -> str:
        return f"<Outliers: {self.mask.sum()} of {len(self.ids)} sequences>"

    def to_frame(self) -> "pd.DataFrame":
        """`outlier`, `distance` from the centre, and whether it is the `centre`, by id."""
        central = np.isin(np.arange(len(self.ids)), self.centres)
        return table("id", self.ids, outlier=self.mask, distance=self.distances, centre=central)


def from_medoid(distances: DistanceMatrix, members: Ints) -> Floats:
    """Distances from the member that is nearest to all the others, of which copies count once."""
    within = distances.select(members)
    return np.asarray(within.values[within.values[within.distinct()].sum(axis=0).argmin()])


def find_outliers(
    ids: tuple[str, ...], labels: Ints, from_centre: Callable[[Ints], Floats]
) -> Outliers:
    """`from_centre` gives the distances of one cluster's members from its centre."""
    mask, distances = np.zeros(len(ids), bool), np.full(len(ids), np.nan)
    centres = []
    for members in members_of(labels):
        own = from_centre(members) if len(members) > 1 else np.zeros(1)
        distances[members] = own
        centres.append(members[own.argmin()])
        if len(members) >= SMALLEST_JUDGED:
            mask[members] = own > _limit(own)
    return Outliers(ids, read_only(mask), read_only(distances), read_only(np.array(centres, int)))


def _limit(distances: Floats) -> float:
    """Copies count once, or a much repeated sequence would make outliers of all the others."""
    distinct = np.unique(distances[distances > 0])
    if not len(distinct):
        return 0.0
    typical = np.median(distinct)
    deviation = _MAD_TO_DEVIATION * np.median(np.abs(distinct - typical))
    return float(max(typical + _DEVIATIONS * deviation, _TIMES_TYPICAL * typical))
