"""What a projection starts from: distances between sequences and, if any, their features."""

from dataclasses import dataclass

import numpy as np

from pha_core.limits import check_all_pairs
from pha_core.runtime.arrays import Floats, Ints, euclidean, read_only
from pha_core.types.alignment import GAP_CODE, Alignment
from pha_core.types.distance_matrix import DistanceMatrix


@dataclass(frozen=True, eq=False)
class Space:
    """`name` says what was measured, and is shown with every result.

    For an alignment, `cells[k]` is the column and the residue code of feature `k`.
    """

    name: str
    ids: tuple[str, ...]
    distances: Floats
    features: Floats | None = None
    cells: Ints | None = None


def distance_space(kind: str, distances: DistanceMatrix) -> Space:
    return Space(f"the {kind} distances", distances.ids, distances.values)


def feature_space(name: str, ids: tuple[str, ...], features: Floats) -> Space:
    check_all_pairs(len(ids))
    return Space(name, ids, read_only(euclidean(features - features[0].astype(float))), features)


def alignment_space(alignment: Alignment) -> Space:
    check_all_pairs(len(alignment))
    features, cells = one_hot(alignment.codes)
    distances = read_only(euclidean(features))
    return Space("the one-hot alignment", alignment.ids, distances, features, cells)


def one_hot(codes: Ints) -> tuple[Floats, Ints]:
    """A 0 or 1 for each residue seen in each column, and that column and residue. Gaps are 0."""
    rows, columns = np.nonzero(codes != GAP_CODE)
    seen, features = np.unique(columns * GAP_CODE + codes[rows, columns], return_inverse=True)
    matrix = np.zeros((len(codes), len(seen)), np.float32)
    matrix[rows, features] = 1
    return read_only(matrix), read_only(np.column_stack(np.divmod(seen, GAP_CODE)))
