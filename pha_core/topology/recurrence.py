"""The cheapest order-preserving matching of two chains, for many pairs at once.

It is an edit distance: each element is either matched or skipped at its own price. `LANES` chains
lie interleaved, so that the processor works on all of them with each instruction.
"""

from dataclasses import dataclass

import numpy as np

from pha_core.arrays import Bools, Floats, Ints, offsets_of
from pha_core.compute import vector_kernel
from pha_core.topology.cosines import multiplier

LANES = 16
_CHUNK_CELLS = 400_000  # cosines made at a time, few enough to stay in the processor's cache
_NO_COSINES = np.empty((0, 0), np.float32)
MISMATCH = 0.0


@dataclass(frozen=True, eq=False)
class Chains:
    """Concatenated chains; chain `i` owns `offsets[i]:offsets[i + 1]`.

    Skipping an element costs its entry in `skips`, and each unbroken run of matches costs
    `opening`. Matching values `a` and `b` costs `|a - b| ** order`, or 1 for any difference when
    `order` is `MISMATCH`. With unit vectors `u` and `v` as `labels`, it costs `|a u - b v| ** 2`.
    """

    offsets: Ints
    values: Floats
    skips: Floats
    order: float = 1.0
    labels: Floats | None = None
    opening: float = 0.0

    def matching_costs(self, rows: Ints, columns: Ints) -> Floats:
        """Rows by columns, for at most `LANES` columns."""
        values, skips = (self._interleave(each, columns) for each in (self.values, self.skips))
        start = np.concatenate([np.zeros((1, LANES), skips.dtype), skips.cumsum(axis=0)]).ravel()
        elements, places, owners = self._elements(rows)
        chunk = max(32, _CHUNK_CELLS // max(values.size, 1))
        if self.labels is not None:
            theirs = self._interleave(self.labels, columns).reshape(values.size, -1)
            multiply = multiplier(theirs, chunk, len(elements))
        state, costs = (start.copy(), start.copy()), np.tile(start[-LANES:], (len(rows), 1))
        for first in range(0, len(elements), chunk):
            part = slice(first, first + chunk)
            own = elements[part]
            cosines = _NO_COSINES if self.labels is None else multiply(self.labels[own])
            _advance(
                (self.values[own], self.skips[own], cosines, places[part] == 0),
                (values.ravel(), skips.ravel(), start),
                (self.order, values.dtype.type(self.opening)),
                state,
                owners[part],
                costs,
            )
        return costs[:, : len(columns)].astype(np.float64)

    def _elements(self, chains: Ints) -> tuple[Ints, Ints, Ints]:
        """The elements of these chains, the place of each in its chain, and which chain that is."""
        lengths = self.offsets[chains + 1] - self.offsets[chains]
        owners = np.repeat(np.arange(len(chains)), lengths)
        places = np.arange(len(owners)) - offsets_of(lengths)[owners]
        return self.offsets[chains][owners] + places, places, owners

    def _interleave(self, source: Floats, chains: Ints) -> Floats:
        """Short chains are padded with zeros, which are free to skip and never worth matching."""
        elements, places, lanes = self._elements(chains)
        target = np.zeros((places.max(initial=-1) + 1, LANES, *source.shape[1:]), source.dtype)
        target[places, lanes] = source[elements]
        return target


@vector_kernel
def _advance(
    rows: tuple[Floats, Floats, Floats, Bools],
    columns: tuple[Floats, Floats, Floats],
    prices: tuple[float, np.floating],
    last_row: tuple[Floats, Floats],
    owners: Ints,
    costs: Floats,
) -> None:
    """Take the table through more rows, noting each chain's cost.

    `state` is the least cost of reaching each cell, and `ready` that of reaching it in a run.
    """
    (order, opening), (state, ready) = prices, last_row
    if not opening:
        ready = state
    own_values, own_skips, cosines, opens = rows
    values, skips, start = columns
    entry = np.empty_like(values)
    for row in range(len(own_values)):
        if opens[row]:
            for cell in range(len(state)):
                state[cell], ready[cell] = start[cell], start[cell] + opening
        own, skip = own_values[row], own_skips[row]
        if len(cosines):
            for cell in range(len(values)):
                shared = (own + own) * cosines[row, cell]
                entry[cell] = ready[cell] + (own * own + (values[cell] - shared) * values[cell])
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
        for lane in range(LANES):
            state[lane] += skip
        for cell in range(len(values)):
            above = min(entry[cell], state[cell + LANES] + skip)
            state[cell + LANES] = min(above, state[cell] + skips[cell])
        if opening:
            for lane in range(LANES):
                ready[lane] += skip
            for cell in range(len(values)):
                ready[cell + LANES] = min(entry[cell], state[cell + LANES] + opening)
        for lane in range(LANES):
            costs[owners[row], lane] = state[len(values) + lane]
