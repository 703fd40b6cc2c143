"""Temporary folders for visitors' uploads, and clearing away those of a server that was killed.

A server holds a lock for as long as it runs, and names its folders after it. The system frees
the lock however the server ends, so a folder whose lock can be taken has no owner.
"""

import atexit
import secrets
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock

_PREFIX = "pha-visit-"


def new_folder() -> "tempfile.TemporaryDirectory[str]":
    """It is deleted once nothing refers to it."""
    return tempfile.TemporaryDirectory(prefix=f"{_PREFIX}{_claim()[0]}-")


def clear_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*-*"):
        lock = _lock_of(folder.name.split("-")[2])
        with suppress(OSError):  # its server is running, or another account's
            lock.acquire(blocking=False)
            shutil.rmtree(folder, ignore_errors=True)
            _drop(lock)


@cache
def _claim() -> tuple[str, BaseFileLock]:
    clear_abandoned()
    lock = _lock_of(server := secrets.token_hex(8))
    lock.acquire()
    atexit.register(_drop, lock)
    return server, lock


def _lock_of(server: str) -> BaseFileLock:
    return FileLock(Path(tempfile.gettempdir(), f"pha-server-{server}.lock"), thread_local=False)


def _drop(lock: BaseFileLock) -> None:
    lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)
