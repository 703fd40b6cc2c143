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
