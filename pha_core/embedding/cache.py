"""Embeddings on disk: one checksummed safetensors file a sequence, bounded in total size."""

import os
import re
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import torch
from platformdirs import user_cache_path
from safetensors import SafetensorError
from safetensors.torch import load, save

CAPACITY_BYTES = 5 * 10**9
# The folder can be moved to one that holds someone's own files.
_OWN_FILE = re.compile(r"[0-9a-f]{64}\.(?:safetensors|phx)|tmp\w+\.partial")


def cache_folder() -> Path:
    return Path(os.environ.get("PHA_CACHE_DIR") or user_cache_path("pha")) / "embeddings"


def _checksum(key: str, tensors: dict[str, torch.Tensor]) -> int:
    total = zlib.crc32(key.encode())
    for name, tensor in sorted(tensors.items()):
        total = zlib.crc32(f"{name}{tensor.shape}{tensor.dtype}".encode(), total)
        total = zlib.crc32(tensor.view(torch.uint8).numpy().data, total)
    return total


def recall(key: str) -> dict[str, torch.Tensor] | None:
    """The stored tensors. A missing, unreadable or damaged file is a miss."""
    path = cache_folder() / f"{key}.safetensors"
    try:
        tensors = load(path.read_bytes())
        if tensors.pop("checksum").item() != _checksum(key, tensors):
            return None
    except (OSError, SafetensorError, KeyError, RuntimeError):
        return None
    with suppress(OSError):
        os.utime(path)
    return tensors


def remember(key: str, tensors: dict[str, torch.Tensor]) -> None:
    """Store by rename. A full or read-only disk only costs the time to embed again."""
    folder = cache_folder()
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(".partial", dir=folder)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(save(tensors | {"checksum": torch.tensor(_checksum(key, tensors))}))
            Path(name).replace(folder / f"{key}.safetensors")
        finally:
            Path(name).unlink(missing_ok=True)


def prune(capacity: int = CAPACITY_BYTES) -> None:
    """Delete the least recently used entries until the rest fit."""
    with suppress(OSError):  # another process may be pruning too
        entries = [
            (entry.stat().st_mtime, entry.stat().st_size, entry.path)
            for entry in os.scandir(cache_folder())
            if _OWN_FILE.fullmatch(entry.name)
        ]
        for _, size, path in sorted(entries, reverse=True):
            capacity -= size
            if capacity < 0:
                Path(path).unlink(missing_ok=True)
