"""The product of a sparse 0/1 matrix and a narrow dense one, as sums of chosen rows.

One-hot rows would make a dense product do 21 times the arithmetic.
"""

import numpy as np

from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import kernel
from pha_core.runtime.vector_registers import WIDTH, fill, load, store

LANES = 64
_PARTS = LANES // WIDTH


@kernel
def row_sums(table: Floats, chosen: Ints, starts: Ints) -> Floats:
    """Row k is the sum of `table[chosen[starts[k] : starts[k + 1]]]`; `table` is `LANES` wide."""
    sums = np.empty((len(starts) - 1, LANES), np.float32)
    for row in range(len(sums)):
        for part in range(0, _PARTS, 2):
            left = right = fill(0)
            for number in chosen[starts[row] : starts[row + 1]]:
                left = left + load(table, number * _PARTS + part)
                right = right + load(table, number * _PARTS + part + 1)
            store(sums, row * _PARTS + part, left)
            store(sums, row * _PARTS + part + 1, right)
    return sums
