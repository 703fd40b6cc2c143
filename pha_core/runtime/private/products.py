"""Matrix products in vector registers.

Their factors are 32-bit words: a float32, or two int16 in an int32, which is twice as fast.
"""

import numpy as np

from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import kernel
from pha_core.runtime.private.vector_registers import (
    WIDTH,
    Lanes,
    add_product,
    as_floats,
    fill,
    load,
    store,
    store_whole,
    zero_rows,
)

Words = np.ndarray

AT_ONCE = 4  # rows of a product; fewer would leave the processor waiting for each sum


@kernel
def multiply(left: Words, right: Words, factor: Lanes, product: Floats) -> Lanes:
    """`left`, of a multiple of `AT_ONCE` rows, times rows of lanes. Returns each lane's maximum."""
    top = fill(-np.inf)
    for row in range(0, len(left), AT_ONCE):
        a = b = c = d = fill(0)
        at = np.uint64(row)
        for inner in range(left.shape[1]):
            lanes = load(right, inner)
            a = add_product(a, left[at, inner], lanes)
            b = add_product(b, left[at + np.uint64(1), inner], lanes)
            c = add_product(c, left[at + np.uint64(2), inner], lanes)
            d = add_product(d, left[at + np.uint64(3), inner], lanes)
        a, b = as_floats(a, left) * factor, as_floats(b, left) * factor
        c, d = as_floats(c, left) * factor, as_floats(d, left) * factor
        store(product, row, a)
        store(product, row + 1, b)
        store(product, row + 2, c)
        store(product, row + 3, d)
        top = max(top, max(max(a, b), max(c, d)))
    return top


def byte_products(first: Ints, second: Ints) -> Ints:
    """Of `second` by strips, so that it may be far larger than the processor's cache."""
    (height, size), width = first.shape, len(second)
    products = np.empty((height, width + -width % WIDTH), np.int32)
    wide = np.zeros((height + -height % AT_ONCE, size + size % 2), np.int16)
    wide[:height, :size] = first
    second = np.ascontiguousarray(second).view()
    second.flags.writeable = False  # or numba would compile for both kinds
    _by_strips(wide.view(np.int32), second, products)
    return np.ascontiguousarray(products[:, :width])


@kernel
def _by_strips(words: Ints, second: Ints, products: Ints) -> None:
    lanes, sums = zero_rows(words.shape[1]).view(np.int32), zero_rows(len(words))
    halves = np.zeros((WIDTH, 2 * words.shape[1]), np.int16)
    pairs = halves.view(np.int32)
    for start in range(0, len(second), WIDTH):
        strip = second[start : start + WIDTH]
        for lane in range(len(strip)):
            for axis in range(strip.shape[1]):
                halves[lane, axis] = strip[lane, axis]
        for axis in range(len(lanes)):
            for lane in range(WIDTH):
                lanes[axis, lane] = pairs[lane, axis]
        multiply(words, lanes, fill(1), sums)
        for row in range(len(products)):
            store_whole(products, (row * products.shape[1] + start) // WIDTH, load(sums, row))
