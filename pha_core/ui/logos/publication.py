"""The publication figure on the Logos page."""

from dataclasses import replace

import streamlit as st

from pha_core.family.divergence import units_of
from pha_core.figures.family_tables import heights_table
from pha_core.figures.publication import (
    COLUMNS,
    MOST_ROWS,
    REPRESENTATIVES,
    publication_figure,
    representative_rows,
)
from pha_core.ui import state, text, widgets
from pha_core.ui.drawing import save_drawing, show_drawing
from pha_core.ui.logos.choices import Family, choose_columns, explain_no_columns
from pha_core.ui.tree.panel import chosen_tree, tree_controls


def show_publication(family: Family) -> None:
    workspace, grouping = state.workspace(), family.grouping
    with st.container(horizontal=True, vertical_alignment="bottom"):
        which = widgets.choice(
            "Sequences",
            ["Representatives", "Selected sequences"],
            "figure-rows",
            width=190,
            help="Representatives are spread over the groups and the tree.",
        )
        count = 0
        if which == "Representatives":
            count = st.number_input(
                "How many",
                2,
                MOST_ROWS,
                REPRESENTATIVES,
                key="figure-count",
                persist_state="session",
                width=130,
            )
        start = "Subfamily positions" if family.found.marked else "Main columns"
        columns = choose_columns(family, "figure", start, COLUMNS)
    with st.expander("Tree settings"), st.container(horizontal=True, vertical_alignment="bottom"):
        choices = tree_controls(grouping)
    if not len(columns):
        explain_no_columns()
        return
    tree = chosen_tree(family.alignment, choices)
    stack = replace(family.stack, selected=())
    if count:
        rows = representative_rows(tree, family.alignment, grouping, stack, columns, count)
    else:
        rows = [workspace.rows[name] for name in workspace.selected_ids]
    with text.explained():
        units = units_of(choices.correction)
        drawing = publication_figure(tree, family.alignment, grouping, stack, rows, columns, units)
        caption = choices.describe()
        if len(rows) < len(tree):
            caption = replace(choices, replicates=0).describe()
            caption += f" Pruned to {len(rows)} of {len(tree):,} sequences; the logos count all."
            caption += " Support is drawn only on the whole tree." if choices.replicates else ""
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.caption(f"{caption} Text stays editable in SVG and PDF.")
            save_drawing(drawing, "figure", lambda: heights_table(stack, columns))
        show_drawing(drawing, "figure")
