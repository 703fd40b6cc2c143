"""What a block is realigned by: which rows are alike, and how their residues pair."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse

from pha_core.embedding.neighbours import sketches
from pha_core.pairs.letter_posterior import letter_posterior
from pha_core.pairs.posterior import posterior
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.embeddings import Embeddings
from pha_core.types.sequences import Sequences, letters_of

_FLANK = 25  # residues on each side of a block that letters are compared over as well
_WORD, _LETTERS = 3, 26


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
        return letter_posterior(one, two)[inner, their_inner]

    def _flanked(self, row: int, part: slice) -> tuple[Ints, slice]:
        start = max(part.start - _FLANK, 0)
        letters = letters_of(self.sequences, row)[start : part.stop + _FLANK]
        return letters, slice(part.start - start, part.stop - start)

    def _words(self, rows: Ints) -> sparse.csr_array:
        """A unit vector for each row, over the words that it holds."""
        digits = _LETTERS ** np.arange(_WORD)
        chains = (letters_of(self.sequences, row).astype(np.int64) - ord("A") for row in rows)
        words = [np.unique(np.convolve(each, digits)) for each in chains]
        sizes = np.array([len(each) for each in words])
        places = np.repeat(np.arange(len(rows)), sizes), np.concatenate(words)
        values = np.repeat(sizes**-0.5, sizes).astype(np.float32)
        return sparse.csr_array((values, places), shape=(len(rows), _LETTERS**_WORD))
