"""The figure for a paper, on the Alignment page."""

import streamlit as st

from pha_core.formats.tables import format_frame
from pha_core.types.alignment import Alignment
from pha_core.ui import charts, options, results, text
from pha_core.ui.drawing import show_drawing
from pha_core.ui.logos.controls import choose_columns
from pha_core.views.figure import chosen_figure
from pha_core.views.logos import Family

_WIDTHS = {85: "85 mm, one column", 180: "180 mm, a page"}
_OTHER_WIDTHS = (89, 114, 140, 170, 183)


def show_figure(alignment: Alignment) -> None:
    family = Family.of(results.work())
    _controls(family)
    with text.explained():
        figure, rows = chosen_figure(family)
        count, page = len(figure.pages), 1
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.caption(text.plain(figure.caption))
            if count > 1:
                pages = {k: f"Page {k} of {count}" for k in range(1, count + 1)}
                page = options.control(
                    "figure_page", offered=pages, label_visibility="collapsed", width=150
                )
            with st.container(width=230):
                charts.downloads(
                    "figure",
                    svg=figure.svg,
                    pdf=figure.pdf,
                    png=figure.png,
                    tsv=lambda: format_frame(rows),
                )
        if figure.notices:
            text.caution(text.plain(" ".join(figure.notices)))
        show_drawing(figure.pages[page - 1], "figure", on_paper=True)


def _controls(family: Family) -> None:
    widths = sorted({*_WIDTHS, *_OTHER_WIDTHS, family.work.options.figure.width})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        offered = {each: _WIDTHS.get(each, f"{each} mm") for each in widths}
        options.control("figure_width", offered=offered, width=185)
        if options.control("figure_rows", width=185) == "representatives":
            options.control("figure_count", st.number_input, width=90)
        choose_columns(family, "figure")
    with st.container(horizontal=True, vertical_alignment="center"):
        for name in "tracks", "tree", "logos":
            options.control(f"figure_{name}")
        with st.popover("Style", icon=":material/palette:"):
            if options.control("figure_colours", st.radio) != "viewer":
                options.control("figure_similar")
            options.control("figure_font")
        st.caption("Select columns in the viewer to point at them.")
