"""The local matches of the pairs whose distance leaves it open whether they are related."""

import numpy as np

from pha_core.pairs.encoding import Encoded, Encoder
from pha_core.pairs.local import Chains, best_scores
from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.runtime.compute import thread_map
from pha_core.types.coverage import PEPTIDE_BELOW
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.types.sequences import Sequences, first_copies

# No tag or helix brings unrelated chains this close; nor as close as the second, if they are long.
_SURE, _SURE_IF_LONG, _LONG = 0.2, 0.5, 200
_HOPELESS = 0.9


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
    joined, wanted = Chains.end_to_end(Encoded.joined(chains).track, lengths), np.tril(doubtful, -1)

    def scores_of(row: int) -> Floats:
        return best_scores(chains[row].track, joined.only(wanted[row]), scorer.rules)

    found = thread_map(scores_of, range(len(chains)), "Checking which are related")
    scores = np.zeros(wanted.shape, np.float32)
    scores[wanted] = np.concatenate(found)
    bits = scorer.curve(scores + scores.T) - np.log2(np.outer(lengths, lengths))
    places = np.zeros(len(sequences), np.int64)
    places[rows] = np.arange(len(rows))
    return np.where(doubtful, bits, np.nan)[np.ix_(places[originals], places[originals])]
