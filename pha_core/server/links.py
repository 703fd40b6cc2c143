"""Links that carry an example and small choices. They say nothing of anyone's own input."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any

from pha_core.embedding.catalogue import MODELS
from pha_core.errors import SettingsError
from pha_core.examples import open_example
from pha_core.settings import Settings
from pha_core.wording import shorten
from pha_core.workspace import LABEL_PREFIX, Workspace
from pha_core.workspace.options import Option
from pha_core.workspace.pages import OPTIONS, title_of

_AUTOMATIC = "auto"  # stands for None, which only a preset can make worth writing down
_LONGEST_VALUE = 600
_SETTINGS = {
    each.name: Option(f"the {each.name}", kind=each.type, in_link=each.name != "device")
    for each in fields(Settings)
}
_SHARED = {
    "realign": Option("realigning", kind=bool),
    "reference": Option("the reference sequence", kind=str | None, names_input=True),
    "colour_by": Option("the colouring", kind=str),
}
_EVERY = _SETTINGS | _SHARED | OPTIONS
PARAMETERS = ("example", *(name for name, each in _EVERY.items() if each.in_link))


@dataclass(frozen=True)
class Link:
    """`left_out` names what was chosen but travels only in a project."""

    parameters: dict[str, str]
    left_out: tuple[str, ...]


def link_to(workspace: Workspace) -> Link:
    """What differs from a freshly opened example, or from an empty workspace."""
    fresh = _fresh(workspace)
    parameters = {"example": workspace.example} if workspace.example else {}
    left_out = list(_large_parts(workspace, fresh))
    for name, each in _EVERY.items():
        if (value := _value(workspace, name)) == _value(fresh, name):
            continue
        if _travels(name, value, workspace, fresh) and len(text := _text(value)) <= _LONGEST_VALUE:
            parameters[name] = text
        else:
            left_out.append(title_of(each) if name in OPTIONS else each.label)
    return Link(parameters, tuple(left_out))


def follow_link(parameters: Mapping[str, str]) -> Workspace:
    start = open_example(parameters["example"]) if "example" in parameters else Workspace()
    return edit_link(start, {}, parameters)


def edit_link(workspace: Workspace, old: Mapping[str, str], new: Mapping[str, str]) -> Workspace:
    """Apply what differs between two links. What the new one drops returns to its default."""
    fresh, old, new = _fresh(workspace), _current(old), _current(new)
    values = {
        name: _read(name, new[name]) if name in new else _value(fresh, name)
        for name in PARAMETERS[1:]
        if old.get(name) != new.get(name)
    }
    settings, shared, options = (
        {name: value for name, value in values.items() if name in group}
        for group in (_SETTINGS, _SHARED, OPTIONS)
    )
    reference = shared.get("reference")
    if reference and (workspace.source is None or reference not in workspace.rows):
        raise SettingsError(f"A link cannot set reference to {shorten(reference)!r}: no such id.")
    return workspace.with_settings(**settings).replace(**shared).choose(**options)


def leads_to_figure(parameters: Mapping[str, str]) -> bool:
    """In saved links, the figure may be a view of the Logos page."""
    return parameters.get("logos_tab") == "figure"


def _current(parameters: Mapping[str, str]) -> Mapping[str, str]:
    return {**parameters, "logos_tab": "logos"} if leads_to_figure(parameters) else parameters


def _fresh(workspace: Workspace) -> Workspace:
    return open_example(workspace.example) if workspace.example else Workspace()


def _value(workspace: Workspace, name: str) -> Any:
    if name in OPTIONS:
        return workspace.options[name]
    return getattr(workspace.settings if name in _SETTINGS else workspace, name)


def _large_parts(workspace: Workspace, fresh: Workspace) -> Iterator[str]:
    for each in fields(Workspace):
        mine, usual = getattr(workspace, each.name), getattr(fresh, each.name)
        same = workspace.example if each.name == "source" else mine is usual or mine == usual
        if "noun" in each.metadata and mine and not same:
            yield each.metadata["noun"]


def _travels(name: str, value: Any, workspace: Workspace, fresh: Workspace) -> bool:
    if name == "model":
        return value in MODELS
    if isinstance(value, str) and value.startswith(LABEL_PREFIX):
        return fresh.labels is not None and workspace.labels == fresh.labels
    if (name, value) == ("colour_by", "groups"):
        return False
    return _EVERY[name].in_link and not (_EVERY[name].names_input and workspace.holds_own_input)


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(map(str, value))  # ids hold no spaces
    return _AUTOMATIC if value is None else str(value)


def _read(name: str, text: str) -> Any:
    each = _EVERY[name]
    # Following a link must not download a stranger's model or read a folder.
    if len(text) <= _LONGEST_VALUE and (name != "model" or text in MODELS):
        words = text.split() if each.holds_several else text
        numbers = [int(text)] if text.isascii() and text.isdigit() else []  # for a Literal[0, 1]
        for reading in words, *numbers, *[None] * (text == _AUTOMATIC):
            with suppress(SettingsError):
                return each.checked(reading)
    raise SettingsError(f"A link cannot set {name} to {shorten(text)!r}.")
