"""The numbers behind a plotly figure, as one table."""

import html
import re
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

_TAG = re.compile(r"<[^>]*>")


def true_x(title: str) -> dict[str, str]:
    """The `meta` of a trace that may be drawn aside, and has its real x values in `customdata`."""
    return {"true_x": title}


def figure_table(figure: go.Figure) -> pd.DataFrame:
    """A row for each point or cell of each trace, with columns named after the axes."""
    tables = [_trace_table(figure, trace, k) for k, trace in enumerate(figure.data, 1)]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _trace_table(figure: go.Figure, trace: Any, number: int) -> pd.DataFrame:
    axes = {axis: trace[axis] for axis in "xyz" if axis in trace and trace[axis] is not None}
    if trace.type == "heatmap":
        cells = np.asarray(axes["z"])
        rows, columns = np.indices(cells.shape).reshape(2, -1)
        axes = {
            "x": np.asarray(axes["x"])[columns] if "x" in axes else _steps(trace, "x", columns),
            "y": np.asarray(axes["y"])[rows] if "y" in axes else _steps(trace, "y", rows),
            "z": cells.ravel(),
        }
    values: dict[str, Any] = {}
    if isinstance(trace.meta, dict) and "true_x" in trace.meta:
        values[trace.meta["true_x"]] = trace.customdata
        del axes["x"]
    for axis, column in axes.items():
        title = _axis_title(figure, trace, axis)
        values[f"{title} ({axis})" if title in values else title or axis] = column
    size = max(map(len, values.values()), default=0)
    for extra in ("base", "text", "hovertext"):
        if extra in trace and np.ndim(trace[extra]) == 1 and len(trace[extra]) == size:
            values[extra] = trace[extra]
    table = pd.DataFrame({name: pd.Series(list(column)) for name, column in values.items()})
    table = table.dropna(how="all")  # the breaks between line segments
    table.insert(0, "series", trace.name or f"series {number}")
    return table.map(_as_written)


def _steps(trace: Any, axis: str, positions: np.ndarray) -> np.ndarray:
    return (trace[f"{axis}0"] or 0) + (trace[f"d{axis}"] or 1) * positions


def _axis_title(figure: go.Figure, trace: Any, axis: str) -> str:
    if "scene" in trace:
        title = figure.layout[trace.scene or "scene"][f"{axis}axis"].title
    elif axis == "z":
        title = trace.colorbar.title
    else:
        title = figure.layout[f"{axis}axis{(trace[f'{axis}axis'] or axis)[1:]}"].title
    return str(_as_written(title.text or ""))


def _as_written(value: Any) -> Any:
    """A label without plotly's markup, and with users' text as they gave it."""
    return html.unescape(_TAG.sub(" ", value)).strip() if isinstance(value, str) else value
