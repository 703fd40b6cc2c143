"""Array aliases and helpers shared by the frozen result types."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Array = TypeVar("Array", bound=NDArray[Any])


def read_only(array: Array) -> Array:
    """Lock the array: results are shared between pages and visitors."""
    array.setflags(write=False)
    return array


def offsets_of(lengths: ArrayLike) -> Ints:
    """Where each part starts in the concatenation of all, then the total."""
    return np.concatenate(([0], np.cumsum(lengths))).astype(np.int64)


def spread_over(rows: Ints, count: int) -> Ints:
    """At most `count` of the rows, evenly spaced."""
    return rows[np.linspace(0, len(rows) - 1, min(count, len(rows))).round().astype(int)]


def euclidean(points: Floats) -> Floats:
    """Straight-line distances by one matrix product: fast for thousands of features."""
    products = (points @ points.T).astype(float)
    squares = products.diagonal()
    return np.asarray(np.sqrt(np.maximum(squares[:, None] + squares - 2 * products, 0)))


def numbers_in(offsets: Ints, parts: Ints) -> Ints:
    """The numbers of all that lies in these parts of a concatenation, in the order given."""
    sizes = offsets[parts + 1] - offsets[parts]
    return np.repeat(offsets[parts] - offsets_of(sizes)[:-1], sizes) + np.arange(sizes.sum())
