"""Shards read as one database: choosing a query's candidates, and fetching them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pha_core.pairs.encoding import Encoded, track_of
from pha_core.pairs.letters import Words
from pha_core.pairs.local import Chains
from pha_core.runtime.arrays import Ints, offsets_of
from pha_core.runtime.compute import kernel
from pha_core.runtime.matrix_products import byte_products
from pha_core.search.shard import Shard
from pha_core.types.sequences import Record


@dataclass(frozen=True, eq=False, repr=False)
class Library:
    """Rows count through all shards."""

    shards: tuple[Shard, ...]

    def __len__(self) -> int:
        return int(self._first_rows[-1])

    def __iter__(self) -> Iterator[Record]:
        return (shard.record(row) for shard in self.shards for row in range(len(shard)))

    @cached_property
    def residue_count(self) -> int:
        return sum(len(shard.letters) for shard in self.shards)

    @cached_property
    def lengths(self) -> Ints:
        return np.concatenate([shard.lengths for shard in self.shards])

    def record(self, row: int) -> Record:
        shard, own = self._locate([row])[0]
        return shard.record(own)

    def encoded(self, row: int) -> Encoded:
        shard, own = self._locate([row])[0]
        return shard.encoded(own)

    def chains(self, rows: Ints) -> Chains:
        spans = [(s, slice(s.offsets[own], s.offsets[own + 1])) for s, own in self._locate(rows)]
        features = np.concatenate([shard.features[span] for shard, span in spans])
        traits = np.concatenate([shard.traits[span] for shard, span in spans])
        return Chains.end_to_end(track_of(features, traits), self.lengths[rows])

    def likeness(self, sketches: Ints) -> tuple[Ints, Ints]:
        """For each sequence, the best product of one of its sketches with one of these, and the
        number of that sketch in its shard."""
        found = [
            _best_windows(byte_products(sketches, shard.sketches), shard.sketch_offsets)
            for shard in self.shards
        ]
        best, windows = zip(*found, strict=True)
        return np.concatenate(best), np.concatenate(windows)

    def sketches(self, rows: Ints, windows: Ints) -> Ints:
        places = zip(self._locate(rows), windows.tolist(), strict=True)
        return np.array([shard.sketches[window] for (shard, _), window in places])

    def seeded(self, words: Words) -> Ints:
        """The rows that share a good stretch of letters with the query."""
        shards = zip(self.shards, self._first_rows, strict=False)
        return np.concatenate([words.seeded(s.letters, s.offsets) + first for s, first in shards])

    @cached_property
    def _first_rows(self) -> Ints:
        return offsets_of([len(shard) for shard in self.shards])

    def _locate(self, rows: Sequence[int] | Ints) -> list[tuple[Shard, int]]:
        numbers = self._first_rows.searchsorted(rows, "right") - 1
        own = (rows - self._first_rows[numbers]).tolist()
        return [
            (self.shards[number], row) for number, row in zip(numbers.tolist(), own, strict=True)
        ]


@kernel
def _best_windows(products: Ints, offsets: Ints) -> tuple[Ints, Ints]:
    top = products[0].copy()
    for i in range(1, len(products)):
        row = products[i]
        for j in range(len(top)):
            top[j] = max(top[j], row[j])
    windows = np.empty(len(offsets) - 1, np.int64)
    for row_number in range(len(windows)):
        start, stop = offsets[row_number], offsets[row_number + 1]
        windows[row_number] = start + top[start:stop].argmax()
    return top[windows], windows
