"""Distances set right by local matches, which know what chance gives tags and membrane helices."""

from dataclasses import dataclass

import numpy as np

from pha_core.runtime.arrays import Floats
from pha_core.types.distance_matrix import DistanceMatrix

_DOUBTFUL, _CHANCE = 0.66, 0.72
_PROOF, _PER_BIT_OF_PROOF = 16, 0.05


@dataclass(frozen=True)
class Weighing:
    """A pair whose match has an E-value of 2 ** -`even_bits` gains nothing by it. The distance
    itself keeps a `share` of the say, and can lose the share `pull` of its doubtful part."""

    even_bits: float = 13
    per_bit: float = 0.008
    share: float = 0.5
    pull: float = 0.8

    def __call__(self, distances: Floats, bits: Floats) -> Floats:
        """`bits` are minus the binary logarithms of the E-values. Plain kin keep their distance."""
        judged = _CHANCE + self.share * (np.maximum(distances, _DOUBTFUL) - _CHANCE)
        judged -= self.per_bit * (bits - self.even_bits) + _PER_BIT_OF_PROOF * (bits - _PROOF).clip(
            0
        )
        least = distances - self.pull * (distances - _DOUBTFUL).clip(0)
        return np.clip(judged, least, 1)


def weighed(
    distances: DistanceMatrix, bits: Floats, weighing: Weighing | None = None
) -> DistanceMatrix:
    judged = (weighing or Weighing())(distances.values, bits)
    return DistanceMatrix(distances.ids, np.where(np.isnan(bits), distances.values, judged))
