"""Couplings in closed form: mutual information, and the inverse of the covariance matrix."""

import numpy as np
from scipy.linalg import lapack

from pha_core.coevolution.pairs import (
    PairTables,
    as_map,
    column_frequencies,
    mark_unknown,
    pair_count,
    pair_frequencies,
)
from pha_core.progress import report
from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.runtime.compute import kernel

_RIDGE = 4.5


def mutual_information(codes: Ints, states: int, weights: Floats, counted: int) -> Floats:
    """In bits. Rows with a state from `counted` on (a gap) in either column add nothing."""
    frequencies = pair_frequencies(codes, states, weights)
    return as_map(_information(frequencies.tables, counted), frequencies.width)


def inverse_covariance(
    codes: Ints,
    states: int,
    weights: Floats,
    ridge: float | None = None,
    known: Bools | None = None,
) -> PairTables:
    """Minus the inverse covariance of the one-hot rows: positive where two states attract.

    The ridge, added to the diagonal, shrinks by default with the root of the effective depth.
    A cell that is not `known` stands at its column's mean, so it varies with nothing.
    """
    codes = mark_unknown(codes, states, known)
    ridge = _RIDGE / np.sqrt(weights.sum()) if ridge is None else ridge
    width, singles = codes.shape[1], column_frequencies(codes, states, weights)
    # A state that a column never shows is coupled to nothing, so it can stay out of the matrix.
    seen = singles > 0
    places = np.where(seen, seen.cumsum().reshape(seen.shape) - 1, -1)
    matrix = _covariance(pair_frequencies(codes, states + 1, weights).tables, singles, places)
    matrix[np.diag_indices_from(matrix)] += ridge
    report("Inverting the covariance matrix")
    factor, failed = lapack.spotrf(matrix.T, lower=True, overwrite_a=True, clean=False)
    if failed:
        raise ValueError(f"The covariance matrix has no inverse with a ridge of {ridge}.")
    inverse = lapack.spotri(factor, lower=True, overwrite_c=True)[0].T
    tables = np.zeros((pair_count(width), states, states), np.float32)
    _fill_couplings(inverse, places, tables)
    return PairTables(width, tables)


@kernel
def _information(tables: Floats, counted: int) -> Floats:
    bits = np.zeros(len(tables))
    for pair in range(len(tables)):
        joint = tables[pair, :counted, :counted].astype(np.float64)
        left, right, total = joint.sum(axis=1), joint.sum(axis=0), joint.sum()
        for a in range(counted):
            for b in range(counted):
                if joint[a, b] > 0:
                    bits[pair] += joint[a, b] * np.log2(joint[a, b] * total / (left[a] * right[b]))
    return bits


@kernel
def _covariance(joint: Floats, singles: Floats, places: Ints) -> Floats:
    """The upper triangle only. The last row and column of a joint table are the unknown."""
    width, states = places.shape
    matrix = np.zeros((places.max() + 1, places.max() + 1), np.float32)
    pair = 0
    for i in range(width):
        for j in range(i, width):
            for a in range(states):
                for b in range(states):
                    if 0 <= places[i, a] <= places[j, b]:
                        left, right = singles[i, a], singles[j, b]
                        matrix[places[i, a], places[j, b]] = (
                            joint[pair, a, b]
                            + left * joint[pair, states, b]
                            + right * joint[pair, a, states]
                            - left * right * (1 - joint[pair, states, states])
                        )
            pair += 1
    return matrix


@kernel
def _fill_couplings(inverse: Floats, places: Ints, tables: Floats) -> None:
    width, states = places.shape
    pair = 0
    for i in range(width):
        pair += 1  # a column is not coupled to itself
        for j in range(i + 1, width):
            for a in range(states):
                for b in range(states):
                    if places[i, a] >= 0 and places[j, b] >= 0:
                        tables[pair, a, b] = -inverse[places[i, a], places[j, b]]
            pair += 1
