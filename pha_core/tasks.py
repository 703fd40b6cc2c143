"""Work named by a hash of what it reads, so that it is done once and never invalidated."""

import hashlib
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, fields, is_dataclass
from functools import partial
from itertools import islice
from typing import Any, Generic, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np

from pha_core.progress import report
from pha_core.runtime.machine import total_memory
from pha_core.runtime.sizes import Size

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")
_SMALLEST_ENTRY = 10_000
_LARGE_BYTES = 2**20  # an uploaded file, whose repr would slow every redrawing of a page
_WATCHED = 256  # of the latest results, which may still be caching properties
_IDLE_SECONDS = 300
# What a running computation has read stays with it, or a full store would make it start over.
_in_use: ContextVar[dict[tuple["Store", str], Any] | None] = ContextVar("in_use", default=None)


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
    if isinstance(value, bytes) and len(value) > _LARGE_BYTES:
        return hashlib.sha256(value).hexdigest()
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


@dataclass
class _Entry:
    value: Any
    size: Size
    used: float = field(default_factory=time.monotonic)


class Store:
    """Finished results by key. Past `capacity` bytes, the least recently used are dropped.

    The default is 4 GiB, or half the memory if that is less. One result that would crowd out all
    others is let in, since it could not be used otherwise, but is dropped once it lies idle.
    """

    def __init__(self, capacity: int | None = None) -> None:
        self.capacity = capacity or min(4 * 2**30, total_memory() // 2)
        self._largest = self.capacity * 3 // 4
        self._entries: OrderedDict[str, _Entry] = OrderedDict()  # the latest used is last
        self._oversized: set[str] = set()
        self._total = 0
        self._guard = threading.Lock()
        self._turns: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()

    def __contains__(self, key: str) -> bool:
        return key in self._entries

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
        entry = _Entry(value, Size(value))
        with self._guard:
            self._drop(key)
            self._entries[key] = entry
            self._count(key, entry)
            for name, each in islice(reversed(self._entries.items()), _WATCHED):
                self._measure_again(name, each)
            self._make_room()

    def get_or_compute(self, key: str, compute: Callable[[], Value]) -> Value:
        """Threads that ask for the same key wait for the one that computes it."""
        outer = _in_use.get()
        in_use = {} if outer is None else outer
        if (self, key) in in_use and key not in self:
            return cast(Value, in_use[self, key])
        with self._turn(key):
            if entry := self._recall(key):
                in_use[self, key] = entry.value
            else:
                token = _in_use.set(in_use)
                try:
                    in_use[self, key] = compute()
                finally:
                    _in_use.reset(token)
                self.put(key, in_use[self, key])
        return cast(Value, in_use[self, key])

    def _recall(self, key: str) -> _Entry | None:
        with self._guard:
            if entry := self._entries.get(key):
                entry.used = time.monotonic()
                self._entries.move_to_end(key)
                self._measure_again(key, entry)
                self._make_room()
            return entry

    def _weight(self, entry: _Entry) -> int:
        return min(entry.size.bytes + _SMALLEST_ENTRY, self._largest)

    def _count(self, key: str, entry: _Entry) -> None:
        self._total += self._weight(entry)
        if entry.size.bytes > self._largest:
            self._oversized.add(key)

    def _measure_again(self, key: str, entry: _Entry) -> None:
        if entry.size.outdated:
            self._total -= self._weight(entry)
            entry.size = Size(entry.value)
            self._count(key, entry)

    def _make_room(self) -> None:
        for key in list(self._oversized):
            if time.monotonic() - self._entries[key].used > _IDLE_SECONDS:
                self._drop(key)
        while self._total > self.capacity:
            self._drop(next(iter(self._entries)))

    def _drop(self, key: str) -> None:
        if entry := self._entries.pop(key, None):
            self._total -= self._weight(entry)
            self._oversized.discard(key)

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
