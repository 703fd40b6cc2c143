"""Keeping the garbage collector's pauses short.

A full collection stops every visitor while it walks all objects, which takes half a second once
torch is imported. Most of them belong to modules and never die, so each is walked only once.
"""

import gc
import sys

_OLDEST_GENERATION = 2
_YOUNG_OBJECTS = 2_000  # often and briefly, where a command does best to collect seldom
_modules_seen = 0


def shorten_pauses() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    if _freeze_after_imports not in gc.callbacks:
        gc.callbacks.append(_freeze_after_imports)


def _freeze_after_imports(phase: str, info: dict[str, int]) -> None:
    global _modules_seen
    finished_all = phase == "stop" and info["generation"] == _OLDEST_GENERATION
    if finished_all and len(sys.modules) > _modules_seen:
        _modules_seen = len(sys.modules)
        gc.freeze()
