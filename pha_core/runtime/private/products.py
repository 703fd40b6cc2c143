"""Matrix products in vector registers.

Their factors are 32-bit words: a float32, or two int16 in an int32, which is twice as fast.
"""

import numpy as np

from pha_core.runtime.arrays import Floats, Ints, read_only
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


def as_words(rows: Ints) -> Ints:
    """Rows of bytes, as the left side of `multiply`."""
    height, size = rows.shape
    wide = np.zeros((height + -height % AT_ONCE, size + size % 2), np.int16)
    wide[:height, :size] = rows
    return wide.view(np.int32)


def unchanging(array: np.ndarray) -> np.ndarray:
    """Contiguous and read-only, or numba would compile for each kind of array."""
    return read_only(np.ascontiguousarray(array).view())


@kernel
def weave(table: Ints, rows: Ints, room: Ints, lanes: Ints) -> None:
    """Make `WIDTH` rows of bytes the right side of `multiply`. `room` takes them as int16."""
    for lane in range(WIDTH):
        source, wide = table[rows[lane]], room[lane]
        for axis in range(len(source)):
            wide[axis] = source[axis]
    words = room.view(np.int32)
    for axis in range(len(lanes)):
        for lane in range(WIDTH):
            lanes[axis, lane] = words[lane, axis]


def byte_products(first: Ints, second: Ints) -> Ints:
    """Of `second` by strips, so that it may be far larger than the processor's cache."""
    width = len(second)
    products = np.empty((len(first), width + -width % WIDTH), np.int32)
    _by_strips(unchanging(as_words(first)), unchanging(second), products)
    return np.ascontiguousarray(products[:, :width])


@kernel
def _by_strips(words: Ints, second: Ints, products: Ints) -> None:
    lanes, sums = zero_rows(words.shape[1]).view(np.int32), zero_rows(len(words))
    rows, room = np.empty(WIDTH, np.int64), np.zeros((WIDTH, 2 * len(lanes)), np.int16)
    for start in range(0, len(second), WIDTH):
        for lane in range(WIDTH):
            rows[lane] = min(start + lane, len(second) - 1)
        weave(second, rows, room, lanes)
        multiply(words, lanes, fill(1), sums)
        for row in range(len(products)):
            store_whole(products, (row * products.shape[1] + start) // WIDTH, load(sums, row))
