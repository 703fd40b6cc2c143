"""Controls that show the workspace and change it. `options` has those of the pages' options."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pha_core.errors import PhaError
from pha_core.settings import HELP
from pha_core.ui import jobs, state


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
    st.session_state[key] = value
    widget(label, key=key, on_change=guarded(lambda: on_change(st.session_state[key])), **options)


def setting(widget: Callable[..., Any], name: str, label: str, **options: Any) -> None:
    """A widget for one field of the settings."""
    linked(
        widget,
        label,
        getattr(state.workspace().settings, name),
        on_change=lambda new: state.change_settings(**{name: new}),
        **{"key": f"setting-{name}", "help": HELP[name]} | options,
    )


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


def page_button(label: str, page: str, *, primary: bool = False) -> None:
    """A button that leads to one of the main pages, named as in its address."""
    if st.button(
        label,
        type="primary" if primary else "secondary",
        icon=":material/arrow_forward:",
        icon_position="right",
    ):
        st.switch_page(f"pages/{page}.py")
