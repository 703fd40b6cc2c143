"""Controls that show the workspace and change it. `options` has those of the pages' options."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any

import streamlit as st

from pha_core.errors import PhaError
from pha_core.settings import HELP
from pha_core.ui import jobs, state

_POPOVERS = ContextVar("popovers", default=0)


class Popover:
    """`st.popover`, for one that holds linked widgets."""

    def __init__(self, label: str, **look: Any) -> None:
        self.box = st.popover(label, **look)

    def __enter__(self) -> None:
        self.box.__enter__()
        _POPOVERS.set(_POPOVERS.get() + 1)

    def __exit__(self, *error: Any) -> None:
        _POPOVERS.set(_POPOVERS.get() - 1)
        self.box.__exit__(*error)


def linked(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    *,
    on_change: Callable[[Any], None],
    key: str,
    **options: Any,
) -> None:
    """A widget that shows `value`, wherever it was last set, and hands a new one to `on_change`."""
    names = {}
    if words := options.get("format_func"):
        names = distinct_names(options["options"], words)
        options["format_func"] = lambda each: names.get(each) or words(each)
    if _POPOVERS.get():
        key = _renewed(key, value, names)
    st.session_state[key] = value

    def changed() -> None:
        if key in st.session_state:  # unless its page has been left
            st.session_state["just-used"] = key
            on_change(st.session_state[key])

    widget(label, key=key, on_change=guarded(changed), **options)


def _renewed(name: str, *content: object) -> str:
    """A key that changes when something other than its widget changes the content. A widget in a
    closed popover misses a new value, and the browser would send its old one back as a choice."""
    turn, before = st.session_state.get(f"turn-of-{name}", (0, content))
    if st.session_state.get("just-used") == f"{name}-{turn}":
        del st.session_state["just-used"]
    elif content != before:
        turn += 1
    st.session_state[f"turn-of-{name}"] = turn, content
    return f"{name}-{turn}"


def distinct_names(values: Iterable[Any], words: Callable[[Any], str]) -> dict[Any, str]:
    """The browser reports a choice by its words, so no two may share them."""
    taken: dict[str, Any] = {}
    for value in values:
        name, number = words(value), 1
        while name in taken:
            number += 1
            name = f"{words(value)} ({number})"
        taken[name] = value
    return {value: name for name, value in taken.items()}


def setting(widget: Callable[..., Any], name: str, label: str, **options: Any) -> None:
    """A widget for one field of the settings."""
    linked(
        widget,
        label,
        getattr(state.workspace().settings, name),
        on_change=lambda new: state.change_settings(**{name: new}),
        **{"key": f"setting-{name}", "help": HELP[name]} | options,
    )


def receiver(key: str, event: str, receive: Callable[[Any], None] | None) -> Callable[[], None]:
    """A component's callback. An event that arrives after its page was left carries nothing."""

    def call() -> None:
        if receive and (sent := st.session_state.get(key, {}).get(event)):
            receive(sent)

    return guarded(call)


def guarded(callback: Callable[..., None]) -> Callable[..., None]:
    """A callback whose refusal is shown above the page, which is then drawn as usual."""

    def call(*args: Any) -> None:
        try:
            callback(*args)
        except PhaError as error:
            st.session_state["refusal"] = error

    return call


def download(label: str, make: Callable[[], str | bytes], file_name: str, **look: Any) -> None:
    """A file that is made when it is asked for, and never from a result that is being replaced."""
    disabled = look.pop("disabled", False) or jobs.is_updating()
    st.download_button(label, make, file_name, on_click="ignore", disabled=disabled, **look)


def page_button(label: str, page: str, *, primary: bool = False, **chosen: Any) -> None:
    """A button that leads to one of the main pages, named as in its address, with these options."""
    if st.button(
        label,
        type="primary" if primary else "secondary",
        icon=":material/arrow_forward:",
        icon_position="right",
    ):
        state.choose(**chosen)
        st.switch_page(f"pages/{page}.py")
