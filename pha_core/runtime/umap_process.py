"""UMAP in a process of its own.

Its compiling would hold this process's interpreter lock, and its parallel code aborts a process
in which another thread is running the same. The worker leaves after ten idle minutes, or
when this process ends, however it ends.
"""

import atexit
import gc
import os
import threading
import time
import warnings
from concurrent.futures import BrokenExecutor, Executor, wait
from contextlib import suppress
from functools import cache
from typing import cast

import numpy as np
import psutil

import pha_core.runtime.compute  # noqa: F401  (gives the worker the shared folder of compiled code)
from pha_core.errors import LimitError
from pha_core.progress import report
from pha_core.runtime.arrays import Floats
from pha_core.runtime.fallback import falls_back_to


def start_umap() -> None:
    """Returns at once. The worker needs seconds to load, which can pass during other work."""
    corners = np.eye(5, dtype=np.float32)
    with suppress(BrokenExecutor):  # `umap_layout` reports it
        _worker(True).submit(_fit, True, 1 - corners, corners[:, :2], 3, 0)


def _as_published(distances: Floats, start: Floats, neighbours: int, seed: int) -> Floats:
    return _layout(False, distances, start, neighbours, seed)


@falls_back_to(_as_published)
def umap_layout(distances: Floats, start: Floats, neighbours: int, seed: int) -> Floats:
    return _layout(True, distances, start, neighbours, seed)


def _layout(patched: bool, distances: Floats, start: Floats, neighbours: int, seed: int) -> Floats:
    given = distances.astype(np.float32)
    try:
        fitting = _worker(patched).submit(_fit, patched, given, start, neighbours, seed)
        while not wait([fitting], timeout=0.2).done:
            report("Running UMAP")
        return fitting.result()
    except BrokenExecutor:
        _worker.cache_clear()
        raise LimitError("UMAP was stopped, perhaps for lack of memory. Try again.") from None


@cache
def _worker(patched: bool) -> Executor:
    """One for each route, because the patch cannot be taken out of an imported UMAP."""
    from joblib.externals.loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(1, timeout=600, initializer=_begin, initargs=(os.getpid(),))
    return cast(Executor, pool)


def _begin(parent: int) -> None:
    # Collecting garbage would slow the import, and hold up the exit of a command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A process that a signal ends has no chance to dismiss its workers."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(0)


def _fit(patched: bool, distances: Floats, start: Floats, neighbours: int, seed: int) -> Floats:
    if patched:
        from pha_core.runtime.private.umap_patch import compile_on_demand

        compile_on_demand()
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
