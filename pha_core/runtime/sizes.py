"""How much memory a result holds."""

import sys
from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any

import numpy as np


class Size:
    """`bytes` counts what `value` keeps alive, the properties that it has cached so far too."""

    def __init__(self, value: Any) -> None:
        self.bytes, self._attributes = 0, list[dict[str, Any]]()
        waiting, seen = [value], dict[int, Any]()
        while waiting:
            part = waiting.pop()
            if id(part) not in seen:
                seen[id(part)] = part
                self.bytes += sys.getsizeof(part)  # with the data of an array or a data frame
                waiting += self._parts(part)
        self._counted = sum(map(len, self._attributes))

    @property
    def outdated(self) -> bool:
        """Whether a property has been cached since. Much quicker than measuring again."""
        return sum(map(len, self._attributes)) != self._counted

    def _parts(self, value: Any) -> list[Any]:
        if isinstance(value, np.ndarray):
            if isinstance(value.base, np.ndarray | bytes):
                return [value.base]  # a view keeps the whole
            self.bytes += value.nbytes * (not value.flags.owndata)
        elif isinstance(value, Mapping):
            return list(value.values())
        elif isinstance(value, tuple | list | set | frozenset):
            if not set(map(type, value)) <= {str, int, float}:
                return list(value)
            self.bytes += sum(map(sys.getsizeof, value))
        elif is_dataclass(value) and not isinstance(value, type):
            self._attributes.append(vars(value))
            return list(vars(value).values())
        elif hasattr(value, "to_plotly_json"):
            return [value.to_plotly_json()]
        return []
