"""Compiled kernels and the threads that spread them.

Kernels are serial and release the GIL. numba's own parallel mode is never used, because its
fallback threading layer aborts the process when two threads enter it.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import Any, TypeVar, cast

import numba
from joblib import cpu_count
from platformdirs import user_cache_path
from threadpoolctl import ThreadpoolController

from pha_core.progress import report

Item = TypeVar("Item")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

# The package folder may be read-only; UMAP's compiled code lands here too.
_config: Any = numba.config
_config.CACHE_DIR = _config.CACHE_DIR or str(user_cache_path("pha-compiled"))

CORES = cpu_count(only_physical_cores=True)
_AHEAD = 4  # items for each thread, so that one slow item leaves no core idle
_native_pools = ThreadpoolController()


def kernel(function: Function) -> Function:
    """Compile on first use, once per installation, with exact arithmetic."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def vector_kernel(function: Function) -> Function:
    """Like `kernel`, but sums may be reordered so that loops vectorise. Inputs must be finite."""
    compile_ = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=True)
    return cast(Function, compile_(function))


def thread_stream(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int = CORES
) -> Generator[Result, None, None]:
    """`function` of each item, in order, working only a little ahead of the reader."""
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
    with _native_pools.limit(limits=1, user_api="blas"), closing(stream):
        for result in stream:
            results.append(result)
            report(step, len(results), len(items))
    return results
