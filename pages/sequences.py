"""Sequences: bring a family in, see what was read, and choose the model."""

import streamlit as st

from pha_core.ui import earlier_work, groups_panel, library, state, text, widgets
from pha_core.ui.sequences import adding, curation, input_panel, model_panel

EXPLANATION = """
PHA reads each protein with **ESM-2**, a language model that turns every residue into a point in
space. The shapes of these point clouds group the proteins into **clusters**, and residues whose
points match are put in the same **column** of an alignment. This still works when the letters
themselves have little in common.

1. Load a family here, or let **Search** find one from a single sequence.
2. On **Epsilon**, choose how finely it is split into clusters.
3. On **Alignment**, inspect and download the result. The other pages follow your choices.

Your sequences are never sent to an outside service. Every change made to your input is listed on
this page.
"""

workspace = state.workspace()
if workspace.source is None or "replacing" in st.session_state:
    text.header(
        "Persistent Homology Alignment",
        "Cluster and align proteins that are too different for letter-by-letter methods.",
        EXPLANATION,
    )
    if workspace.source is not None:
        st.button(
            f"Back to {text.plain(workspace.name)}",
            icon=":material/arrow_back:",
            type="tertiary",
            on_click=st.session_state.pop,
            args=("replacing", None),
        )
    earlier_work.offer_saved()
    own, examples = st.columns([5, 6], gap="large")
    with own:
        input_panel.show_input()
        st.page_link(
            "pages/search.py",
            label="Only one sequence? **Search** for its relatives",
            icon=":material/search:",
        )
        label = f"Model: ESM-2 {text.plain(workspace.settings.model)}"
        models = st.expander(label, key="model-choice", on_change="rerun")
        if models.open:
            with models:
                model_panel.show_model_choice()
    with examples:
        input_panel.show_examples()
else:
    from pha_core.ui.sequences import table  # the first page does without pandas

    text.header("Sequences", "What was read, and what goes into the analysis.", EXPLANATION)
    adding.finish_adding()
    with st.container(horizontal=True, vertical_alignment="center", key="summary"):
        table.show_summary()
        st.button(
            "Load other sequences",
            icon=":material/upload:",
            type="tertiary",
            on_click=lambda: st.session_state.update(replacing=True),
        )
        if workspace.keeps_alignment:
            widgets.page_button("View the alignment", "alignment", primary=True)
        if len(workspace.included) == 1:
            widgets.page_button("Find its relatives", "search", primary=True)
        elif not workspace.keeps_alignment:
            if "clusters" in workspace.colourings:
                widgets.page_button("Find clusters", "epsilon", primary=True)
            widgets.page_button("Align", "alignment")
    with st.container():
        table.show_origin()
        input_panel.show_reading_offer()
    with st.container():  # one slot, so that the table is not built anew
        curation.show_tools()
    listed, choices = st.columns([7, 4], gap="large")
    with listed:
        table.show_table()
    with choices:
        adding.show_adding()
        st.subheader("Model", anchor=False)
        model_panel.show_model_choice()
        with st.expander("Labels and groups", key="labels-and-groups"):
            groups_panel.show_labels()
            groups_panel.show_groups()
library.load_library()
