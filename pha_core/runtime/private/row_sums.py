"""`runtime.row_sums`, with each sum held in vector registers."""

import numpy as np

from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import kernel
from pha_core.runtime.private.vector_registers import WIDTH, fill, load, store
from pha_core.runtime.row_sums import LANES

_PARTS = LANES // WIDTH


@kernel
def in_registers(table: Floats, chosen: Ints, starts: Ints) -> Floats:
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
