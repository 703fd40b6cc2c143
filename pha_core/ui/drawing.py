"""A `Drawing` in a page: inline SVG that takes the page's text colour, with clickable columns."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from pha_core.figures.drawing import Drawing
from pha_core.formats.tables import format_frame
from pha_core.ui import charts, text, visit, widgets

_CSS = """
svg { display: block; width: 100%; color: var(--st-text-color); user-select: none; }
.paper { padding: 24px; margin: 4px auto; background: #fff; box-shadow: 0 1px 5px #0005; }
.paper svg { color: #1C2530; user-select: text; }
.clickable [data-column] { cursor: pointer; }
[data-column]:hover { fill-opacity: 0.12; }
"""
# The markup comes from `Drawing.svg`, which escapes all text.
_JS = """
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector("[data-holder]");
  if (holder.drawn !== data.svg) holder.innerHTML = holder.drawn = data.svg;
  holder.style.maxWidth = `${data.width}px`;
  holder.className = data.clickable ? "clickable" : data.paper ? "paper" : "";
  holder.onclick = ({ target }) => {
    if (data.clickable && target.dataset.column) setTriggerValue("column", target.dataset.column);
  };
}
"""
_PIXELS_PER_POINT = 1.6
_LARGE_PIXELS_PER_POINT = 2.4
_PAPER_ZOOM = 1.2  # its type is smaller


def show_drawing(
    drawing: Drawing,
    key: str,
    on_column: Callable[[int], None] | None = None,
    on_paper: bool = False,
) -> None:
    """`on_column` gets the column that was clicked, before the next rerun. A drawing
    `on_paper` is black on white in any theme."""

    def click(column: str) -> None:
        if on_column:
            on_column(int(column))

    if drawing.notice:
        text.caution(drawing.notice)
    zoom = _LARGE_PIXELS_PER_POINT if visit.current().large_text else _PIXELS_PER_POINT
    data = {
        "svg": drawing.svg(on_screen=True),
        "width": drawing.width * zoom * (_PAPER_ZOOM if on_paper else 1),
        "clickable": on_column is not None,
        "paper": on_paper,
    }
    component = st.components.v2.component(
        "pha_drawing", html="<div data-holder></div>", css=_CSS, js=_JS
    )
    clicked = widgets.receiver(f"drawing-{key}", "column", click)
    component(key=f"drawing-{key}", data=data, on_column_change=clicked)


def save_drawing(drawing: Drawing, name: str, data: Callable[[], pd.DataFrame]) -> None:
    charts.downloads(
        name, svg=drawing.svg, pdf=drawing.pdf, png=drawing.png, tsv=lambda: format_frame(data())
    )
