"""The index file: a heading, then shards that are only ever appended.

The heading says how many bytes are finished. Shards past that point belong to a build that is
running or was killed, and a search does not see them.
"""

import json
import mmap
import struct
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from pha_core.errors import InputError
from pha_core.pairs.encoding import Encoder
from pha_core.progress import report
from pha_core.runtime.arrays import Ints
from pha_core.search.library import Library
from pha_core.search.shard import Shard
from pha_core.wording import counted, shorten

FORMAT_VERSION = 1
_MAGIC = b"\x89PHX\r\n\x1a\n"
# The magic, the version, a checksum of what follows it, the finished size, and the JSON's size.
_HEADING = struct.Struct("<8sIIQQ")
_AGAIN = "Build it again with pha index --replace."


@dataclass(frozen=True)
class Maker:
    """What made an index: the model as it was named, a mark of its weights, and the head."""

    model: str
    weights: str
    head: str

    @classmethod
    def of(cls, model: str, encoder: Encoder) -> "Maker":
        return cls(model, encoder.embedder.checkpoint.fingerprint, encoder.head.name)

    def heading(self, finished: int) -> bytes:
        text = json.dumps(asdict(self)).encode()
        text += b" " * (-(_HEADING.size + len(text)) % 64)
        checksum = zlib.crc32(struct.pack("<QQ", finished, len(text)) + text)
        return _HEADING.pack(_MAGIC, FORMAT_VERSION, checksum, finished, len(text)) + text

    def check(self, other: "Maker", path: Path) -> None:
        """Refuse to mix encodings. `self` made the index at `path`."""
        if self.weights != other.weights:
            named = shorten(other.model, 200)
            wanted = "other weights" if self.model == other.model else f"model {named}"
            raise InputError(
                f"Index {path} was built with model {shorten(self.model, 200)}, and cannot be "
                f"used with {wanted}. Use its own model, or build another index."
            )
        if self.head != other.head:
            raise InputError(f"Index {path} was built by another version of PHA. {_AGAIN}")


@dataclass(frozen=True, eq=False, repr=False)
class Index:
    """An open index. Its sequences stay on disk, and are paged in as a search needs them."""

    path: Path
    maker: Maker
    library: Library
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.library)

    def __repr__(self) -> str:
        return f"<Index {self.path.name}: {counted(len(self), 'sequence')}, model {self.model}>"

    @property
    def model(self) -> str:
        return self.maker.model

    @property
    def residue_count(self) -> int:
        return self.library.residue_count


@dataclass(frozen=True, eq=False)
class IndexFile:
    """Any index, finished or not. `finished` is 0 until a first build has ended."""

    path: Path
    maker: Maker
    data: Ints
    start: int
    finished: int

    @classmethod
    def read(cls, path: Path) -> "IndexFile":
        try:
            with path.open("rb") as file:
                if file.read(len(_MAGIC)) != _MAGIC:
                    raise InputError(f"{path} is not a PHA index, or its start is damaged.")
                data = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        if len(data) < _HEADING.size:
            raise _damaged(path)
        _, version, checksum, finished, size = _HEADING.unpack_from(data.data)
        if version != FORMAT_VERSION:
            raise InputError(
                f"Index {path} has format version {version}, and this PHA reads version "
                f"{FORMAT_VERSION}. Upgrade PHA. Or: {_AGAIN}"
            )
        start = _HEADING.size + size
        if zlib.crc32(data[16:start].data) != checksum or finished > len(data):
            raise _damaged(path)
        try:
            maker = Maker(**json.loads(data[_HEADING.size : start].tobytes()))
        except (ValueError, TypeError) as error:
            raise _damaged(path) from error
        return cls(path, maker, data, start, finished)

    def finished_shards(self) -> tuple[Shard, ...]:
        found = list(self._shards(self.start, self.finished))
        if self.finished and (not found or found[-1][1] != self.finished):
            raise _damaged(self.path)
        return tuple(shard for shard, _ in found)

    def unfinished_shards(self) -> Iterator[tuple[Shard, int]]:
        """The whole ones, each with the place where it ends."""
        return self._shards(self.finished or self.start, len(self.data))

    def _shards(self, start: int, stop: int) -> Iterator[tuple[Shard, int]]:
        while found := Shard.at_start_of(self.data[start:stop]):
            start += found[1]
            report("Checking the index", start, stop)
            yield found[0], start


def _damaged(path: Path) -> InputError:
    return InputError(f"Index {path} is damaged or cut short. {_AGAIN}")


def is_index(path: Path) -> bool:
    """By its name or its first bytes. A pipe is not read."""
    if path.suffix == ".phx" or not path.is_file():
        return path.suffix == ".phx"
    try:
        with path.open("rb") as file:
            return file.read(len(_MAGIC)) == _MAGIC
    except OSError:
        return False


def open_index(path: str | PathLike[str]) -> Index:
    """Check every byte of an index once, for any number of searches.

    >>> from pha_core import build_index, open_example
    >>> _ = build_index(open_example("globins").sequences[:3], "three.phx", model="8M")
    >>> open_index("three.phx")
    <Index three.phx: 3 sequences, model 8M>
    """
    file = IndexFile.read(Path(path).expanduser())
    if not file.finished:
        raise InputError(
            f"Index {file.path} is unfinished. Run the same pha index command again to resume it."
        )
    return Index(file.path, file.maker, Library(file.finished_shards()))
