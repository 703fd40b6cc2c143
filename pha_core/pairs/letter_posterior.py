"""How likely each pair of residues is by BLOSUM62 alone, which needs no model."""

from functools import cache, lru_cache

import numpy as np

from pha_core.pairs.lattice import BEGIN, ENTER, FINISH, LEAVE, sound_probabilities
from pha_core.runtime.arrays import Floats, Ints

_TEMPER = 0.9  # BLOSUM62 is too sure of itself among remote relatives
_JUMP = 0.02  # the odds of opening a gap
_TAILS = np.array([0.5, 0.9, 0.05])


def letter_posterior(first: Ints, second: Ints) -> Floats:
    """For two chains of ASCII letters."""
    odds = _odds().take(second, axis=1).take(first, axis=0)
    return sound_probabilities(odds, _costs(len(first)), _costs(len(second)), _TAILS)


def blosum_by_letter() -> Floats:
    """In half bits, by ASCII code. A stop, and letters that BLOSUM62 lacks, count as X."""
    from Bio.Align import substitution_matrices

    matrix = substitution_matrices.load("BLOSUM62")
    known = set(matrix.alphabet) - {"*"}
    letters = (each if each in known else "X" for each in map(chr, range(ord("Z") + 1)))
    places = list(map(matrix.alphabet.index, letters))
    return np.array(matrix, np.float32)[np.ix_(places, places)]


@cache
def _odds() -> Floats:
    return np.exp2(_TEMPER * blosum_by_letter() / 2)


@lru_cache(256)
def _costs(length: int) -> Floats:
    costs = np.empty((4, length))
    costs[ENTER] = costs[LEAVE] = _JUMP**0.25
    costs[BEGIN] = 1 / np.arange(1, length + 1)
    costs[FINISH] = costs[BEGIN, ::-1]
    return costs
