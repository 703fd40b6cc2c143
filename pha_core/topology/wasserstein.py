"""The exact Wasserstein distance and optimal matching between two diagrams of any dimension."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from pha_core.errors import LimitError
from pha_core.runtime.arrays import Floats, Ints, read_only

DIAGONAL = -1
_MOST_PAIRS = 6_000**2


@dataclass(frozen=True, eq=False)
class Matching:
    """`pairs` index the two diagrams, or are `DIAGONAL`; `lengths` say how far each point moves."""

    first: Floats
    second: Floats
    pairs: Ints
    lengths: Floats
    distance: float


def to_diagonal(persistence: Floats, norm: float) -> Floats:
    """How far from the diagonal a bar of this length lies."""
    return np.asarray(persistence * 2 ** (1 / norm - 1))


def optimal_matching(
    first: ArrayLike, second: ArrayLike, order: float = 1.0, norm: float = math.inf
) -> Matching:
    """Finite diagrams may be empty, repeat points or touch the diagonal."""
    from scipy.optimize import linear_sum_assignment  # a slow import, which H0 does not need

    a, b = (np.array(each, np.float64).reshape(-1, 2) for each in (first, second))
    if len(a) * len(b) > _MOST_PAIRS:
        raise LimitError(
            f"Diagrams of {len(a):,} and {len(b):,} bars are too large to match bar by bar. "
            "Choose shorter sequences."
        )
    drop_a, drop_b = (to_diagonal(each[:, 1] - each[:, 0], norm) for each in (a, b))
    apart = cdist(a, b, "minkowski", p=norm)
    # Pricing a pair against dropping both points leaves a rectangular problem with no diagonal.
    extra = np.minimum(apart**order - drop_a[:, None] ** order - drop_b**order, 0)
    rows, columns = linear_sum_assignment(extra)
    kept = extra[rows, columns] < 0
    rows, columns = rows[kept], columns[kept]
    if not (a[:, 0].any() or b[:, 0].any()):
        # Bars born together can be matched in many ways at one cost; take the one in order.
        rows, columns = rows[a[rows, 1].argsort()], columns[b[columns, 1].argsort()]
    lone_a, lone_b = np.delete(np.arange(len(a)), rows), np.delete(np.arange(len(b)), columns)
    pairs = np.column_stack(
        [
            np.concatenate([rows, lone_a, np.full(len(lone_b), DIAGONAL)]),
            np.concatenate([columns, np.full(len(lone_a), DIAGONAL), lone_b]),
        ]
    )
    lengths = np.concatenate([apart[rows, columns], drop_a[lone_a], drop_b[lone_b]])
    distance = float((lengths**order).sum() ** (1 / order))
    return Matching(read_only(a), read_only(b), read_only(pairs), read_only(lengths), distance)
