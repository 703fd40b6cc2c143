"""What a block is realigned by: which rows are alike, and how their residues pair."""

from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np
from scipy import sparse

from pha_core.embedding.neighbours import sketches
from pha_core.pairs.lattice import BEGIN, ENTER, FINISH, LEAVE, pair_probabilities
from pha_core.pairs.posterior import posterior
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.embeddings import Embeddings
from pha_core.types.sequences import Sequences

_FLANK = 25  # residues on each side of a block that letters are compared over as well
_WORD, _LETTERS = 3, 26
_TEMPER = 0.9  # BLOSUM62 is too sure of itself among remote relatives
_JUMP = 0.02  # the odds of opening a gap
_TAILS = np.array([0.5, 0.9, 0.05])


class Evidence(Protocol):
    def likeness(self, rows: Ints, others: Ints) -> Floats:
        """Rows by others; higher is more alike."""

    def pairing(self, row: int, own: slice, other: int, theirs: slice) -> Floats:
        """The probability of each pair between these positions of two sequences."""


@dataclass(frozen=True)
class ByModel:
    """As the aligner pairs them, each sequence whole."""

    embeddings: Embeddings

    def likeness(self, rows: Ints, others: Ints) -> Floats:
        points = sketches(self.embeddings)
        return points[rows] @ points[others].T

    def pairing(self, row: int, own: slice, other: int, theirs: slice) -> Floats:
        return posterior(self.embeddings, row, other)[own, theirs]


@dataclass(frozen=True)
class ByLetters:
    """By BLOSUM62 and shared words, which need no model."""

    sequences: Sequences

    def likeness(self, rows: Ints, others: Ints) -> Floats:
        return np.asarray((self._words(rows) @ self._words(others).T).toarray())

    def pairing(self, row: int, own: slice, other: int, theirs: slice) -> Floats:
        (one, inner), (two, their_inner) = self._flanked(row, own), self._flanked(other, theirs)
        weights, sound = _odds()[one][:, two], False
        while not sound:  # long repeats overflow, and are as plain with less reward for each pair
            found, sound = pair_probabilities(weights, _costs(len(one)), _costs(len(two)), _TAILS)
            weights = np.sqrt(weights)
        return found[inner, their_inner]

    def _letters(self, row: int) -> Ints:
        offsets = self.sequences.offsets
        return self.sequences.letters[offsets[row] : offsets[row + 1]].astype(np.int64) - ord("A")

    def _flanked(self, row: int, part: slice) -> tuple[Ints, slice]:
        start = max(part.start - _FLANK, 0)
        letters = self._letters(row)[start : part.stop + _FLANK]
        return letters, slice(part.start - start, part.stop - start)

    def _words(self, rows: Ints) -> sparse.csr_array:
        """A unit vector for each row, over the words that it holds."""
        digits = _LETTERS ** np.arange(_WORD)
        words = [np.unique(np.convolve(self._letters(row), digits)) for row in rows]
        sizes = np.array([len(each) for each in words])
        places = np.repeat(np.arange(len(rows)), sizes), np.concatenate(words)
        values = np.repeat(sizes**-0.5, sizes).astype(np.float32)
        return sparse.csr_array((values, places), shape=(len(rows), _LETTERS**_WORD))


@cache
def _odds() -> Floats:
    from Bio.Align import substitution_matrices

    matrix = substitution_matrices.load("BLOSUM62")
    letters = [chr(ord("A") + number) for number in range(_LETTERS)]
    known = [letter if letter in matrix.alphabet else "X" for letter in letters]
    half_bits = np.array([[matrix[a][b] for b in known] for a in known], np.float32)
    return np.exp2(_TEMPER * half_bits / 2)


def _costs(length: int) -> Floats:
    costs = np.empty((4, length))
    costs[ENTER] = costs[LEAVE] = _JUMP**0.25
    costs[BEGIN] = 1 / np.arange(1, length + 1)
    costs[FINISH] = costs[BEGIN, ::-1]
    return costs
