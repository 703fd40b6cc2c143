"""Step 3: hits between the residues of two sequences, and the reciprocal best among them."""

from dataclasses import dataclass

import numpy as np

from pha_core.runtime.arrays import Bools, Floats, Ints, numbers_in, offsets_of, read_only
from pha_core.runtime.compute import kernel

WEAKEST_HIT = 0.01


@dataclass(frozen=True, eq=False)
class Hits:
    """Weighted residue pairs, grouped by the pair of sequences that they join.

    Hits `starts[k]:starts[k + 1]` join the sequences `pairs[k]`. `first` and `second` are their
    residues in the one and the other, numbered through the whole set and sorted by `first`.
    """

    pairs: Ints
    starts: Ints
    first: Ints
    second: Ints
    weights: Floats

    def __post_init__(self) -> None:
        for array in vars(self).values():
            read_only(array)

    @classmethod
    def join(cls, pairs: Ints, parts: list[tuple[Ints, Ints, Floats]]) -> "Hits":
        return cls(pairs, offsets_of([len(part[0]) for part in parts]), *concatenate(parts))

    def of_pair(self, number: int) -> tuple[Ints, Ints, Floats]:
        span = slice(self.starts[number], self.starts[number + 1])
        return self.first[span], self.second[span], self.weights[span]

    def numbers_of(self, pairs: Ints) -> Ints:
        """The numbers of all hits of these pairs of sequences."""
        return numbers_in(self.starts, pairs)

    def spread(self, per_pair: np.ndarray) -> np.ndarray:
        """A value for each pair of sequences, repeated for each of its hits."""
        return np.repeat(per_pair, np.diff(self.starts))

    def only(self, kept: Bools) -> "Hits":
        """Without the hits of the pairs of sequences that are not `kept`."""
        if kept.all():
            return self
        parts = (part[self.spread(kept)] for part in (self.first, self.second, self.weights))
        return Hits(self.pairs, offsets_of(np.diff(self.starts) * kept), *parts)

    def reciprocal_best(self) -> Bools:
        """Which hits are the best of both their residues, within their pair of sequences."""
        return _reciprocal_best(self.starts, self.first, self.second, self.weights)


def concatenate(parts: list[tuple[Ints, Ints, Floats]]) -> tuple[Ints, Ints, Floats]:
    nothing = np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32)
    first, second, weights = map(np.concatenate, zip(nothing, *parts, strict=True))
    return first, second, weights


@kernel
def sparse_hits(
    probabilities: Floats, first_offset: int, second_offset: int
) -> tuple[Ints, Ints, Floats]:
    """The pairs worth keeping, numbered from each sequence's offset."""
    count = (probabilities > np.float32(WEAKEST_HIT)).sum()
    first, second = np.empty(count, np.int32), np.empty(count, np.int32)
    weights, found = np.empty(count, np.float32), 0
    for i in range(probabilities.shape[0]):
        for j in range(probabilities.shape[1]):
            if probabilities[i, j] > np.float32(WEAKEST_HIT):
                first[found], second[found] = first_offset + i, second_offset + j
                weights[found] = probabilities[i, j]
                found += 1
    return first, second, weights


def mutual_best(scores: Floats) -> tuple[Ints, Ints]:
    """The cells that are the highest of both their row and their column."""
    best_column = scores.argmax(axis=1)
    rows = np.flatnonzero(scores.argmax(axis=0)[best_column] == np.arange(len(scores)))
    return rows, best_column[rows]


@kernel
def _reciprocal_best(starts: Ints, first: Ints, second: Ints, weights: Floats) -> Bools:
    mutual = np.zeros(len(weights), np.bool_)
    best = np.full(max(first.max(), second.max()) + 1 if len(first) else 0, -1)
    for pair in range(len(starts) - 1):
        for hit in range(starts[pair], starts[pair + 1]):
            for residue in (first[hit], second[hit]):
                if best[residue] < starts[pair] or weights[hit] > weights[best[residue]]:
                    best[residue] = hit
        for hit in range(starts[pair], starts[pair + 1]):
            mutual[hit] = best[first[hit]] == hit and best[second[hit]] == hit
    return mutual
