"""Ways to group sequences other than by cluster: a table of labels, and named selections."""

import streamlit as st

from pha_core.formats.labels import LabelTable, parse_labels
from pha_core.ui import state, text
from pha_core.ui.notices import show_notices
from pha_core.ui.uploads import upload_checked
from pha_core.wording import counted, listing
from pha_core.workspace import LABEL_PREFIX, UploadedFile


def show_labels() -> None:
    """The label table in use with whatever did not match, and the uploader for another."""
    workspace = state.workspace()
    if labels := workspace.labels:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.markdown(f"Labels: {text.plain(listing(labels.columns))}", width="stretch")
            st.button("Remove labels", type="tertiary", on_click=lambda: state.update(labels=None))
        joined = state.task(LabelTable.join, labels, workspace.sequences).result()
        show_notices((*labels.notices, *joined.notices), "About these labels", "labels")
    upload_checked(
        "Upload a table of labels",
        "labels",
        lambda work, file: state.task(parse_labels, file.data, work.workspace.sequences),
        _use_labels,
        help="CSV, TSV or Excel, with a column of ids. Any other column can colour the views.",
    )


def _use_labels(_: UploadedFile, labels: LabelTable) -> None:
    state.update(labels=labels, colour_by=LABEL_PREFIX + labels.columns[0])


def show_groups() -> None:
    groups = state.workspace().groups
    if not groups:
        st.caption("To make a group, select sequences on any page and name them in the sidebar.")
    for number, (name, ids) in enumerate(groups.items()):
        others = {key: members for key, members in groups.items() if key != name}
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.markdown(f"{text.plain(name)}: {counted(len(ids), 'sequence')}", width="stretch")
            st.button(
                "Select",
                key=f"select-{number}",
                type="tertiary",
                on_click=state.select,
                args=(ids,),
            )
            st.button(
                "Delete",
                key=f"delete-{number}",
                type="tertiary",
                on_click=state.update,
                kwargs={"groups": others},
            )
