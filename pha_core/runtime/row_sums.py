"""The product of a sparse 0/1 matrix and a narrow dense one, as sums of chosen rows.

One-hot rows would make a dense product do 21 times the arithmetic.
"""

import numpy as np

from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import kernel
from pha_core.runtime.fallback import falls_back_to

LANES = 64


@kernel
def _in_memory(table: Floats, chosen: Ints, starts: Ints) -> Floats:
    sums = np.zeros((len(starts) - 1, LANES), np.float32)
    for row in range(len(sums)):
        for number in chosen[starts[row] : starts[row + 1]]:
            for lane in range(LANES):
                sums[row, lane] += table[number, lane]
    return sums


@falls_back_to(_in_memory)
def row_sums(table: Floats, chosen: Ints, starts: Ints) -> Floats:
    """Row k is the sum of `table[chosen[starts[k] : starts[k + 1]]]`; `table` is `LANES` wide."""
    from pha_core.runtime.private.row_sums import in_registers

    return in_registers(table, chosen, starts)
