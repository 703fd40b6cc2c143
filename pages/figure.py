"""The alignment as a figure for a paper."""

import streamlit as st

from pha_core.formats.tables import format_frame
from pha_core.ui import charts, options, results, text, widgets
from pha_core.ui.alignment.tracks import show_hidden_marks
from pha_core.ui.drawing import show_drawing
from pha_core.ui.logos.controls import choose_columns
from pha_core.views.figure import chosen_figure
from pha_core.views.logos import Family

WIDTHS = {85: "85 mm, one column", 180: "180 mm, a page"}
OTHER_WIDTHS = (89, 114, 140, 170, 183)

text.header(
    "Figure",
    "The alignment at a journal's width, ready to print.",
    """
**White on red** is a residue that every row shown has. **Red in a blue frame** is a column in which
most rows have similar residues.

The numbers above are those of the **reference**, whose name is bold. Those beside a row are that
protein's own. `(12)` stands for twelve residues that are not shown. A band of colour is the row's
cluster or group.

**Tracks**, such as helices and strands, and your **marks** come from the Alignment page. Columns
that you select there get a pointer here.

In the SVG and the PDF, text stays text. Print them at the chosen width.
""",
)
work = results.work()
family = Family.of(work)

with st.container(horizontal=True, vertical_alignment="bottom"):
    widths = sorted({*WIDTHS, *OTHER_WIDTHS, work.options.figure.width})
    options.control(
        "figure_width", offered={k: WIDTHS.get(k, f"{k} mm") for k in widths}, width=185
    )
    if options.control("figure_rows", width=185) == "representatives":
        options.control("figure_count", st.number_input, width=90)
    choose_columns(family, "figure")
with (bar := st.container(horizontal=True, vertical_alignment="center")):
    for name in "tracks", "tree", "logos":
        options.control(f"figure_{name}")
    with widgets.Popover("Style", icon=":material/palette:"):
        if options.control("figure_colours", st.radio) != "viewer":
            options.control("figure_similar")
        options.control("figure_font")

figure, rows = chosen_figure(family)
count, page = len(figure.pages), 1
with bar:
    if count > 1:
        pages = {k: f"Page {k} of {count}" for k in range(1, count + 1)}
        page = options.control(
            "figure_page", offered=pages, label_visibility="collapsed", width=130
        )
    charts.downloads("figure", png=figure.png, tsv=lambda: format_frame(rows))
    widgets.download("SVG", figure.svg, "figure.svg", icon=":material/download:")
    widgets.download("PDF", figure.pdf, "figure.pdf", icon=":material/download:", type="primary")
show_hidden_marks(work.workspace)
if figure.notices:
    text.caution(text.plain(" ".join(figure.notices)))
show_drawing(figure.pages[page - 1], "figure", on_paper=True)
st.caption(text.plain(figure.caption), text_alignment="center")
