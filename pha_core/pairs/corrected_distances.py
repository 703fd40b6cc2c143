"""Distances set right by local matches, which know what chance gives tags and membrane helices."""

from dataclasses import dataclass

import numpy as np

from pha_core.pairs.encoding import Encoded, Encoder
from pha_core.pairs.local import best_scores, bundles
from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.runtime.compute import thread_map
from pha_core.types.coverage import PEPTIDE_BELOW
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.types.sequences import Sequences, first_copies

# No tag or helix brings unrelated chains this close; nor as close as the second, if they are long.
_SURE, _SURE_IF_LONG, _LONG = 0.2, 0.5, 200
_HOPELESS = 0.9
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


def in_doubt(distances: Floats, lengths: Ints) -> Bools:
    """A peptide is too short for any match to be significant, so it keeps its distances."""
    shorter = np.minimum.outer(lengths, lengths)
    sure = np.where(shorter < _LONG, _SURE, _SURE_IF_LONG)
    return (distances > sure) & (distances < _HOPELESS) & (shorter >= PEPTIDE_BELOW)


def match_bits(distances: DistanceMatrix, sequences: Sequences, encoder: Encoder) -> Floats:
    """For each pair that is in doubt, and otherwise NaN. It depends on those two alone."""
    originals, residues = first_copies(sequences), sequences.residues
    rows = np.array(sorted(set(originals), key=lambda row: (-len(residues[row]), residues[row])))
    lengths, scorer = sequences.lengths[rows], encoder.scorer
    doubtful = in_doubt(distances.values[np.ix_(rows, rows)], lengths)
    if not doubtful.any():
        return np.full(distances.values.shape, np.nan)
    chains = encoder.encode(residues[row] for row in rows)
    bundled, wanted = list(bundles(Encoded.joined(chains).track, lengths)), np.tril(doubtful)

    def scores_of(row: int) -> Floats:
        targets = (each for each in bundled if wanted[row, each.members].any())
        return best_scores(chains[row].track, targets, len(chains), scorer.rules)

    scores = np.tril(thread_map(scores_of, range(len(chains)), "Checking which are related"), -1)
    bits = scorer.curve(scores + scores.T) - np.log2(np.outer(lengths, lengths))
    places = np.zeros(len(sequences), np.int64)
    places[rows] = np.arange(len(rows))
    return np.where(doubtful, bits, np.nan)[np.ix_(places[originals], places[originals])]


def weighed(
    distances: DistanceMatrix, bits: Floats, weighing: Weighing | None = None
) -> DistanceMatrix:
    judged = (weighing or Weighing())(distances.values, bits)
    return DistanceMatrix(distances.ids, np.where(np.isnan(bits), distances.values, judged))
