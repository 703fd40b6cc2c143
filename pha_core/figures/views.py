"""A figure or table that a report can hold, made only when it is asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Text:
    """A ready file, such as a Newick tree. `suffix` includes its dot."""

    suffix: str
    content: str


@dataclass(frozen=True)
class View:
    """`make` returns a plotly or matplotlib figure, a data frame, a `Text`, or a tuple of those.

    It raises `UnavailableError` or `LimitError`, with the reason, where the view does not exist.
    `name` is the stem of its files.
    """

    name: str
    title: str
    caption: str
    make: Callable[[], Any]
