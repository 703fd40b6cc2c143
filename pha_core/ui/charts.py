"""Charts as every page shows them: themed, selectable, and downloadable with their data."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import plotly.graph_objects as go
import streamlit as st

from pha_core.figures.data import figure_table
from pha_core.formats.tables import format_frame, safe_name
from pha_core.ui import visit

if TYPE_CHECKING:
    import pandas as pd

Point = Mapping[str, Any]
SelectionMode = Literal["points", "box", "lasso"]
_LARGE_FONT = 17


def show_chart(
    figure: go.Figure,
    name: str,
    *,
    data: "Callable[[], pd.DataFrame] | None" = None,
    height: int | Literal["stretch"] | None = None,
    on_select: Callable[[list[Point]], None] | None = None,
    selection_mode: Sequence[SelectionMode] = ("points", "box", "lasso"),
    key: str | None = None,
) -> None:
    """`name` names the downloads, and the chart too unless `key` does.

    `data` defaults to the values that the traces hold. `on_select` runs before the next rerun.
    """
    key, file_name = key or name, safe_name(name)
    if visit.current().large_text:
        figure = _enlarged(figure)
    config = {
        "displaylogo": False,
        "modeBarButtonsToRemove": ["autoScale2d", "zoomIn2d", "zoomOut2d", "sendChartToCloud"],
        "toImageButtonOptions": {"format": "svg", "filename": file_name},
    }

    def selected() -> None:
        if on_select:
            on_select(list(st.session_state[f"plot-{key}"]["selection"]["points"]))

    table = data or partial(figure_table, figure)
    with st.container(key=f"chart-{key}", gap=None):
        st.plotly_chart(
            figure,
            key=f"plot-{key}",
            height=height or figure.layout.height or 380,
            config=config,
            on_select=selected if on_select else "ignore",
            selection_mode=selection_mode,
        )
        with st.container(horizontal=True, horizontal_alignment="right", key=f"saves-{key}"):
            # The browser draws the chart, so it also writes the SVG: see page.js.
            st.html('<button class="pha-save-svg">SVG</button>', width="content")
            _download("Data", f"{file_name}.tsv", lambda: format_frame(table()), f"data-{key}")


def downloads(name: str, **makers: Callable[[], str | bytes]) -> None:
    """One small button per file extension. Nothing is made until it is clicked."""
    with st.container(horizontal=True, horizontal_alignment="right", key=f"saves-row-{name}"):
        for extension, make in makers.items():
            label = "Data" if extension == "tsv" else extension.upper()
            _download(label, f"{safe_name(name)}.{extension}", make, f"{extension}-{name}")


def selected_ids(points: Iterable[Point]) -> tuple[str, ...]:
    """The id that each point carries as its `customdata`, or as the first item of it."""
    carried = (point["customdata"] for point in points if "customdata" in point)
    names = (each if isinstance(each, str) else _first(each) for each in carried)
    return tuple(dict.fromkeys(names))


def _first(items: Any) -> str:
    return str(items["0"] if isinstance(items, Mapping) else items[0])


def _download(label: str, file_name: str, make: Callable[[], str | bytes], key: str) -> None:
    st.download_button(label, make, file_name, key=key, type="tertiary", on_click="ignore")


def _enlarged(figure: go.Figure) -> go.Figure:
    font = {"size": _LARGE_FONT}
    figure = go.Figure(figure).update_layout(font=font, legend_font=font, hoverlabel_font=font)
    return figure.update_xaxes(tickfont=font, title_font=font).update_yaxes(
        tickfont=font, title_font=font
    )
