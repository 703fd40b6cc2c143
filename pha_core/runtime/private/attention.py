"""Self-attention within one sequence, with a query in each lane of the vector registers."""

import math

import numpy as np

from pha_core.runtime.arrays import Floats
from pha_core.runtime.compute import kernel
from pha_core.runtime.private.vector_registers import (
    WIDTH,
    Lanes,
    exp2,
    fill,
    load,
    store,
    zero_rows,
)

_AT_ONCE = 4  # rows of a product; fewer would leave the processor waiting for each sum
_FAINTEST = -60  # as a power of two; fainter weights would reach slow subnormal numbers


@kernel
def attend_one(mixed: Floats, attended: Floats) -> None:
    length, heads, size = attended.shape
    keys = np.zeros((length + -length % _AT_ONCE, size), np.float32)
    values = np.zeros((size + -size % _AT_ONCE, length), np.float32)
    queries, scores, sums = zero_rows(size), zero_rows(len(keys)), zero_rows(len(values))
    scale = np.float32(math.log2(math.e) / math.sqrt(size))
    for head in range(heads):
        for token in range(length):
            for axis in range(size):
                keys[token, axis] = mixed[token, 1, head, axis] * scale
            for axis in range(size):
                values[axis, token] = mixed[token, 2, head, axis]
        for first in range(0, length, WIDTH):
            own, results = mixed[first : first + WIDTH], attended[first : first + WIDTH]
            for lane in range(len(own)):
                for axis in range(size):
                    queries[axis, lane] = own[lane, 0, head, axis]
            _multiply(keys, queries, fill(1), scores)
            _multiply(values, scores, fill(1) / _exponentiate(scores, length), sums)
            for lane in range(len(own)):
                for axis in range(size):
                    results[lane, head, axis] = sums[axis, lane]


@kernel
def _multiply(left: Floats, right: Floats, factor: Lanes, product: Floats) -> None:
    for row in range(0, len(left), _AT_ONCE):
        a = b = c = d = fill(0)
        for inner in range(left.shape[1]):
            lanes = load(right, inner)
            a = a + fill(left[row, inner]) * lanes
            b = b + fill(left[row + 1, inner]) * lanes
            c = c + fill(left[row + 2, inner]) * lanes
            d = d + fill(left[row + 3, inner]) * lanes
        store(product, row, a * factor)
        store(product, row + 1, b * factor)
        store(product, row + 2, c * factor)
        store(product, row + 3, d * factor)


@kernel
def _exponentiate(scores: Floats, count: int) -> Lanes:
    """Turn the first `count` rows into the numerators of a softmax, and return their sum."""
    top, total = load(scores, 0), fill(0)
    for row in range(count):
        top = max(top, load(scores, row))
    for row in range(count):
        weights = exp2(max(load(scores, row) - top, fill(_FAINTEST)))
        store(scores, row, weights)
        total = total + weights
    return total
