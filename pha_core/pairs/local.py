"""Smith-Waterman on vectors: the best score against many chains at once, and one pair's path.

Two residues score `unit * (features . features) + level + level`. A gap costs the `opening` of
both residues before it, and `extension` for each further residue that it skips.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pha_core.runtime.arrays import Bools, Floats, Ints, offsets_of
from pha_core.runtime.compute import kernel
from pha_core.runtime.fallback import falls_back_to
from pha_core.runtime.local_scan import scan
from pha_core.runtime.small_products import small_products

_CELLS_AT_ONCE = 2_000_000
_FORBIDDEN = -100
_PAIRED, _DOWN, _ACROSS, _BEST = range(4)


class Track(NamedTuple):
    """A row for each residue: `features` are int8, and the others float32."""

    features: Ints
    level: Floats
    opening: Floats

    def cut(self, start: int, stop: int) -> "Track":
        return Track(self.features[start:stop], self.level[start:stop], self.opening[start:stop])


class Rules(NamedTuple):
    unit: float
    extension: float


class Chains(NamedTuple):
    """Stretches of one track."""

    track: Track
    starts: Ints
    lengths: Ints

    @classmethod
    def end_to_end(cls, track: Track, lengths: Sequence[int] | Ints) -> "Chains":
        return cls(track, offsets_of(lengths)[:-1], np.asarray(lengths, np.int64))

    def only(self, rows: Ints | Bools | slice) -> "Chains":
        return Chains(self.track, self.starts[rows], self.lengths[rows])


def pair_scores(query: Track, target: Track, rules: Rules) -> Floats:
    """What each residue of the query scores with each residue of the target."""
    products = small_products(query.features, target.features).astype(np.float32)
    return products * np.float32(rules.unit) + query.level[:, None] + target.level


def _one_by_one(query: Track, targets: Chains, rules: Rules) -> Floats:
    tracks = map(targets.track.cut, targets.starts, targets.starts + targets.lengths)
    return np.array([best_path(query, each, rules)[0] for each in tracks], np.float32)


@falls_back_to(_one_by_one)
def best_scores(query: Track, targets: Chains, rules: Rules) -> Floats:
    """The score of the best local alignment with each chain."""
    return scan(query, targets, rules)


def best_path(
    query: Track, target: Track, rules: Rules, least_shift: int | None = None
) -> tuple[float, Ints]:
    """The best local alignment: its score, and the (query, target) positions that it pairs.

    Only a block of rows is held at once. Earlier ones are worked out again on the way back.
    With `least_shift`, each partner lies at least that much further on: a chain's repeats.
    """
    blocks, extension = list(_blocks(query, len(target.level))), np.float32(rules.extension)
    edges = [np.zeros((4, len(target.level) + 1), np.float32)]

    def table_of(number: int) -> tuple[Floats, float, int, int]:
        rows = blocks[number]
        products = small_products(rows.features, target.features)
        if least_shift is not None:
            first = least_shift + number * len(blocks[0].level)
            products[np.tri(len(products), len(target.level), first - 1, bool)] = (
                _FORBIDDEN / rules.unit
            )
        unit = np.float32(rules.unit)
        return _fill(products, *rows[1:], *target[1:], unit, extension, edges[number])

    score, last, row, column = 0.0, 0, 0, 0
    for number in range(len(blocks)):
        table, *top = table_of(number)
        edges.append(table[-1].copy())
        if top[0] > score:
            score, last, row, column = top[0], number, int(top[1]), int(top[2])
    height, state, parts = len(blocks[0].level), _PAIRED, [np.empty((0, 2), np.int64)]
    for number in range(last, -1, -1):
        if not column:
            break
        if number != len(blocks) - 1:
            table = table_of(number)[0]
        pairs, column, state = _trace(table, row, column, state, extension)
        parts.append(pairs + np.array([number * height, 0]))
        row = height
    return float(score), np.concatenate(parts)[::-1]


def _blocks(query: Track, width: int) -> Iterator[Track]:
    height = max(_CELLS_AT_ONCE // width, 64)
    return (query.cut(start, start + height) for start in range(0, len(query.level), height))


@kernel
def _fill(
    products: Ints,
    query_level: Floats,
    query_opening: Floats,
    level: Floats,
    opening: Floats,
    unit: np.float32,
    extension: np.float32,
    edge: Floats,
) -> tuple[Floats, float, int, int]:
    """The table under the row `edge`, its top score, and where that is, counting from 1.

    `_DOWN` and `_ACROSS` hold what a gap is worth in the next row and the next column.
    """
    height, width = products.shape
    table, zero = np.empty((height + 1, 4, width + 1), np.float32), np.float32(0)
    table[0], table[:, :, 0] = edge, 0
    top, top_row = zero, 0
    for i in range(height):
        diagonal, above, dots = table[i, _BEST], table[i, _DOWN, 1:], products[i]
        paired, down = table[i + 1, _PAIRED, 1:], table[i + 1, _DOWN, 1:]
        across, best = table[i + 1, _ACROSS, 1:], table[i + 1, _BEST, 1:]
        own_level, own_opening = query_level[i], query_opening[i]
        for j in range(width):
            paired[j] = diagonal[j] + (np.float32(dots[j]) * unit + own_level + level[j])
        for j in range(width):
            across[j] = paired[j] - (own_opening + opening[j])
        for j in range(width):
            down[j] = max(above[j] - extension, across[j])
        gap = peak = zero
        for j in range(width):
            best[j], peak = max(max(paired[j], zero), max(above[j], gap)), max(peak, paired[j])
            across[j] = gap = max(gap - extension, across[j])
        if peak > top:
            top, top_row = peak, i + 1
    return table, float(top), top_row, table[top_row, _PAIRED].argmax() if top_row else 0


@kernel
def _trace(
    table: Floats, i: int, j: int, state: int, extension: np.float32
) -> tuple[Ints, int, int]:
    """Pairs from the last backwards, then the column and state in which the path leaves the top
    of the table. The column is 0 if it began here."""
    pairs, count = np.empty((len(table), 2), np.int64), 0
    while i and j:
        here = table[i, state, j]
        if state == _PAIRED:
            pairs[count, 0], pairs[count, 1] = i - 1, j - 1
            count, i, j, state = count + 1, i - 1, j - 1, _BEST
        elif state == _BEST:
            if here <= 0:
                j = 0
            elif here == table[i, _PAIRED, j]:
                state = _PAIRED
            elif here == table[i - 1, _DOWN, j]:
                i, state = i - 1, _DOWN
            else:
                j, state = j - 1, _ACROSS
        elif state == _DOWN and here == table[i - 1, _DOWN, j] - extension:
            i -= 1
        elif state == _ACROSS and here == table[i, _ACROSS, j - 1] - extension:
            j -= 1
        else:
            state = _PAIRED
    return pairs[:count], j, state
