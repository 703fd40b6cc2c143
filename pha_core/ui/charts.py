"""Charts as every page shows them: themed, selectable, and downloadable with their data."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import plotly.graph_objects as go
import streamlit as st

from pha_core.figures.data import figure_table
from pha_core.formats.tables import format_frame, safe_name
from pha_core.ui import jobs, visit, widgets
from pha_core.ui.library import library_address
from pha_core.ui.scripts import source

if TYPE_CHECKING:
    import pandas as pd

Height = int | Literal["stretch"]
OnSelect = Callable[[list[Any]], None]


def show_chart(
    figure: go.Figure,
    name: str,
    *,
    data: "Callable[[], pd.DataFrame] | None" = None,
    height: Height | None = None,
    on_select: OnSelect | None = None,
    lasso: bool = True,
    key: str | None = None,
) -> None:
    """`name` names the downloads, and the chart too unless `key` does.

    `data` defaults to the values that the traces hold. `on_select` gets the `customdata` of the
    chosen points, before the next rerun. A figure that sets `uirevision` keeps its zoom.
    """
    key, table = key or name, data or partial(figure_table, figure)
    with st.container(key=f"chart-{key}", gap=None):
        show_plot(figure, key, height or figure.layout.height or 380, name, on_select, lasso)
        with st.container(horizontal=True, horizontal_alignment="right", key=f"saves-{key}"):
            # The browser draws the chart, so it also writes the SVG: see chart.js.
            off = " disabled" if jobs.is_updating() else ""
            st.html(f'<button class="pha-save-svg"{off}>SVG</button>', width="content")
            _download(
                "Data", f"{safe_name(name)}.tsv", lambda: format_frame(table()), f"data-{key}"
            )


def show_plot(
    figure: go.Figure,
    key: str,
    height: Height,
    name: str = "chart",
    on_select: OnSelect | None = None,
    lasso: bool = False,
) -> None:
    """The figure alone, without its downloads."""
    key = f"plot-{key}".replace("__", "_ _")  # a component's key may not hold two underscores

    def select(selection: dict[str, Any]) -> None:
        if on_select:
            on_select(selection["carried"])

    data = {
        "figure": figure.to_json(validate=False),
        "library": library_address(),
        "fileName": safe_name(name),
        "large": visit.current().large_text,
        "selectable": on_select is not None,
        "lasso": lasso and on_select is not None,
    }
    component = st.components.v2.component(
        "pha_chart",
        html='<div class="pha-chart"><div></div></div>',
        js=source("assets/chart.js"),
        isolate_styles=False,
    )
    selected = widgets.receiver(key, "selection", select)
    component(key=key, data=data, height=height, on_selection_change=selected)


def downloads(name: str, **makers: Callable[[], str | bytes]) -> None:
    """One small button per file extension. Nothing is made until it is clicked."""
    with st.container(horizontal=True, horizontal_alignment="right", key=f"saves-row-{name}"):
        for extension, make in makers.items():
            label = "Data" if extension == "tsv" else extension.upper()
            _download(label, f"{safe_name(name)}.{extension}", make, f"{extension}-{name}")


def _download(label: str, file_name: str, make: Callable[[], str | bytes], key: str) -> None:
    widgets.download(label, make, file_name, key=key, type="tertiary")
