"""The product of a sparse 0/1 matrix and a narrow dense one, as sums of chosen rows.

One-hot rows make a dense product do 21 times the arithmetic. The sums here stay in vector
registers, which numba only does when the row is spelt as one LLVM vector.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pha_core.arrays import Floats, Ints
from pha_core.compute import kernel

LANES = 64


@kernel
def row_sums(table: Floats, chosen: Ints, starts: Ints) -> Floats:
    """Row k is the sum of `table[chosen[starts[k] : starts[k + 1]]]`; `table` is `LANES` wide."""
    sums = np.empty((len(starts) - 1, LANES), np.float32)
    for row in range(len(sums)):
        _sum_into(sums[row], table, chosen[starts[row] : starts[row + 1]])
    return sums


def _typed_sum(context: Any, total: Any, table: Any, chosen: Any) -> Any:
    if table.dtype != types.float32 or {table.layout, chosen.layout} != {"C"}:
        return None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        total, table, chosen = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        vector = ir.VectorType(ir.FloatType(), LANES)
        rows = builder.bitcast(table.data, vector.as_pointer())
        running = cgutils.alloca_once_value(builder, vector([0.0] * LANES))
        with cgutils.for_range(builder, chosen.nitems) as loop:
            number = builder.load(builder.gep(chosen.data, [loop.index]))
            row = builder.load(builder.gep(rows, [number]), align=4)
            builder.store(builder.fadd(builder.load(running), row), running)
        target = builder.bitcast(total.data, vector.as_pointer())
        builder.store(builder.load(running), target, align=4)

    return types.void(total, table, chosen), generate


_sum_into: Any = intrinsic(_typed_sum)
