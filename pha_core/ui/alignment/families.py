"""Groups that are not related: which they are, and one click to keep one or overlay them all."""

import streamlit as st

from pha_core.alignment.unrelated import describe_groups, separate_groups
from pha_core.types.alignment import Alignment
from pha_core.ui import state, text, widgets
from pha_core.wording import listing

_MOST_BUTTONS = 4


def show_families(alignment: Alignment, consequence: str = "") -> None:
    """Nothing if there is one family. `consequence` says what the page does about several."""
    workspace, groups = state.workspace(), separate_groups(alignment)
    can_overlay = not workspace.keeps_alignment and not workspace.edited
    if not groups and not (can_overlay and workspace.settings.one_family):
        return
    if groups:
        text.caution(text.plain(describe_groups(alignment, consequence)))
    with st.container(horizontal=True, vertical_alignment="center"):
        for number, ids in enumerate(groups[:_MOST_BUTTONS]):
            st.button(
                f"Keep only {text.plain(listing(ids, 1))}",
                key=f"keep-family-{number}",
                help="Excludes the other groups. The Sequences page can include them again.",
                on_click=widgets.guarded(_keep),
                args=(ids,),
            )
        if can_overlay:
            widgets.setting(st.toggle, "one_family", "Overlay all as one family")


def _keep(ids: tuple[str, ...]) -> None:
    workspace = state.workspace()
    state.update(excluded=workspace.excluded | (workspace.rows.keys() - set(ids)))
