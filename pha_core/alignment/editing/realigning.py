"""Realigning a block: its rows are laid, one by one, against their nearest relatives there."""

import numpy as np

from pha_core.alignment.editing.evidence import Evidence
from pha_core.alignment.editing.moves import Move
from pha_core.errors import InputError, LimitError
from pha_core.limits import MAX_ALL_PAIRS
from pha_core.pairs.chaining import heaviest_chain
from pha_core.progress import report
from pha_core.runtime.arrays import Bools, Floats, Ints, spread_over
from pha_core.runtime.compute import thread_map
from pha_core.types.alignment import Alignment

Pairs = tuple[Ints, Ints, Floats]  # positions in two stretches, and the chance that they pair
MOST_ROWS = MAX_ALL_PAIRS
PARTNERS = 10
_WEAKEST_PAIR = 0.01
_COHESION = 0.15


def check_block(alignment: Alignment, rows: Ints, block: range) -> None:
    if len(rows) > MOST_ROWS:
        raise LimitError(f"At most {MOST_ROWS:,} rows can be realigned at once. Select fewer.")
    holds = alignment.filled[:, block.start : block.stop].sum(axis=1) > 0
    if not holds[rows].any():
        raise InputError("There are only gaps here. Select residues to realign them.")
    if holds.sum() < 2:
        raise InputError("No other row has a residue in these columns. Select more columns.")


def realign(alignment: Alignment, rows: Ints, block: range, evidence: Evidence) -> Move:
    """Residues outside the block keep their pairing. The block gains the columns that it needs
    and loses those that end up empty."""
    check_block(alignment, rows, block)
    return _lay_rows(alignment, rows, block, evidence, keeps_empty=False)


def add_rows(alignment: Alignment, rows: Ints, evidence: Evidence, apart: bool) -> Move:
    """Give columns to rows that have none: among the others or, if `apart`, after them all."""
    block = range(alignment.width * apart, alignment.width)
    return _lay_rows(alignment, rows, block, evidence, keeps_empty=True)


def _lay_rows(
    alignment: Alignment, rows: Ints, block: range, evidence: Evidence, keeps_empty: bool
) -> Move:
    table = _Block(alignment, block)
    moving = np.intersect1d(rows, np.flatnonzero(np.diff(table.stretches, axis=1)))
    turns = _plan(moving, table.holds_placed, evidence)

    def pair_up(ends: tuple[int, int]) -> Pairs:
        own, theirs = (slice(*table.stretches[each].tolist()) for each in ends)
        chances = evidence.pairing(ends[0], own, ends[1], theirs)
        first, second = np.nonzero(chances >= _WEAKEST_PAIR)
        return first.astype(np.int32), second.astype(np.int32), chances[first, second]

    wanted = sorted({(min(row, k), max(row, k)) for row, partners in turns for k in partners})
    found = dict(zip(wanted, thread_map(pair_up, wanted, "Pairing residues"), strict=True))
    for (one, other), (first, second, chances) in list(found.items()):
        found[other, one] = second, first, chances
    for done, (row, partners) in enumerate(turns):
        report("Realigning the block", done, len(turns))
        table.lay(row, {partner: found[row, partner] for partner in partners})
    return table.as_move(moving, keeps_empty)


def _plan(moving: Ints, has_place: Bools, evidence: Evidence) -> list[tuple[int, list[int]]]:
    """Each row with the rows that it is laid against. The most like any laid row goes next, and
    all get a second turn, because the first met few of their relatives."""
    fixed = np.setdiff1d(np.flatnonzero(has_place), moving)
    pool = np.concatenate([moving, spread_over(fixed, MOST_ROWS)])
    likeness = evidence.likeness(moving, pool)
    np.fill_diagonal(likeness, -np.inf)
    laid, turns = np.arange(len(pool)) >= len(moving), list[tuple[int, list[int]]]()

    def take_turn(place: int) -> None:
        nearest = np.argsort(np.where(laid, -likeness[place], np.inf), kind="stable")[:PARTNERS]
        turns.append((int(pool[place]), pool[nearest[laid[nearest] & (nearest != place)]].tolist()))
        laid[place] = True

    if not len(fixed):  # the row that is most like the others stays, and they are laid against it
        seed = int(np.where(has_place[moving], np.maximum(likeness, 0).sum(axis=1), -1).argmax())
        if not has_place[moving[seed]]:
            take_turn(seed)
        laid[seed] = True
    closest = likeness[:, laid].max(axis=1)
    while len(waiting := np.flatnonzero(~laid)):
        take_turn(place := int(waiting[closest[waiting].argmax()]))
        closest = np.maximum(closest, likeness[:, place])
    for place in range(len(moving) * (len(moving) > 1)):
        take_turn(place)
    return turns


