"""The ways to compare proteins. Each gives distances from any rows to a few columns."""

from collections.abc import Callable, Sequence

import numpy as np

from pha_core.runtime.arrays import Floats, Ints, offsets_of
from pha_core.topology.recurrence import MISMATCH, Chains
from pha_core.topology.wasserstein import optimal_matching, to_diagonal
from pha_core.types.alignment import Alignment
from pha_core.types.embeddings import Embeddings, mean_directions
from pha_core.types.sequences import Sequences

Measure = Callable[[Ints, Ints], Floats]
"""Rows by columns, for at most `recurrence.LANES` columns."""

RUN_COST = 0.5  # of each break in a labelled matching; an unmatched residue costs about 1
_BLOCK = 10_000


def labelled(embeddings: Embeddings, run_cost: float = RUN_COST) -> Measure:
    """H0 bars matched in chain order, as a share of the cost of matching none of them.

    Each protein's bars are scaled to a mean square of 1, so costs are in residues for any model.
    """
    offsets, lengths = embeddings.offsets, np.diff(embeddings.offsets)
    squares = np.square(embeddings.bars) + 1e-12  # a lone residue has a bar of no length
    squares /= np.repeat(np.add.reduceat(squares, offsets[:-1]) / lengths, lengths)
    squares = squares.astype(np.float32)
    labels = as_bytes(embeddings.features)
    scales = np.sqrt(squares / np.einsum("ij,ij->i", labels, labels, dtype=np.float32).clip(1))
    chains = Chains(offsets, scales, squares, 2.0, labels, run_cost)

    def measure(rows: Ints, columns: Ints) -> Floats:
        # The first run is free, so that a protein is at 0 from itself.
        costs = chains.matching_costs(rows, columns) - run_cost
        return np.clip(costs / (lengths[rows, None] + lengths[columns] - run_cost), 0, 1)

    return measure


def as_bytes(features: Floats) -> Ints:
    """Each row's direction in 8 bits an axis, which moves a distance by less than 0.001."""
    labels = np.empty(features.shape, np.int8)
    for start in range(0, len(features), _BLOCK):
        block = features[start : start + _BLOCK]
        largest = np.abs(block).max(axis=1, keepdims=True).clip(1e-9)
        labels[start : start + _BLOCK] = np.round(block * (127 / largest))
    return labels


def wasserstein_h0(deaths: Sequence[Floats], order: float, norm: float) -> Measure:
    """Exact, because bars that are all born at 0 are best matched in sorted order."""
    values = np.concatenate(deaths, dtype=np.float64)
    offsets = offsets_of([len(each) for each in deaths])
    chains = Chains(offsets, values, to_diagonal(values, norm) ** order, order)
    return lambda rows, columns: chains.matching_costs(rows, columns) ** (1 / order)


def wasserstein(diagrams: Sequence[Floats], order: float, norm: float) -> Measure:
    return lambda rows, columns: np.array(
        [
            [optimal_matching(diagrams[i], diagrams[j], order, norm).distance for j in columns]
            for i in rows
        ]
    )


def mean(embeddings: Embeddings) -> Measure:
    """One minus the cosine of the average states, centred over the set."""
    unit = mean_directions(embeddings)
    return lambda rows, columns: np.clip(1 - unit[rows] @ unit[columns].T, 0, 2)


def identity(sequences: Sequences) -> Measure:
    """The fewest substitutions, insertions and deletions, as a share of the longer sequence."""
    letters, lengths = sequences.letters.astype(np.float32), sequences.lengths
    chains = Chains(sequences.offsets, letters, np.ones_like(letters), MISMATCH)
    return lambda rows, columns: (
        chains.matching_costs(rows, columns) / np.maximum(lengths[rows, None], lengths[columns])
    )


def aligned_identity(alignment: Alignment) -> Measure:
    """The share of the longer sequence that this alignment does not pair with the same letter."""
    letters, lengths = alignment.letters, alignment.sequences.lengths

    def measure(rows: Ints, columns: Ints) -> Floats:
        own = np.where(alignment.filled[rows], letters[rows], 0)
        same = np.column_stack([(own == letters[k]).sum(axis=1, dtype=np.int32) for k in columns])
        return np.asarray(1 - same / np.maximum(lengths[rows, None], lengths[columns]))

    return measure


def length(sequences: Sequences) -> Measure:
    lengths = sequences.lengths.astype(np.float64)
    return lambda rows, columns: np.abs(lengths[rows, None] - lengths[columns])
