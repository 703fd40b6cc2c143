"""The zip container. Members are read into memory by name, and never unpacked or unpickled."""

import hashlib
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pha_core import limits
from pha_core.errors import LimitError
from pha_core.runtime.arrays import read_only

SUFFIX = ".pha"
MANIFEST = "project.json"
IN_REPORT = "project.pha"
_MOST_UNPACKED = 10**9
# Parsing spends some sixty bytes on each list and value, however well they were compressed.
_MOST_LISTS, _MOST_VALUES, _LONGEST_MANIFEST = 10**6, 10**7, 2 * limits.MAX_BYTES
_BLOCK = 2**22


def is_project(data: bytes) -> bool:
    """By its members' names, so that a file cut short is still called a damaged project."""
    return data.startswith(b"PK\x03\x04") and (
        MANIFEST.encode() in data or f"/{IN_REPORT}".encode() in data
    )


def zip_of(files: Mapping[str, bytes]) -> bytes:
    """Without dates, so that the same content gives the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=3)
    return buffer.getvalue()


def _check_sizes(packed: int, unpacked: int) -> None:
    if packed > limits.MAX_BYTES or unpacked > _MOST_UNPACKED:
        raise LimitError(
            f"A project may take {limits.describe_bytes(limits.MAX_BYTES)}, and "
            f"{limits.describe_bytes(_MOST_UNPACKED)} unpacked. This one is larger: use fewer "
            "sequences or pinned settings."
        )


def _checked_manifest(blocks: Iterable[bytes]) -> bytes:
    kept, lists, values = bytearray(), 0, 0
    for block in blocks:
        kept += block
        lists, values = lists + block.count(b"[") + block.count(b"{"), values + block.count(b",")
        if lists > _MOST_LISTS or values > _MOST_VALUES or len(kept) > _LONGEST_MANIFEST:
            raise LimitError(
                f"A project may list {_MOST_VALUES:,} values in {_MOST_LISTS:,} rows. This one is "
                "larger: use fewer sequences or labels."
            )
    return bytes(kept)


class Packer:
    """Collects members. Results that several settings share are stored once."""

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def file(self, stem: str, suffix: str, content: bytes) -> str:
        name = f"{stem}-{hashlib.sha256(content).hexdigest()[:12]}{suffix}"
        self._files[name] = content
        return name

    def array(self, stem: str, values: NDArray[Any]) -> str:
        buffer = io.BytesIO()
        np.save(buffer, values, allow_pickle=False)
        return self.file(stem, ".npy", buffer.getvalue())

    def finish(self, manifest: str) -> bytes:
        files = {MANIFEST: _checked_manifest([manifest.encode()]), **self._files}
        data = zip_of(files)
        _check_sizes(len(data), sum(map(len, files.values())))
        return data


class Unpacker:
    """Raises `ValueError`, or whatever `zipfile` does, for a member that is not as described."""

    def __init__(self, data: bytes) -> None:
        self._open(data)
        names = self._archive.namelist()
        inside = [name for name in names if name.endswith(f"/{IN_REPORT}")]
        if inside and MANIFEST not in names:
            self._open(self.file(inside[0]))

    def _open(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._packed, self._unpacked = len(data), 0
        _check_sizes(len(data), sum(entry.file_size for entry in self._archive.infolist()))

    def _blocks(self, name: str) -> Iterator[bytes]:
        entry = self._archive.getinfo(name)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{name} has an unknown compression")
        self._unpacked += entry.file_size
        _check_sizes(self._packed, self._unpacked)
        with self._archive.open(entry) as member:
            yield from iter(lambda: member.read(_BLOCK), b"")

    def manifest(self) -> bytes:
        return _checked_manifest(self._blocks(MANIFEST))

    def file(self, name: str) -> bytes:
        return b"".join(self._blocks(name))

    def any_array(self, name: str) -> NDArray[Any]:
        values = np.lib.format.read_array(io.BytesIO(self.file(name)), allow_pickle=False)
        if values.dtype.kind not in "biuf":
            raise ValueError(f"{name} does not hold numbers")
        return read_only(values.astype(values.dtype.newbyteorder("="), copy=False))

    def array(
        self, name: str, kind: str, *shape: int, span: tuple[float, float] | None = None
    ) -> NDArray[Any]:
        """`kind` is NumPy's letter: b, i or f. `span` holds the lowest and highest valid value."""
        values = self.any_array(name)
        if values.dtype.kind != kind or values.shape != shape:
            raise ValueError(f"{name} has the wrong type or size")
        if span and not ((values >= span[0]) & (values <= span[1])).all():
            raise ValueError(f"{name} has values out of range")
        return values
