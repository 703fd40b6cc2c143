"""Linear layers in 8-bit integers, which x86 processors multiply twice as fast as any float.

Each row of the input is rounded on a scale of its own, so no sequence depends on its companions.
"""

from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import vector_kernel
from pha_core.runtime.fallback import falls_back_to
from pha_core.runtime.matrix_products import Layer, has_onednn, one_core

_LARGEST_WEIGHT = 63  # AVX2 adds two products in 16 bits, where larger weights would overflow
_SIGN = np.int32(-(2**31))
_TINY = 1e-20  # the step of a row of zeros


@cache
@falls_back_to(lambda: False)
def multiplies_bytes() -> bool:
    """Quickly and exactly, on this processor."""
    if not has_onednn():
        return False
    layer = eight_bit_linear(torch.ones(16, 64), torch.zeros(16), rows=4)
    with one_core():
        return bool(layer(torch.ones(4, 64)).allclose(torch.tensor(64.0)))


def eight_bit_linear(weight: Tensor, bias: Tensor, *, rows: int, gelu: bool = False) -> Layer:
    """Like `matrix_products.linear`, from float32 to float32."""
    from pha_core.runtime.private import onednn

    with one_core():
        whole, steps, sums = _round_weights(weight.detach().float().numpy())
        multiply = onednn.byte_layer(torch.from_numpy(whole), torch.from_numpy(steps), rows)
    offsets = bias.detach().float().numpy().copy()

    def layer(inputs: Tensor) -> Tensor:
        rounded, row_steps, lows = _round_rows(inputs.numpy())
        outputs = multiply(torch.from_numpy(rounded))
        _restore(outputs.numpy(), row_steps, lows, sums, offsets)
        return functional.gelu(outputs) if gelu else outputs

    return layer


@vector_kernel
def _extremes(row: Floats) -> tuple[np.float32, np.float32]:
    """The least and the greatest of `row` and 0."""
    # Positive floats sort like their bits, and only a maximum of integers vectorises.
    bits, above, below = row.view(np.int32), np.int32(0), np.int32(0)
    for j in range(len(bits)):
        above = max(above, bits[j])
        below = max(below, np.int32(bits[j] ^ _SIGN))
    return -np.int32(below).view(np.float32), np.int32(above).view(np.float32)


@vector_kernel
def _round_weights(weight: Floats) -> tuple[Ints, Floats, Floats]:
    """Whole numbers, and for each row their step and the sum of the weights that they stand for."""
    whole = np.empty(weight.shape, np.int8)
    steps, sums = np.empty(len(weight), np.float32), np.empty(len(weight), np.float32)
    for i in range(len(weight)):
        row, rounded, (low, high) = weight[i], whole[i], _extremes(weight[i])
        steps[i] = np.maximum(high, -low) / _LARGEST_WEIGHT + _TINY
        scale = np.float32(1) / steps[i]
        for j in range(len(row)):
            rounded[j] = np.int32(np.rint(row[j] * scale))
        sums[i] = rounded.sum() * steps[i]
    return whole, steps, sums


@vector_kernel
def _round_rows(rows: Floats) -> tuple[Ints, Floats, Floats]:
    """Bytes, and for each row their step and the value that 0 stands for."""
    whole = np.empty(rows.shape, np.uint8)
    steps, lows = np.empty(len(rows), np.float32), np.empty(len(rows), np.float32)
    for i in range(len(rows)):
        row, rounded, (low, high) = rows[i], whole[i], _extremes(rows[i])
        steps[i], lows[i] = (high - low) / 255 + _TINY, low
        scale = np.float32(1) / steps[i]
        for j in range(len(row)):
            rounded[j] = np.int32((row[j] - low) * scale + np.float32(0.5))
    return whole, steps, lows


@vector_kernel
def _restore(products: Floats, steps: Floats, lows: Floats, sums: Floats, bias: Floats) -> None:
    for i in range(len(products)):
        row, step, low = products[i], steps[i], lows[i]
        for j in range(len(row)):
            row[j] = row[j] * step + (low * sums[j] + bias[j])
