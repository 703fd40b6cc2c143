"""Progress reports, which double as the points where work can be cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Progress:
    """`total` is 0 when unknown. `detail` carries live values, such as a loss curve."""

    step: str
    done: float = 0
    total: float = 0
    detail: Any = None


Listener = Callable[[Progress], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(step: str, done: float = 0, total: float = 0, detail: Any = None) -> None:
    """Tell the current listener, who may raise `CancelledError` to stop the work."""
    if listener := _listener.get():
        listener(Progress(step, done, total, detail))


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the reports made inside this block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
