"""A small table for every pair of columns, and the steps that reduce such tables to a map."""

from dataclasses import dataclass

import numpy as np

from pha_core.runtime.arrays import Bools, Floats, Ints, read_only
from pha_core.runtime.compute import kernel, thread_map, vector_kernel


@dataclass(frozen=True, eq=False)
class PairTables:
    """A states-by-states table for each pair of columns i <= j, in `np.triu_indices` order."""

    width: int
    tables: Floats

    def __post_init__(self) -> None:
        read_only(self.tables)

    def pair(self, first: int, second: int) -> Floats:
        """Rows are the states of column `first`, columns those of column `second`."""
        table = self.tables[pair_number(min(first, second), max(first, second), self.width)]
        return np.asarray(table if first <= second else table.T)

    def dense(self) -> Floats:
        """The symmetric matrix of all tables, indexed by column, state, column, state."""
        states = self.tables.shape[1]
        dense = np.empty((self.width, states, self.width, states), self.tables.dtype)
        first, second = np.triu_indices(self.width)
        dense[second, :, first] = self.tables.transpose(0, 2, 1)
        dense[first, :, second] = self.tables
        return dense

    def norms(self, states: int | None = None) -> Floats:
        """The Frobenius norm of each table over its first `states` states, as a map."""
        return as_map(_norms(self.tables, states or self.tables.shape[1]), self.width)


def pair_count(width: int) -> int:
    return width * (width + 1) // 2


@kernel
def pair_number(first: int, second: int, width: int) -> int:
    return first * width - first * (first + 1) // 2 + second


def as_map(per_pair: Floats, width: int) -> Floats:
    """One value per pair i <= j as a symmetric matrix with a zero diagonal."""
    upper = np.zeros((width, width))
    upper[np.triu_indices(width)] = per_pair
    np.fill_diagonal(upper, 0)
    return upper + upper.T


def average_product(raw: Floats) -> Floats:
    """What each pair would score from its two columns' average scores alone."""
    totals = raw.sum(axis=0)
    expected = np.outer(totals, totals) / (totals.sum() or 1)
    np.fill_diagonal(expected, 0)
    return expected


def excess_overlap(known: Bools, weights: Floats) -> Floats:
    """How many times more rows reach both columns than if each went missing by itself; at least 1.

    Noise grows with the rows that a pair shares, and the average product only allows for those of
    each column. Neighbours near a ragged end share far more.
    """
    shared = (known.T * (weights / weights.sum())) @ known
    return np.asarray(np.maximum(shared / np.outer(shared.diagonal(), shared.diagonal()), 1))


def column_frequencies(codes: Ints, states: int, weights: Floats) -> Floats:
    """The weighted share of each state, columns by states. The code `states` is left out."""
    counts = np.array([np.bincount(column, weights, states)[:states] for column in codes.T])
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def mark_unknown(codes: Ints, states: int, known: Bools | None) -> Ints:
    """With the code `states`, one past the last, wherever a cell is not `known`."""
    return codes if known is None else np.where(known, codes, states)


def pair_frequencies(codes: Ints, states: int, weights: Floats) -> PairTables:
    """The weighted share of each pair of states in each pair of columns."""
    columns = np.ascontiguousarray(codes.T, np.uint8)
    width, shares = len(columns), np.asarray(weights / weights.sum(), np.float64)
    tables = np.empty((pair_count(width), states, states), np.float32)
    thread_map(lambda i: _count_pairs(columns, shares, i, tables), range(width), "Counting pairs")
    return PairTables(width, tables)


@kernel
def _count_pairs(columns: Ints, shares: Floats, first: int, tables: Floats) -> None:
    counts = np.empty(tables.shape[1:])
    for second in range(first, len(columns)):
        counts[:] = 0
        for row in range(len(shares)):
            counts[columns[first, row], columns[second, row]] += shares[row]
        tables[pair_number(first, second, len(columns))] = counts


@vector_kernel
def _norms(tables: Floats, states: int) -> Floats:
    squares = np.zeros(len(tables))
    for pair in range(len(tables)):
        total = 0.0
        for a in range(states):
            for b in range(states):
                total += tables[pair, a, b] ** 2
        squares[pair] = total
    return np.sqrt(squares)
