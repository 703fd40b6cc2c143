"""Keeping the garbage collector's pauses short.

A full collection stops every visitor while it walks all objects, which takes half a second once
torch is imported. Most of them belong to modules and never die, so each is walked only once.
"""

import gc
import sys

_OLDEST_GENERATION = 2
_modules_seen = 0


def shorten_pauses() -> None:
    if _freeze_after_imports not in gc.callbacks:
        gc.callbacks.append(_freeze_after_imports)


def _freeze_after_imports(phase: str, info: dict[str, int]) -> None:
    """Also after `gc.unfreeze()`, which is how something large and cyclic gets collected."""
    global _modules_seen
    if phase != "stop" or info["generation"] != _OLDEST_GENERATION:
        return
    if len(sys.modules) > _modules_seen or not gc.get_freeze_count():
        _modules_seen = len(sys.modules)
        gc.freeze()
