"""A figure or table that a report can hold, made only when it is asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Text:
    """A ready file, such as a Newick tree. `suffix` includes its dot."""

    suffix: str
    content: str | bytes


@dataclass(frozen=True)
class View:
    """`make` returns a part, or a tuple of parts, whose files are named after `name`.

    A part is a plotly figure, a `Drawing`, a data frame, a `Text`, a `Painted` alignment, a
    sentence, or a dict of further parts by the ending of their names. Where the view does not
    exist, `make` raises `UnavailableError` or `LimitError` with the reason.
    """

    name: str
    title: str
    caption: str
    make: Callable[[], Any]
