"""Self-attention within one sequence, with a query in each lane of the vector registers."""

import math
from typing import NamedTuple

import numpy as np

from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import kernel
from pha_core.runtime.private.products import AT_ONCE, Words, multiply
from pha_core.runtime.private.vector_registers import (
    WIDTH,
    Lanes,
    exp2,
    fill,
    load,
    pair_up,
    store,
    zero_rows,
)

_FAINTEST = -60  # as a power of two; fainter weights would reach slow subnormal numbers
# No sum may pass 2 ** 31, and no factor 2 ** 15.
_LARGEST_SCORE, _LARGEST_VALUE, _ALL_WEIGHTS, _LARGEST_WEIGHT = 2e9, 2000, 1e6, 32_767
_TINY = 1e-15  # the step of a head of zeros


class _Tally(NamedTuple):
    """Rows of lanes for each block of queries or each head, and then for each key."""

    weights: Floats  # of the heads
    is_residue: Floats  # by block
    blend: Floats  # by block and key
    received: Floats  # by head and key
    given: Floats  # by head and block

    @classmethod
    def of(cls, weights: Floats, length: int) -> "_Tally":
        heads, blocks = len(weights), -(-length // WIDTH)
        shapes = (blocks,), (blocks, length), (heads, length), (heads, blocks)
        tally = cls(weights, *(np.zeros((*each, WIDTH), np.float32) for each in shapes))
        tally.is_residue.flat[1 : length - 1] = 1
        return tally


_NO_TALLY = _Tally.of(np.empty(0, np.float32), 0)


def attend_one(mixed: Floats, attended: Floats, rough: bool, tally: _Tally = _NO_TALLY) -> None:
    if rough:
        _attend(*_in_sixteen_bits(mixed), attended, tally)
    else:
        _attend(mixed, mixed[:, 2], np.ones(mixed.shape[1:3], np.float32), attended, tally)


def attend_and_map(
    mixed: Floats, attended: Floats, rough: bool, weights: Floats
) -> tuple[Floats, Floats]:
    length, tally = len(mixed), _Tally.of(weights, len(mixed))
    attend_one(mixed, attended, rough, tally)
    blend = tally.blend.transpose(1, 0, 2).reshape(length, -1)[:, :length].T
    given = tally.given.reshape(len(weights), -1)[:, :length]
    return blend, np.einsum("hkl->hk", tally.received) + given


def _in_sixteen_bits(mixed: Floats) -> tuple[Ints, Ints, Floats]:
    """Queries and keys paired by axis, values paired by token, and each head's three steps."""
    length, _, heads, size = mixed.shape
    rows, factor = mixed.reshape(length, -1), math.sqrt(_LARGEST_SCORE / size)
    largest = _largest(rows.view(np.int32)).view(np.float32).reshape(3, heads, size).max(axis=2)
    steps = largest / np.array([[factor], [factor], [_LARGEST_VALUE]], np.float32) + _TINY
    whole, values = _round(rows, np.repeat(1 / steps, size))
    return whole.reshape(mixed.shape).view(np.int32), values.reshape(-1, heads, size), steps


@kernel
def _largest(bits: Ints) -> Ints:
    """Of each column. Floats without a sign sort like their bits, whose maximum vectorises."""
    largest = np.zeros(bits.shape[1], np.int32)
    for token in range(len(bits)):
        for column in range(len(largest)):
            largest[column] = max(largest[column], np.int32(bits[token, column] & 0x7FFFFFFF))
    return largest


@kernel
def _round(rows: Floats, scales: Floats) -> tuple[Ints, Ints]:
    length, width = len(rows), len(scales) // 3
    whole, values = np.empty(rows.shape, np.int16), np.empty(((length + 1) // 2, width), np.int32)
    for token in range(length):
        for column in range(len(scales)):
            whole[token, column] = np.int32(np.rint(rows[token, column] * scales[column]))
    for pair in range(len(values)):
        low, high = whole[2 * pair, 2 * width :], whole[min(2 * pair + 1, length - 1), 2 * width :]
        for column in range(width):
            values[pair, column] = low[column] & 0xFFFF | high[column] << 16
    return whole, values


@kernel
def _attend(
    mixed: Words, all_values: Words, steps: Floats, attended: Floats, tally: _Tally
) -> None:
    length, heads, size = attended.shape
    keys = np.zeros((length + -length % AT_ONCE, mixed.shape[3]), mixed.dtype)
    values = np.zeros((size + -size % AT_ONCE, len(all_values)), mixed.dtype)
    queries, scores = zero_rows(keys.shape[1]).view(mixed.dtype), zero_rows(len(keys))
    sums = zero_rows(len(values))
    for head in range(heads):
        for token in range(len(keys)):
            for axis in range(keys.shape[1]):
                keys[token, axis] = mixed[min(token, length - 1), 1, head, axis]
        for token in range(len(all_values)):
            for axis in range(size):
                values[axis, token] = all_values[token, head, axis]
        unit = steps[0, head] * steps[1, head] * math.log2(math.e) / math.sqrt(size)
        for first in range(0, length, WIDTH):
            own, results = mixed[first : first + WIDTH], attended[first : first + WIDTH]
            for axis in range(len(queries)):
                for lane in range(len(own)):
                    queries[axis, lane] = own[lane, 0, head, axis]
            top = multiply(keys, queries, fill(unit), scores)
            total = _exponentiate(scores, length, top)
            if len(tally.weights):
                _add_to_tally(tally, head, first // WIDTH, scores, total)
            if keys.shape[1] < size:
                total = _pair_weights(scores, length, total)
            multiply(values, scores, fill(steps[2, head]) / total, sums)
            for axis in range(size):
                for lane in range(len(own)):
                    results[lane, head, axis] = sums[axis, lane]


@kernel
def _exponentiate(scores: Floats, count: int, top: Lanes) -> Lanes:
    """Turn the first `count` rows into the numerators of a softmax, and return their sum."""
    total = fill(0)
    for row in range(count):
        weights = exp2(max(load(scores, row) - top, fill(_FAINTEST)))
        store(scores, row, weights)
        total = total + weights
    return total


@kernel
def _add_to_tally(tally: _Tally, head: int, block: int, weights: Floats, total: Lanes) -> None:
    blend, received, (blocks, length, _) = tally.blend, tally.received, tally.blend.shape
    share, counted = fill(tally.weights[head]) / total, load(tally.is_residue, block) / total
    for key in range(length):
        lanes, in_block, in_head = load(weights, key), block * length + key, head * length + key
        store(blend, in_block, load(blend, in_block) + lanes * share)
        store(received, in_head, load(received, in_head) + lanes * counted)
    to_ends = (load(weights, 0) + load(weights, length - 1)) / total
    store(tally.given, head * blocks + block, fill(1) - to_ends)


@kernel
def _pair_weights(weights: Floats, count: int, total: Lanes) -> Lanes:
    """Round them as finely as their `total` allows, two rows to one. Returns the new total."""
    scale = fill(1) / max(total / fill(_ALL_WEIGHTS), fill(1 / _LARGEST_WEIGHT))
    if count % 2:
        store(weights, count, fill(0))
    for row in range(0, count, 2):
        pairs = pair_up(load(weights, row) * scale, load(weights, row + 1) * scale)
        store(weights, row // 2, pairs)
    return total * scale
