"""Linear layers in 8-bit integers, which x86 processors multiply twice as fast as any float.

Each row of the input is rounded on a scale of its own, so no sequence depends on its companions.
All that lies between two products is done to one row at a time, while it is in the nearest cache.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import torch
from torch import Tensor

from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import vector_kernel
from pha_core.runtime.fallback import falls_back_to
from pha_core.runtime.matrix_products import Norm, Stack, has_onednn, one_core, processor_has

# Bytes, and for each row their step and the value that 0 stands for.
Rounded = tuple[Ints, Floats, Floats]
# What bytes gave, with their steps and lows, and for each output its sum of weights and its bias.
Products = tuple[Floats, Floats, Floats, Floats, Floats]

_SIGN = np.int32(-(2**31))
_TINY = 1e-20  # the step of a row of zeros
_ROW_MULTIPLE = 8  # oneDNN compiles its product anew for each number of rows
# How far GELU lies below ReLU at x, over x, from the highest power down. Right to 0.0003 up to 4.
_DIP = np.array(
    [-6.61238e-4, 0.01019548, -0.05918539, 0.1447718, -0.05020984, -0.385343, 0.49904], np.float32
)
_NO_VECTOR, _NO_ROWS = np.empty(0, np.float32), np.empty((0, 0), np.float32)


@cache
@falls_back_to(lambda: False)
def multiplies_bytes() -> bool:
    """Quickly and exactly, on this processor."""
    return has_onednn() and _is_exact(_largest_weight())


@cache
def _largest_weight() -> int:
    """Without VNNI, two products are added in 16 bits, where a weight's eighth bit overflows."""
    has_vnni = processor_has("avx512_vnni") or processor_has("avx_vnni")
    return 127 if has_vnni and _is_exact(127) else 63


def _is_exact(weight: int) -> bool:
    from pha_core.runtime.private import onednn

    with one_core():
        multiply = onednn.byte_layer(torch.full((64, 64), weight, dtype=torch.int8), torch.ones(64))
        return bool(
            (multiply(torch.full((8, 64), 255, dtype=torch.uint8)) == 64 * 255 * weight).all()
        )


def eight_bit_stack(norm: Norm | None, *layers: tuple[Tensor, Tensor]) -> Stack:
    """Like `matrix_products.float_stack`, from float32 to float32."""
    first, *others = (_layer(*each) for each in layers)
    gain, shift = (norm.gain.numpy(), norm.shift.numpy()) if norm else (_NO_VECTOR, _NO_VECTOR)
    floor = norm.floor if norm else 0.0

    def stack(inputs: Tensor, added: Tensor | None) -> Tensor:
        products = first(_round_rows(inputs.numpy(), gain, shift, floor))
        for layer in others:
            products = layer(_round_activations(products))
        return torch.from_numpy(_restore(products, _NO_ROWS if added is None else added.numpy()))

    return stack


def _layer(weight: Tensor, bias: Tensor) -> Callable[[Rounded], Products]:
    from pha_core.runtime.private import onednn

    with one_core():
        whole, steps, sums = _round_weights(weight.numpy(), _largest_weight())
        multiply = onednn.byte_layer(torch.from_numpy(whole), torch.from_numpy(steps))
    offsets = bias.numpy().copy()
    return lambda x: (multiply(torch.from_numpy(x[0])).numpy(), x[1], x[2], sums, offsets)


@vector_kernel
def _extremes(row: Floats) -> tuple[np.float32, np.float32]:
    """The least and the greatest of `row` and 0."""
    # Positive floats sort like their bits, and only a maximum of integers vectorises.
    above = below = np.int32(0)
    for j in range(len(row)):
        bits = np.float32(row[j]).view(np.int32)
        above, below = max(above, bits), max(below, np.int32(bits ^ _SIGN))
    return -np.int32(below).view(np.float32), np.int32(above).view(np.float32)


@vector_kernel
def _round_weights(weight: Floats, largest: int) -> tuple[Ints, Floats, Floats]:
    """Whole numbers, and for each row their step and the sum of the weights that they stand for."""
    whole = np.empty(weight.shape, np.int8)
    steps, sums = np.empty(len(weight), np.float32), np.empty(len(weight), np.float32)
    for i in range(len(weight)):
        row, rounded, (low, high) = weight[i], whole[i], _extremes(weight[i])
        steps[i] = np.maximum(high, -low) / largest + _TINY
        scale = np.float32(1) / steps[i]
        for j in range(len(row)):
            rounded[j] = np.int32(np.rint(row[j] * scale))
        sums[i] = rounded.sum() * steps[i]
    return whole, steps, sums


@vector_kernel
def _room(count: int, width: int) -> Rounded:
    whole = np.empty((count + -count % _ROW_MULTIPLE, width), np.uint8)
    whole[count:] = 0
    return whole, np.empty(count, np.float32), np.empty(count, np.float32)


@vector_kernel
def _round(row: Floats, rounded: Ints) -> tuple[np.float32, np.float32]:
    low, high = _extremes(row)
    step = np.float32((high - low) / 255 + _TINY)
    scale = np.float32(1) / step
    for j in range(len(row)):
        rounded[j] = np.int32((row[j] - low) * scale + np.float32(0.5))
    return step, low


@vector_kernel
def _round_rows(rows: Floats, gain: Floats, shift: Floats, floor: float) -> Rounded:
    """After a layer norm, if there is a `gain`."""
    count, width = rows.shape
    (whole, steps, lows), normed = _room(count, width), np.empty(width, np.float32)
    for i in range(count):
        if not len(gain):
            steps[i], lows[i] = _round(rows[i], whole[i])
            continue
        mean = squares = np.float32(0)
        for j in range(width):
            mean += rows[i, j]
        mean /= np.float32(width)
        for j in range(width):
            squares += (rows[i, j] - mean) ** 2
        scale = np.float32(1 / np.sqrt(squares / width + floor))
        for j in range(width):
            normed[j] = (rows[i, j] - mean) * scale * gain[j] + shift[j]
        steps[i], lows[i] = _round(normed, whole[i])
    return whole, steps, lows


@vector_kernel
def _round_activations(products: Products) -> Rounded:
    raw, old_steps, old_lows, sums, bias = products
    count, width = len(old_steps), len(bias)
    (whole, steps, lows), row = _room(count, width), np.empty(width, np.float32)
    for i in range(count):
        step, low = old_steps[i], old_lows[i]
        for j in range(width):
            row[j] = _gelu(raw[i, j] * step + (low * sums[j] + bias[j]))
        steps[i], lows[i] = _round(row, whole[i])
    return whole, steps, lows


@vector_kernel
def _gelu(x: np.float32) -> np.float32:
    size, dip = min(abs(x), np.float32(4)), np.float32(0)
    for k in range(len(_DIP)):
        dip = (dip + _DIP[k]) * size
    return np.float32(max(x, np.float32(0)) - dip)


@vector_kernel
def _restore(products: Products, added: Floats) -> Floats:
    """In place."""
    raw, steps, lows, sums, bias = products
    for i in range(len(steps)):
        step, low = steps[i], lows[i]
        for j in range(len(bias)):
            more = added[i, j] if len(added) else np.float32(0)
            raw[i, j] = raw[i, j] * step + (low * sums[j] + bias[j]) + more
    return raw[: len(steps)]
