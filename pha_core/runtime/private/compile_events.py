"""A listener to the events of numba's compiler."""

import time

from numba.core import event

_LULL_SECONDS = 2  # a shorter one between two kernels does not count as the end


class _Watch(event.Listener):
    """numba compiles under one lock, so the counting needs none."""

    depth, ended = 0, float("-inf")

    def on_start(self, event: event.Event) -> None:
        self.depth += 1

    def on_end(self, event: event.Event) -> None:
        self.depth, self.ended = self.depth - 1, time.monotonic()


_watch = _Watch()
event.register("numba:compile", _watch)


def compiled_lately() -> bool:
    return _watch.depth > 0 or time.monotonic() < _watch.ended + _LULL_SECONDS
