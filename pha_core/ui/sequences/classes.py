"""New sequences, and the groups that they belong to."""

from typing import Any

import streamlit as st

from pha_core.errors import InputError
from pha_core.formats import parse_sequences
from pha_core.ui import options, results, state, text, widgets
from pha_core.ui.notices import show_notices
from pha_core.ui.sequences.table import height_for
from pha_core.ui.uploads import upload
from pha_core.views.curation import new_classes

_COLUMNS: dict[str, Any] = {
    "id": "Id",
    "class": "Class",
    "confidence": st.column_config.ProgressColumn(
        "Confidence", format="%.2f", min_value=0, max_value=1
    ),
    "nearest": st.column_config.TextColumn(
        "Nearest", help="The best match in the likeliest class."
    ),
    "evalue": st.column_config.NumberColumn(
        "E-value", format="%.1e", help="How often chance gives a match as good in this family."
    ),
}


def show_classes() -> None:
    workspace = state.workspace()
    st.caption(
        f"New sequences are assigned to {text.plain(workspace.class_source)}, or to none. "
        "**Confidence** is the chance that the likeliest class is right. The family stays as it is."
    )
    if workspace.newcomers is None:
        _show_input()
        return
    listed, choices = st.columns([7, 4], gap="large")
    with choices:
        options.control("curation_min_confidence")
        st.button(
            "Classify other sequences",
            icon=":material/upload:",
            type="tertiary",
            on_click=lambda: state.update(newcomers=None),
        )
    with listed:
        if found := new_classes(results.work()):
            st.markdown(found.describe())
            show_notices((*workspace.newcomers.notices, *found.notices), "Take note", "newcomers")
            table = found.to_frame().fillna({"class": "None fits"}).reset_index()
            st.dataframe(table, hide_index=True, column_config=_COLUMNS, **height_for(table, 10))
            with st.container(horizontal=True, horizontal_alignment="right", key="saves-classes"):
                widgets.download("Classes", found.to_table, "classes.tsv", type="tertiary")


def _show_input() -> None:
    pasted, uploaded = st.columns([7, 4], gap="large")
    with pasted, st.form("newcomers", border=False):
        st.text_area("Paste new sequences", key="newcomers-pasted", placeholder=">name\nMVLSPADK…")
        st.form_submit_button(
            "Classify these",
            type="primary",
            on_click=widgets.guarded(lambda: _read(st.session_state["newcomers-pasted"])),
        )
    with uploaded:
        upload("Or upload them", "newcomers", _read, help="Any format that PHA reads.")
    if refusal := st.session_state.pop("newcomers-refused", None):
        text.show_error(refusal)


def _read(data: str | bytes, name: str = "") -> None:
    """A refusal is shown here, since the top of the page may be out of sight."""
    try:
        state.update(newcomers=parse_sequences(data))
    except InputError as error:
        st.session_state["newcomers-refused"] = error
