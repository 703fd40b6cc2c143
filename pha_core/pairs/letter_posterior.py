"""How likely each pair of residues is by BLOSUM62 alone, which needs no model."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from pha_core.pairs.lattice import BEGIN, ENTER, FINISH, LEAVE, sound_probabilities
from pha_core.runtime.arrays import Floats, Ints

LETTER_COUNT = ord("Z") + 1
_TEMPER = 0.9  # BLOSUM62 is too sure of itself among remote relatives
_JUMP = 0.02  # the odds of opening a gap
_TAILS = np.array([0.5, 0.9, 0.05])
_UNSEEN_JUMP = 0.005  # the odds of a gap where no row of a profile has one


class Columns(NamedTuple):
    """A profile. For each column: the share of each ASCII letter, and the shares of its rows that
    have a gap or an insertion just after it, and just before it."""

    shares: Floats
    leaving: Floats
    entering: Floats


def letter_posterior(first: Ints, second: Ints) -> Floats:
    """For two chains of ASCII letters."""
    odds = _odds().take(second, axis=1).take(first, axis=0)
    return sound_probabilities(odds, _costs(len(first)), _costs(len(second)), _TAILS)


def profile_posterior(letters: Ints, columns: Columns) -> tuple[Floats, float]:
    """For a chain against a profile; and the score in bits that its pairs can expect."""
    odds = np.einsum("al,cl->ac", _odds(), columns.shares.astype(np.float32))[letters]
    own, theirs = _costs(len(letters)).copy(), _costs(odds.shape[1]).copy()
    own[[LEAVE, ENTER]] = 1
    theirs[[LEAVE, ENTER]] = np.sqrt(_UNSEEN_JUMP + np.array(columns[1:]) / 2)
    probabilities = sound_probabilities(odds, own, theirs, _TAILS)
    return probabilities, float((probabilities * np.log2(odds)).sum())


def blosum_by_letter() -> Floats:
    """In half bits, by ASCII code. A stop, and letters that BLOSUM62 lacks, count as X."""
    from Bio.Align import substitution_matrices

    matrix = substitution_matrices.load("BLOSUM62")
    known = set(matrix.alphabet) - {"*"}
    letters = (each if each in known else "X" for each in map(chr, range(LETTER_COUNT)))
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
