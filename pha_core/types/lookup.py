"""What may stand between the brackets of a result: `x["HBA"]`, `x[0]`, `x[:9]`, `x[mask]`."""

from collections.abc import Iterable, Set
from difflib import get_close_matches
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np

from pha_core.errors import InputError, UnknownIdError
from pha_core.wording import counted, listing, shorten

One = str | int | np.integer[Any]
Several = slice | Iterable[Any]
_MOST_SUGGESTED_FROM = 5_000


def is_one(key: object) -> TypeGuard[One]:
    return isinstance(key, str | Integral) and not isinstance(key, bool)


class HasIds:
    """Finds rows by id or position. `"HBA_HUMAN" in x` asks about an id."""

    if TYPE_CHECKING:

        @property
        def ids(self) -> tuple[str, ...]: ...

    def __contains__(self, name: object) -> bool:
        name = getattr(name, "id", name)
        return isinstance(name, str) and len(self._rows_called(name)) == 1

    def row_of(self, key: One) -> int:
        """The row of an id, or of a position, which may count back from the end.

        A `|`-separated part of an id will do, such as a UniProt accession, if only one id has it.
        """
        count = len(self.ids)
        if isinstance(key, str):
            rows = self._rows_called(key)
            if len(rows) != 1:
                raise UnknownIdError(self._why_unknown(key, rows))
            return rows[0]
        if not is_one(key):
            raise TypeError(f"Choose a sequence by id or position, not by {type(key).__name__}.")
        if not -count <= int(key) < count:
            raise IndexError(f"There is no position {key} among {counted(count, 'sequence')}.")
        return int(key) % count

    def rows_of(self, keys: One | Several) -> list[int]:
        """The rows of a slice, of some ids or positions, or of a mask of true and false."""
        count = len(self.ids)
        if isinstance(keys, slice):
            return list(range(count)[keys])
        if isinstance(keys, str) or not isinstance(keys, Iterable):
            return [self.row_of(keys)]
        chosen = list(keys)
        if chosen and all(isinstance(each, bool | np.bool_) for each in chosen):
            # A column of a data frame says whom it means, however the frame was sorted.
            named = list(keys.keys()) if hasattr(keys, "keys") else []
            if named and all(isinstance(name, str) for name in named):
                return self.rows_of({name for name, on in zip(named, chosen, strict=True) if on})
            if len(chosen) != count:
                raise InputError(f"A mask needs {count:,} values here, not {len(chosen):,}.")
            return np.flatnonzero(chosen).tolist()
        rows = [self.row_of(getattr(each, "id", each)) for each in chosen]
        return sorted(rows) if isinstance(keys, Set) else rows

    def _ipython_key_completions_(self) -> list[str]:
        return list(self.ids)

    @cached_property
    def _row_by_id(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.ids)}

    @cached_property
    def _rows_by_part(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, name in enumerate(self.ids):
            for part in set(name.split("|")) - {"", name}:
                rows.setdefault(part, []).append(row)
        return rows

    def _rows_called(self, name: str) -> list[int]:
        if name in self._row_by_id:
            return [self._row_by_id[name]]
        return self._rows_by_part.get(name, [])

    def _why_unknown(self, name: str, rows: list[int]) -> str:
        if rows:
            return f"{shorten(name)} could mean {listing(self.ids[row] for row in rows)}."
        close = get_close_matches(name, self.ids[:_MOST_SUGGESTED_FROM])
        hint = f"Did you mean {listing(close)}?" if close else f"The ids are {listing(self.ids)}."
        return f"No sequence is called {shorten(name)}. {hint}"
