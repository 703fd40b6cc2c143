"""Cleaning up: its rules, a preview, and the way back."""

import streamlit as st

from pha_core.curation.cleaning.result import Cleaning
from pha_core.formats.tables import format_frame
from pha_core.ui import options, results, state, text, widgets
from pha_core.ui.sequences.table import height_for
from pha_core.views.cleaning import proposed_cleaning
from pha_core.wording import counted

_RULES = (
    ("redundant", "identity", "from %d%% identity"),
    ("short", "coverage", "under %d%% coverage"),
    ("unknown", "most_x", "over %d%% X"),
)


def show_cleaning() -> None:
    st.caption(
        "Leave out near-copies, fragments, unrelated sequences and those with many unknown "
        "residues (X). The reference always stays, and you can undo it."
    )
    preview, rules = st.columns([7, 4], gap="large")
    with rules, st.container(gap="xsmall"):
        for switch, limit, words in _RULES:
            if options.control(f"curation_{switch}", st.checkbox):
                options.control(f"curation_{limit}", format=words, label_visibility="collapsed")
        options.control("curation_outsiders", st.checkbox)
    with preview:
        workspace = state.workspace()
        if workspace.cleanings:
            _show_done(workspace.cleanings[-1])
        if (
            not workspace.cleanings
            or workspace.cleanings[-1].rules != workspace.options.curation.rules
        ):
            _show_preview(proposed_cleaning(results.work(), workspace.options.curation.rules))
        else:
            _show_reasons(workspace.cleanings[-1])


def _show_done(last: Cleaning) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.markdown(f"Left out {last.describe()}.", width="stretch")
        st.button(
            "Undo the clean-up",
            icon=":material/undo:",
            on_click=lambda: state.keep(state.workspace().without_cleaning()),
        )


def _show_preview(found: Cleaning) -> None:
    if not found.dropped:
        st.markdown("These rules leave nothing out.")
    else:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.markdown(f"This would leave out {found.describe()}.", width="stretch")
            st.button(
                f"Leave out {counted(len(found.dropped), 'sequence')}",
                type="primary",
                on_click=widgets.guarded(
                    lambda: state.keep(state.workspace().with_cleaning(found))
                ),
            )
    for notice in found.notices:
        text.caution(text.plain(notice))
    if found.dropped:
        _show_reasons(found)


def _show_reasons(found: Cleaning) -> None:
    table = found.to_frame().reset_index()
    st.dataframe(table.rename(columns=str.title), hide_index=True, **height_for(table, 7))
    with st.container(horizontal=True, horizontal_alignment="right", key="saves-cleaning"):
        widgets.download("Reasons", lambda: format_frame(table), "left-out.tsv", type="tertiary")
