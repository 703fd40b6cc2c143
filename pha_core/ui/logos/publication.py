"""The publication figure on the Logos page."""

import streamlit as st

from pha_core.figures.family_tables import heights_table
from pha_core.ui import options, text
from pha_core.ui.drawing import save_drawing, show_drawing
from pha_core.ui.logos.controls import choose_columns, explain_no_columns
from pha_core.ui.tree.panel import tree_controls
from pha_core.views.logos import Family
from pha_core.views.tree import chosen_phylogeny


def show_publication(family: Family) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if options.control("figure_rows", width=190) == "representatives":
            options.control("figure_count", st.number_input, width=130)
        columns = choose_columns(family, "figure")
    with st.expander("Tree settings"), st.container(horizontal=True, vertical_alignment="bottom"):
        tree_controls(family.work)
    if not len(columns):
        explain_no_columns()
        return
    shown = chosen_phylogeny(family.work)
    if shown.notices:
        text.caution(text.plain(" ".join(shown.notices)))
    with text.explained():
        drawing, caption = family.figure(shown, columns)
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.caption(f"{caption} Text stays editable in SVG and PDF.")
            save_drawing(drawing, "figure", lambda: heights_table(family.stack, columns))
        show_drawing(drawing, "figure")
