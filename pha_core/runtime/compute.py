"""Compiled kernels and the threads that spread them.

Kernels are serial and release the GIL. numba's own parallel mode is never used, because its
fallback threading layer aborts the process when two threads enter it.
"""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path
from threadpoolctl import OpenBLASController, ThreadpoolController

from pha_core.progress import report
from pha_core.runtime.kernel_stamps import stamp_of
from pha_core.runtime.machine import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

# The package folder may be read-only; UMAP's compiled code lands here too.
_config: Any = numba.config
_config.CACHE_DIR = _config.CACHE_DIR or str(user_cache_path("pha-compiled"))

_AHEAD = 4  # items for each thread, so that one slow item leaves no core idle


class _OneBlasThread:
    """The limit holds for the whole process and changes the rounding of products, so it must last
    until its last user has left. threadpoolctl would tie it to the thread that came first."""

    def __init__(self) -> None:
        self._pools = ThreadpoolController().select(user_api="blas")
        self._guard, self._users = threading.Lock(), 0

    def __enter__(self) -> None:
        with self._guard:
            if not self._users:
                self._limit = self._pools.limit(limits=1)
                OpenBLASController.clear_controlling_thread()
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._guard:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()
                OpenBLASController.clear_controlling_thread()


_one_blas_thread = _OneBlasThread()


def kernel(function: Function) -> Function:
    """Compile on first use, once per installation, with exact arithmetic."""
    return _compiled(function, fastmath=False)


def vector_kernel(function: Function) -> Function:
    """Like `kernel`, but sums may be reordered so that loops vectorise. Inputs must be finite."""
    return _compiled(function, fastmath=True)


def _compiled(function: Function, fastmath: bool) -> Function:
    function.__qualname__ += f"_{stamp_of(function.__globals__)}"  # it names the cached files
    compile_ = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=fastmath)
    return cast(Function, compile_(function))


def thread_stream(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Generator[Result, None, None]:
    """`function` of each item, in order, working only a little ahead of the reader."""
    threads = threads or thread_count()
    pool, waiting = ThreadPoolExecutor(threads), deque[Future[Result]]()
    try:
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) > _AHEAD * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def thread_map(
    function: Callable[[Item], Result], items: Sequence[Item], step: str
) -> list[Result]:
    """`function` of each item, in order, on all cores, reporting progress under `step`."""
    results: list[Result] = []
    stream = thread_stream(function, items)
    with _one_blas_thread, closing(stream):
        for result in stream:
            results.append(result)
            report(step, len(results), len(items))
    return results
