"""Fragments: the plain ones follow their parent, and the rest are not paired blindly."""

import numpy as np

from pha_core.distances.fragments import Parents
from pha_core.pairs.hits import Hits
from pha_core.pairs.parents import place_by_letters
from pha_core.runtime.arrays import Bools, Floats, Ints, offsets_of
from pha_core.types.coverage import PEPTIDE_BELOW
from pha_core.types.sequences import Sequences

NEAR_COPY, _CLOSE_PEPTIDE = 0.9, 0.5
_HOST_ABOVE = 1.5  # times as long
_LEAST_OVERLAP = 0.6


def leaders_of(parents: Parents, lengths: Ints) -> Ints:
    """The parent of each piece whose letters place it, or -1."""
    placed = placed_by_letters(parents.identities, lengths, lengths[parents.rows])
    return np.where(placed, parents.rows, -1)


def placed_by_letters(
    identities: Floats | float, lengths: Ints | int, host_lengths: Ints | int
) -> Bools:
    """Near-copies, and the peptides of a close relative, which the model sees out of context.

    A short domain is no peptide, and the larger its family, the surer it is to match some longer
    member. One local match of letters would align it far worse than the family does.
    """
    peptides = (lengths < PEPTIDE_BELOW) & (2 * lengths < host_lengths)
    return np.asarray(identities >= np.where(peptides, _CLOSE_PEPTIDE, NEAR_COPY))


def letter_hits(sequences: Sequences, row: int, leader: int) -> tuple[Ints, Ints, Floats]:
    pairs = place_by_letters(sequences.residues[row], sequences.residues[leader]).pairs
    first, second = (pairs + sequences.offsets[[row, leader]]).T.astype(np.int32)
    return first, second, np.ones(len(pairs), np.float32)


def strays(hits: Hits, similarity: Floats, offsets: Ints) -> Bools:
    """The pairs of pieces that lie at different places of the longer sequences.

    A posterior pairs any two chains from end to end, and many such pairs would outvote the truth.
    Where the pieces do overlap, the vote through the longer sequences pairs them again.
    """
    members, pairs = np.unique(hits.pairs, return_inverse=True)
    pairs, lengths = pairs.reshape(-1, 2), np.diff(offsets)[members]
    count, starts = len(members), offsets_of(lengths)
    lying = np.zeros((count, starts[-1]), np.float32)
    fit, hosts = np.zeros(count), lengths >= _HOST_ABOVE * lengths[:, None]
    for number, (one, other) in enumerate(pairs):
        first, second, weights = hits.of_pair(number)
        for piece, host, residues in (one, other, second), (other, one, first):
            if hosts[piece, host]:
                held = np.bincount(residues - offsets[members[host]], weights, lengths[host])
                lying[piece, starts[host] : starts[host + 1]] = held * similarity[number]
                fit[piece] = max(fit[piece], similarity[number])
    if not fit.any():
        return np.zeros(len(pairs), bool)
    shared = lying @ lying.T
    own = shared.diagonal()
    overlap = shared[*pairs.T] / np.maximum(own[pairs].min(axis=1), 1e-9)
    stray = (overlap < _LEAST_OVERLAP) & (similarity < fit[pairs].min(axis=1))
    stray &= ~(hosts | hosts.T)[*pairs.T]
    return np.asarray(stray)
