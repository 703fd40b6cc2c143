"""How a page's option is defined: once, for its widget, the project, links and reports."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, get_args, get_origin

from pha_core.errors import SettingsError
from pha_core.wording import shorten

if TYPE_CHECKING:
    from pydantic import TypeAdapter


@dataclass(frozen=True)
class Members:
    """A group as it was when chosen. It keeps its sequences, whatever becomes of the clusters."""

    name: str
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Option:
    """`names` are the valid values with their words, and `limits` the lowest and the highest.

    `says` gives the option's clause in a methods paragraph. One that `names_input` holds ids or
    labels, which no link or script gives away. One `of_reference` is a range counted from 1 along
    the reference, whatever its own numbers, and is forgotten with it.
    One that is `screen_only`, such as the open tab, leaves a report as
    it is, because that holds every tab.
    """

    label: str
    help: str | None = None
    names: Mapping[Any, str] | None = None
    limits: tuple[float, float] | None = None
    step: float | None = None
    says: Callable[[Any], str] | None = None
    in_link: bool = True
    names_input: bool = False
    of_reference: bool = False
    screen_only: bool = False
    # Taken from the field that `option` defines.
    page: str = ""
    field: str = ""
    kind: Any = None
    default: Any = None

    @property
    def name(self) -> str:
        """Such as `tree_method`: its name in `Workspace.choose`, in links and in projects."""
        return f"{self.page}_{self.field}"

    @property
    def holds_several(self) -> bool:
        return any(get_origin(each) is tuple for each in (self.kind, *get_args(self.kind)))

    def checked(self, value: Any) -> Any:
        """The value in the option's own type, from text or lists too."""
        try:
            typed = self._adapter.validate_python(value)
        except ValueError:
            raise self._refusal(value) from None
        for each in typed if isinstance(typed, tuple) else () if typed is None else (typed,):
            if self.names and each not in self.names:
                raise self._refusal(value)
            if self.limits and not self.limits[0] <= each <= self.limits[1]:
                raise self._refusal(value)
        return typed

    def words(self, value: Any) -> str:
        """A value as its control shows it."""
        if self.names and not isinstance(value, tuple) and value in self.names:
            return self.names[value]
        match value:
            case bool():
                return "On" if value else "Off"
            case Members():
                return f"{value.name} ({', '.join(value.ids)})"
            case tuple() if self.of_reference:
                return " to ".join(map(str, value))
            case tuple():
                return ", ".join(map(self.words, value)) or "None"
        return str(value)

    @cached_property
    def _adapter(self) -> "TypeAdapter[Any]":
        from pydantic import TypeAdapter

        return TypeAdapter(self.kind)

    def _refusal(self, value: Any) -> SettingsError:
        valid = ""
        if self.names:
            valid = f" Choose from {', '.join(map(str, self.names))}."
        elif self.limits:
            valid = f" It runs from {self.limits[0]:g} to {self.limits[1]:g}."
        return SettingsError(f"{self.name} cannot be {shorten(repr(value))}.{valid}")


def option(default: Any, label: str, **details: Any) -> Any:
    """A field of a page's options. `details` are those of `Option`."""
    return field(default=default, metadata={"option": Option(label, **details)})


def tab(**names: str) -> Any:
    """Which of a page's panels is open; at first, the first."""
    return option(next(iter(names)), "Panel", names=names, screen_only=True)


@dataclass(frozen=True)
class PageOptions:
    """`SENTENCE` takes the options' clauses, in the methods of a report that draws `VIEW`."""

    TITLE: ClassVar[str]
    VIEW: ClassVar[str] = ""
    SENTENCE: ClassVar[str] = ""

    @classmethod
    def options(cls, page: str) -> Iterator[Option]:
        for each in fields(cls):
            place = {"page": page, "field": each.name, "kind": each.type, "default": each.default}
            yield replace(each.metadata["option"], **place)

    def sentence(self) -> str:
        sayers = ((each.metadata["option"].says, getattr(self, each.name)) for each in fields(self))
        clauses = ", ".join(filter(None, (says(value) for says, value in sayers if says)))
        return self.SENTENCE.format(clauses) if clauses else ""
