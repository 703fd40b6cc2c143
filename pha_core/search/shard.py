"""Some encoded sequences end to end, in memory or as a part of an index file."""

import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from pha_core.embedding.search_head import FEATURE_COUNT, SKETCH_SIZE
from pha_core.pairs.encoding import Encoded
from pha_core.runtime.arrays import Ints, offsets_of
from pha_core.types.sequences import Record

# A checksum of all that follows it, the size of the rest, and four counts.
_HEADING = struct.Struct("<IQ4Q20x")
_ALIGNMENT = 64


@dataclass(frozen=True, eq=False, repr=False)
class Shard:
    """Sequence `i` owns `offsets[i]:offsets[i + 1]` of the letters, traits and features, and
    likewise of the sketches and of the names, which are its id, a space and its header."""

    offsets: Ints
    sketch_offsets: Ints
    name_offsets: Ints
    features: Ints
    sketches: Ints
    traits: Ints
    letters: Ints
    names: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @classmethod
    def of(cls, records: Sequence[Record], encodings: Sequence[Encoded]) -> "Shard":
        names = [np.frombuffer(f"{r.id} {r.header}".encode(), np.uint8) for r in records]
        parts = ("features", "sketches", "traits", "letters")
        rows = [[getattr(each, part) for each in encodings] for part in parts]
        offsets = (offsets_of([*map(len, each)]) for each in (rows[0], rows[1], names))
        return cls(*offsets, *map(np.concatenate, [*rows, names]))

    def record(self, row: int) -> Record:
        name = self.names[self.name_offsets[row] : self.name_offsets[row + 1]].tobytes().decode()
        residues = self.letters[self.offsets[row] : self.offsets[row + 1]].tobytes().decode()
        return Record(*name.split(" ", 1), residues)  # type: ignore[call-arg]

    def encoded(self, row: int) -> Encoded:
        span = slice(*self.offsets[row : row + 2])
        sketches = self.sketches[slice(*self.sketch_offsets[row : row + 2])]
        residues = self.letters[span].tobytes().decode()
        return Encoded(residues, self.features[span], self.traits[span], sketches)

    def to_bytes(self) -> bytes:
        body = b"".join(getattr(self, each.name).tobytes() for each in fields(self))
        body += bytes(-len(body) % _ALIGNMENT)
        counts = len(self), len(self.letters), len(self.sketches), len(self.names)
        checked = _HEADING.pack(0, len(body), *counts)[4:] + body
        return zlib.crc32(checked).to_bytes(4, "little") + checked

    @classmethod
    def at_start_of(cls, data: Ints) -> tuple["Shard", int] | None:
        """A view of the bytes, and how many it takes. None if they are cut short or damaged."""
        if len(data) < _HEADING.size:
            return None
        checksum, size, count, residues, windows, text = _HEADING.unpack_from(data.data)
        size += _HEADING.size
        if size > len(data) or zlib.crc32(data[4:size].data) != checksum:
            return None
        layout: list[tuple[tuple[int, ...], str]] = [
            *[((count + 1,), "<i8")] * 3,
            ((residues, FEATURE_COUNT), "i1"),
            ((windows, SKETCH_SIZE), "i1"),
            ((residues, 3), "i1"),
            ((residues,), "u1"),
            ((text,), "u1"),
        ]
        arrays, start = [], _HEADING.size
        for shape, kind in layout:
            arrays.append(np.ndarray(shape, kind, data.data, start))
            start += arrays[-1].nbytes
        return cls(*arrays), size
