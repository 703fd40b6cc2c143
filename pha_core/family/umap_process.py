"""UMAP in a process of its own.

Its compiling would hold this process's interpreter lock, and its parallel code aborts a process
in which another thread is running the same. The worker leaves after ten idle minutes.
"""

import atexit
import gc
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, wait
from contextlib import suppress
from functools import cache
from typing import Any, cast

import numba
import numpy as np

import pha_core.runtime.compute  # noqa: F401  (gives the worker the shared folder of compiled code)
from pha_core.errors import LimitError
from pha_core.progress import report
from pha_core.runtime.arrays import Floats


def start_umap() -> None:
    """Returns at once. The worker needs seconds to load, which can pass during other work."""
    corners = np.eye(5, dtype=np.float32)
    with suppress(BrokenExecutor):  # `umap_layout` reports it
        _worker().submit(_fit, 1 - corners, corners[:, :2], 3, 0)


def umap_layout(distances: Floats, start: Floats, neighbours: int, seed: int) -> Floats:
    try:
        fitting = _worker().submit(_fit, distances.astype(np.float32), start, neighbours, seed)
        while not wait([fitting], timeout=0.2).done:
            report("Running UMAP")
        return fitting.result()
    except BrokenExecutor:
        _worker.cache_clear()
        raise LimitError("UMAP was stopped, perhaps for lack of memory. Try again.") from None


@cache
def _worker() -> Executor:
    from joblib.externals.loky import ProcessPoolExecutor

    return cast(Executor, ProcessPoolExecutor(1, timeout=600, initializer=_compile_on_demand))


def _compile_on_demand() -> None:
    """Drop the type signatures that make UMAP compile a minute of unused code when imported.

    What it does compile is kept, but for the parallel twins, which would share a cache entry.
    """
    # Collecting garbage would slow the import, and hold up the exit of a command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

    def on_demand(decorator: Callable[..., Any]) -> Callable[..., Any]:
        return lambda first=None, **options: decorator(
            *([first] if callable(first) else []),
            **{"cache": not options.get("parallel")} | options,
        )

    vars(numba).update(jit=on_demand(numba.jit), njit=on_demand(numba.njit))


def _fit(distances: Floats, start: Floats, neighbours: int, seed: int) -> Floats:
    from umap import UMAP

    # They concern options that are not used here, such as mapping new points.
    warnings.simplefilter("ignore")
    model = UMAP(
        n_neighbors=neighbours,
        n_components=start.shape[1],
        metric="precomputed",
        init=np.array(start, np.float32, order="C"),
        random_state=seed,
        compatibility_layout=True,
    )
    return np.asarray(model.fit_transform(np.array(distances)), float)
