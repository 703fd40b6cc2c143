"""A stamp of all that a module's kernels are compiled from.

numba's cache watches only a kernel's own file, though the kernels and constants that it imports
are compiled into it too. With the stamp in its name, a kernel is compiled again when they change.
"""

import hashlib
from collections.abc import Mapping
from inspect import ismodule
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np

_stamps: dict[str, str] = {}


def stamp_of(module: Mapping[str, Any]) -> str:
    """From the globals of a module whose imports have run."""
    name = module["__name__"]
    if name not in _stamps:
        hashed = hashlib.sha256(Path(module["__file__"]).read_bytes())
        for value in module.values():
            home = value.__name__ if ismodule(value) else getattr(value, "__module__", None)
            hashed.update(_stamps.get(str(home), "").encode() + _constant(value))
        _stamps[name] = hashed.hexdigest()[:8]
    return _stamps[name]


def _constant(value: object) -> bytes:
    if isinstance(value, tuple):
        return b",".join(map(_constant, value))
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return value.tobytes()
    return repr(value).encode() if isinstance(value, Number) else b""
