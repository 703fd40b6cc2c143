"""Work named by a hash of what it reads, so that it is done once and never invalidated."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, is_dataclass
from functools import partial
from typing import Any, Generic, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache

from pha_core.progress import report

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")
_SMALLEST_ENTRY = 10_000


def digest(value: Any) -> str:
    """A content hash of plain values, arrays, containers and dataclasses of them."""
    if is_dataclass(value):
        notes = vars(value) if cast(Any, value).__dataclass_params__.frozen else {}
        if "_digest" not in notes:
            notes["_digest"] = digest([type(value).__name__, *_parts(value)])
        return str(notes["_digest"])
    if isinstance(value, np.ndarray):
        hashed = hashlib.sha256(f"{value.dtype}{value.shape}".encode())
        hashed.update(np.ascontiguousarray(value).ravel().view(np.uint8).data)
        return hashed.hexdigest()
    if isinstance(value, np.generic):
        return digest(value.item())
    if isinstance(value, Mapping):
        return digest(list(value.items()))
    if isinstance(value, set | frozenset):
        return digest(sorted(value))
    if isinstance(value, tuple | list):
        value = [item if type(item) in (str, int) else [digest(item)] for item in value]
    elif not isinstance(value, str | bytes | int | float | range | None):
        raise TypeError(f"A task cannot be keyed on a {type(value).__name__}.")
    return hashlib.sha256(repr(value).encode()).hexdigest()


def _parts(value: Any) -> list[Any]:
    return [getattr(value, each.name) for each in fields(value) if each.compare]


def _size_in_bytes(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, str | bytes):
        return len(value)
    if is_dataclass(value):
        value = _parts(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    return sum(map(_size_in_bytes, value)) if isinstance(value, tuple | list) else 8


class Store:
    """Finished results by key. Past `capacity` bytes, the least recently used are dropped."""

    def __init__(self, capacity: int = 4 * 2**30) -> None:
        # An oversized result counts as half the store, so it is kept beside smaller ones.
        self._results: LRUCache[str, Any] = LRUCache(
            capacity, lambda value: min(_size_in_bytes(value) + _SMALLEST_ENTRY, capacity // 2)
        )
        self._guard = threading.Lock()
        self._turns: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()

    def __contains__(self, key: str) -> bool:
        return key in self._results

    def task(
        self,
        function: Callable[Arguments, Value],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> "Task[Value]":
        """A call of a pure module-level function, keyed on the content of its arguments."""
        key = digest([function.__module__, function.__qualname__, args, kwargs])
        return Task(key, partial(function, *args, **kwargs), self)

    def put(self, key: str, value: Any) -> None:
        with self._guard:
            self._results[key] = value

    def get_or_compute(self, key: str, compute: Callable[[], Value]) -> Value:
        """Threads that ask for the same key wait for the one that computes it."""
        with self._turn(key):
            with self._guard, suppress(KeyError):
                return cast(Value, self._results[key])
            value = compute()
            self.put(key, value)
            return value

    @contextmanager
    def _turn(self, key: str) -> Iterator[None]:
        with self._guard:
            turn = self._turns.setdefault(key, threading.Semaphore())
        while not turn.acquire(timeout=0.25):
            report("Waiting for a step that is already running")
        try:
            yield
        finally:
            turn.release()


@dataclass(frozen=True)
class Task(Generic[Value]):
    """A result that may not exist yet. Its key is known beforehand, and names its job."""

    key: str
    compute: Callable[[], Value]
    store: Store

    @property
    def ready(self) -> bool:
        return self.key in self.store

    def result(self) -> Value:
        return self.store.get_or_compute(self.key, self.compute)
