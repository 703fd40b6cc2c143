"""The tools above the table of sequences. None runs until it is chosen."""

import streamlit as st

from pha_core.ui import state, text, widgets
from pha_core.workspace import OPTIONS


def show_tools() -> None:
    option, chosen = OPTIONS["curation_tool"], state.workspace().options.curation.tool
    names = option.names or {}
    widgets.linked(
        st.pills,
        option.label,
        chosen,
        on_change=_choose,
        key="curation-tool",
        options=list(names),
        format_func=names.get,
        label_visibility="collapsed",
    )
    if chosen:
        from pha_core.ui.sequences import (
            classes,
            cleaning,
            domains,
        )  # torch takes a second to import

        panels = {
            "domains": domains.show_domains,
            "cleaning": cleaning.show_cleaning,
            "classes": classes.show_classes,
        }
        with st.container(border=True, key="curation"), text.explained():
            panels[chosen]()


def _choose(tool: str | None) -> None:
    state.choose(curation_tool=tool, **({"curation_domains": True} if tool == "domains" else {}))
