"""BLOSUM62 with BLAST's gap costs, which places near-copies and peptides better than a model."""

import numpy as np
from Bio.Align import substitution_matrices

from pha_core.pairs.local import Rules, Track
from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import kernel
from pha_core.types.sequences import AMINO_ACIDS

# Karlin and Altschul's constants for gaps of 11 + 1 a residue: lambda = 0.267 and K = 0.041.
_BITS_PER_POINT, LETTER_HEAD_START = 0.267 / np.log(2), -np.log2(0.041)
_OPENING, _LEVEL = 12 * _BITS_PER_POINT / 2, -0.02
_QUERY_SCALE, _TARGET_SCALE = 11, 127
LETTER_RULES = Rules(_BITS_PER_POINT / _QUERY_SCALE / _TARGET_SCALE, _BITS_PER_POINT)

_OTHER, _SIZE = len(AMINO_ACIDS), 32
_CODES = np.full(256, _OTHER, np.uint8)
_CODES[list(AMINO_ACIDS.encode())] = range(_OTHER)
_BLOSUM = np.full((_SIZE, _SIZE), -1, np.int8)
_BLOSUM[:_OTHER, :_OTHER] = substitution_matrices.load("BLOSUM62").select(AMINO_ACIDS)
_QUERY_ROWS = _BLOSUM[_CODES, :24].astype(np.float32) * _QUERY_SCALE
_TARGET_ROWS = np.eye(24, dtype=np.float32)[_CODES] * _TARGET_SCALE
_WORD, _DROP, _SEED_POINTS = 3, 16, 50


def letter_tracks(query: Ints, target: Ints, weights: tuple[Floats, Floats]) -> tuple[Track, Track]:
    """For ASCII letters. A pair's BLOSUM62 score is multiplied by the weights of both."""

    def track(table: Floats, letters: Ints, weight: Floats) -> Track:
        level, opening = (np.full(len(letters), each, np.float32) for each in (_LEVEL, _OPENING))
        return Track(np.rint(table[letters] * weight[:, None]).astype(np.int8), level, opening)

    return track(_QUERY_ROWS, query, weights[0]), track(_TARGET_ROWS, target, weights[1])


class Words:
    """A query's words of three letters, to find the targets whose letters are worth aligning."""

    def __init__(self, letters: Ints, weights: Floats) -> None:
        self._codes = np.where(weights > 0, _CODES[letters], _OTHER).astype(np.uint8)
        self._latest, self._earlier = _places(self._codes)

    def seeded(self, letters: Ints, offsets: Ints) -> Ints:
        """Of targets that lie end to end, those where a shared word grows into a good stretch."""
        tables = self._codes, self._latest, self._earlier, _CODES, _BLOSUM
        return np.flatnonzero(_seeded(letters, offsets, *tables))


@kernel
def _places(codes: Ints) -> tuple[Ints, Ints]:
    """Where each word last ends and, for each place, where its word ended before; or -1."""
    latest, earlier = np.full(_SIZE**_WORD, -1, np.int32), np.full(len(codes), -1, np.int32)
    word = known = 0
    for i in range(len(codes)):
        word = (word * _SIZE + codes[i]) & (_SIZE**_WORD - 1)
        known = known + 1 if codes[i] < _OTHER else 0
        if known >= _WORD:
            earlier[i], latest[word] = latest[word], i
    return latest, earlier


@kernel
def _seeded(
    letters: Ints,
    offsets: Ints,
    query: Ints,
    latest: Ints,
    earlier: Ints,
    codes: Ints,
    blosum: Ints,
) -> Ints:
    found = np.zeros(len(offsets) - 1, np.int8)
    for target in range(len(found)):
        start, stop, word = offsets[target], offsets[target + 1], _SIZE**_WORD - 1
        for j in range(start, stop):
            word = (word * _SIZE + codes[letters[j]]) & (_SIZE**_WORD - 1)
            i = latest[word]
            while i >= 0:
                score = best = 0
                for step in range(min(i, j - start) + 1):
                    score += blosum[query[i - step], codes[letters[j - step]]]
                    best = max(best, score)
                    if score < best - _DROP:
                        break
                score = best
                for step in range(1, min(len(query) - i, stop - j)):
                    score += blosum[query[i + step], codes[letters[j + step]]]
                    best = max(best, score)
                    if score < best - _DROP:
                        break
                found[target] |= best >= _SEED_POINTS
                i = earlier[i]
            if found[target]:
                break
    return found
