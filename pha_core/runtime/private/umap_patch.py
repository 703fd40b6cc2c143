"""numba's decorators, replaced so that UMAP starts in seconds. For a process of its own only."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba


@cache
def compile_on_demand() -> None:
    """Drop the type signatures that make UMAP compile a minute of unused code when imported.

    What it does compile is kept, but for the parallel twins, which would share a cache entry.
    """

    def on_demand(decorator: Callable[..., Any]) -> Callable[..., Any]:
        return lambda first=None, **options: decorator(
            *([first] if callable(first) else []),
            **{"cache": not options.get("parallel")} | options,
        )

    vars(numba).update(jit=on_demand(numba.jit), njit=on_demand(numba.njit))
