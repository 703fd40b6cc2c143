"""The cheapest order-preserving matching of two chains, for many pairs at once.

It is an edit distance: each element is either matched or skipped at its own price. `LANES` chains
lie interleaved, so that the processor works on all of them with each instruction.
"""

from dataclasses import dataclass

import numpy as np

from pha_core.runtime.arrays import Bools, Floats, Ints, offsets_of
from pha_core.runtime.compute import vector_kernel

LANES = 16
_CHUNK_CELLS = 400_000  # products made at a time, few enough to stay in the processor's cache
_MOST_PADDING = 20_000  # elements; past it, a few long chains are quicker one by one
_NO_PRODUCTS = np.empty((0, 0), np.int32)
MISMATCH = 0.0


@dataclass(frozen=True, eq=False)
class Chains:
    """Concatenated chains; chain `i` owns `offsets[i]:offsets[i + 1]`.

    Skipping an element costs its entry in `skips`, and each unbroken run of matches costs
    `opening`. Matching values `a` and `b` costs `|a - b| ** order`, or 1 for any difference when
    `order` is `MISMATCH`. With vectors of bytes `u` and `v` as `labels`, it costs both skips less
    `2 a b (u . v)`, which is `|a u - b v| ** 2` when each skip is its vector's squared length.
    """

    offsets: Ints
    values: Floats
    skips: Floats
    order: float = 1.0
    labels: Ints | None = None
    opening: float = 0.0

    def matching_costs(self, rows: Ints, columns: Ints) -> Floats:
        """Rows by columns, for at most `LANES` columns."""
        lengths = self.offsets[columns + 1] - self.offsets[columns]
        if LANES * lengths.max() - _MOST_PADDING > 4 * lengths.sum():
            return np.hstack([self._costs(rows, column, 1) for column in columns[:, None]])
        return self._costs(rows, columns, LANES)

    def _costs(self, rows: Ints, columns: Ints, lanes: int) -> Floats:
        values, skips = (self._interleave(a, columns, lanes) for a in (self.values, self.skips))
        start = np.concatenate([np.zeros((1, lanes), skips.dtype), skips.cumsum(axis=0)]).ravel()
        elements, places, owners = self._elements(rows)
        chunk = max(32, _CHUNK_CELLS // max(values.size, 1))
        if self.labels is not None:
            theirs = self._interleave(self.labels, columns, lanes).reshape(values.size, -1)
        state, costs = (start.copy(), start.copy()), np.tile(start[-lanes:], (len(rows), 1))
        for first in range(0, len(elements), chunk):
            part = slice(first, first + chunk)
            own = elements[part]
            products = _NO_PRODUCTS if self.labels is None else _products(self.labels[own], theirs)
            _advance(
                (self.values[own], self.skips[own], products, places[part] == 0),
                (values.ravel(), skips.ravel(), start),
                (self.order, values.dtype.type(self.opening)),
                state,
                owners[part],
                costs,
                (0,) * lanes,
            )
        return costs[:, : len(columns)].astype(np.float64)

    def _elements(self, chains: Ints) -> tuple[Ints, Ints, Ints]:
        """The elements of these chains, the place of each in its chain, and which chain that is."""
        lengths = self.offsets[chains + 1] - self.offsets[chains]
        owners = np.repeat(np.arange(len(chains)), lengths)
        places = np.arange(len(owners)) - offsets_of(lengths)[owners]
        return self.offsets[chains][owners] + places, places, owners

    def _interleave(self, source: np.ndarray, chains: Ints, lanes: int) -> np.ndarray:
        """Short chains are padded with zeros, which are free to skip and never worth matching."""
        elements, places, owners = self._elements(chains)
        target = np.zeros((places.max(initial=-1) + 1, lanes, *source.shape[1:]), source.dtype)
        target[places, owners] = source[elements]
        return target


def _products(own: Ints, theirs: Ints) -> Ints:
    from pha_core.runtime.matrix_products import byte_products

    return byte_products(own, theirs)


@vector_kernel
def _advance(
    rows: tuple[Floats, Floats, Ints, Bools],
    columns: tuple[Floats, Floats, Floats],
    prices: tuple[float, np.floating],
    last_row: tuple[Floats, Floats],
    owners: Ints,
    costs: Floats,
    each_lane: tuple[int, ...],
) -> None:
    """Take the table through more rows, noting each chain's cost.

    `state` is the least cost of reaching each cell, and `ready` that of reaching it in a run.
    """
    lanes = len(each_lane)  # a constant to the compiler, which a plain number would not be
    (order, opening), (state, ready) = prices, last_row
    if not opening:
        ready = state
    own_values, own_skips, products, opens = rows
    values, skips, start = columns
    entry = np.empty_like(values)
    for row in range(len(own_values)):
        if opens[row]:
            for cell in range(len(state)):
                state[cell], ready[cell] = start[cell], start[cell] + opening
        own, skip = own_values[row], own_skips[row]
        if len(products):
            for cell in range(len(values)):
                shared = (own + own) * values[cell] * np.float32(products[row, cell])
                entry[cell] = ready[cell] + (skip + skips[cell] - shared)
        elif order == 1:
            for cell in range(len(values)):
                entry[cell] = ready[cell] + abs(own - values[cell])
        elif order == 2:
            for cell in range(len(values)):
                entry[cell] = ready[cell] + (own - values[cell]) ** 2
        elif order == MISMATCH:
            for cell in range(len(values)):
                entry[cell] = ready[cell] + np.float32(own != values[cell])
        else:
            for cell in range(len(values)):
                entry[cell] = ready[cell] + abs(own - values[cell]) ** order
        for lane in range(lanes):
            state[lane] += skip
        for cell in range(len(values)):
            above = min(entry[cell], state[cell + lanes] + skip)
            state[cell + lanes] = min(above, state[cell] + skips[cell])
        if opening:
            for lane in range(lanes):
                ready[lane] += skip
            for cell in range(len(values)):
                ready[cell + lanes] = min(entry[cell], state[cell + lanes] + opening)
        for lane in range(lanes):
            costs[owners[row], lane] = state[len(values) + lane]