def _stretches(alignment: Alignment, block: range) -> Ints:
    """For each row, the start and stop of the positions that lie in no column outside the block."""
    index, lengths = alignment.index, alignment.sequences.lengths[:, None]
    after = np.where(index[:, block.stop :] < 0, lengths, index[:, block.stop :])
    starts = index[:, : block.start].max(axis=1, initial=-1) + 1
    return np.stack([starts, np.hstack([after, lengths]).min(axis=1)], axis=1)


class _Block:
    """The residues of a block's columns, while its rows are being laid."""

    def __init__(self, alignment: Alignment, block: range) -> None:
        self._alignment, self._block = alignment, block
        self.stretches = _stretches(alignment, block)
        self.holds_placed = alignment.filled[:, block.start : block.stop].sum(axis=1) > 0
        old = alignment.residue_columns
        self._inside = (old >= block.start) & (old < block.stop)
        # Residues hold columns by name, so that opening one renumbers no residue.
        self._names = np.where(self._inside, old - block.start, -1)
        self._order = np.arange(len(block))

    def lay(self, row: int, partners: dict[int, Pairs]) -> None:
        own, width = self._residues(row), len(self._order)
        places = np.append(self._order.argsort(), -1)
        chain = np.full(own.stop - own.start, -1)
        hits = []
        for partner, (first, second, weights) in partners.items():
            columns = places[self._names[self._residues(partner)][second]]
            hits.append([each[columns >= 0] for each in (first, columns, weights)])
        if hits:
            first, columns, weights = map(np.concatenate, zip(*hits, strict=True))
            chain = heaviest_chain(first, columns, weights, len(chain), width, _COHESION)
        # What was in no column stays so unless it is paired, in a row that has a place at all.
        taken = (chain >= 0) | self._inside[own] | (not self._alignment.filled[row].any())
        self._names[own] = -1
        self._names[own.start + np.flatnonzero(taken)] = self._spaced(chain[taken])

    def as_move(self, moving: Ints, keeps_empty: bool) -> Move:
        old, block, placed = self._alignment.residue_columns, self._block, self._names >= 0
        columns = self._order.argsort()[self._names[placed]]
        used = np.arange(len(self._order)) if keeps_empty else np.unique(columns)
        new = old + (len(used) - len(block)) * (old >= block.stop)
        new[placed] = block.start + np.searchsorted(used, columns)
        # A column is still itself if the rows that stayed are in it, or else most of its residues.
        lengths, both = self._alignment.sequences.lengths, placed & self._inside
        say = np.repeat(np.where(np.isin(np.arange(len(lengths)), moving), 1, len(old)), lengths)
        ends = new[both] - block.start, old[both].astype(np.int64) - block.start
        kept = heaviest_chain(*ends, say[both].astype(np.float32), len(used), len(block), 0.0)
        around = np.arange(self._alignment.width)
        inner = np.where(kept < 0, -1, kept + block.start)
        return Move(new, np.concatenate([around[: block.start], inner, around[block.stop :]]))

    def _residues(self, row: int) -> slice:
        return slice(*(self._alignment.sequences.offsets[row] + self.stretches[row]).tolist())

    def _spaced(self, chain: Ints) -> Ints:
        """The names of a row's columns. Unpaired residues follow the paired one before them, or
        lead up to the first, and columns are opened where they do not fit."""
        paired = np.flatnonzero(chain >= 0)
        bounds = np.concatenate([[-1], chain[paired], [len(self._order)]])
        sizes = np.diff(paired, prepend=-1, append=len(chain))
        lacking = np.maximum(sizes - np.diff(bounds), 0)
        fresh = len(self._order) + np.arange(lacking.sum())
        before = np.concatenate([[0], bounds[2:]]) if len(paired) else bounds[1:]
        self._order = np.insert(self._order, np.repeat(before, lacking), fresh)
        lags = chain[paired] + lacking.cumsum()[:-1] - paired
        lags = np.concatenate([lags[:1] if len(paired) else [0], lags])
        return self._order[np.arange(len(chain)) + lags[(chain >= 0).cumsum()]]
