"""The marks and panels that lesson pictures are made of. Traces are plain dicts: they are quick."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from pha_core.figures import theme
from pha_core.figures.shapes import polylines
from pha_core.runtime.arrays import Floats, Ints

Trace = dict[str, Any]
BLUE, AMBER = theme.PALETTE[:2]
_BLANK = theme.translucent(theme.MUTED, 0.1)
# Positive is blue and negative is orange, in cells as in wires.
SIGNED = [
    [0, theme.BAD],
    [0.49, theme.translucent(theme.BAD, 0.08)],
    [0.5, _BLANK],
    [0.51, theme.translucent(theme.GOOD, 0.08)],
    [1, theme.GOOD],
]
AMOUNT = [[0, _BLANK], [0.03, theme.translucent(theme.ACCENT, 0.08)], [1, theme.ACCENT]]
HIDDEN = {"visible": False}
# A light disc with dark text, on either page colour. lesson.css recolours all other text.
NODE, ON_NODE = "#C9CED6", "#10151B"
_FONT = {"size": 14}


def panel(
    title: str,
    traces: Sequence[Trace],
    x: dict[str, Any] | None = None,
    y: dict[str, Any] | None = None,
    **layout: Any,
) -> go.Figure:
    """A titled picture. An axis that is not described is hidden; named traces get a legend."""
    legend = any(trace.get("showlegend") for trace in traces)
    figure = theme.new_figure(
        title={"text": title, "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 4}, "font_size": 15},
        font=_FONT,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": _FONT},
        showlegend=legend,
        margin={"t": 58 if legend else 32, "b": 14},
        xaxis=x or HIDDEN,
        yaxis=y or HIDDEN,
        dragmode=False,
        **layout,
    )
    return figure.add_traces(list(traces))


def axis(title: str, span: ArrayLike | None = None, **more: Any) -> dict[str, Any]:
    ends = {} if span is None else {"range": np.asarray(span).tolist()}
    return {"title": {"text": title, "font": _FONT}, "tickfont": {"size": 13}} | ends | more


def plane(
    title: str, traces: Sequence[Trace], holding: Floats, room: float = 0.08, **layout: Any
) -> go.Figure:
    """Equal scales and no axes, around these points and `room` times their extent."""
    low, high = holding.min(axis=0), holding.max(axis=0)
    x, y = np.column_stack([low, high]) + room * (high - low).max() * np.array([-1, 1])
    across, up = HIDDEN | {"range": x.tolist()}, HIDDEN | {"range": y.tolist(), "scaleanchor": "x"}
    return panel(title, traces, across, up, **layout)


def _trace(x: ArrayLike, y: ArrayLike, name: str, **more: Any) -> Trace:
    named = {"name": name, "showlegend": True} if name else {"showlegend": False}
    return {"type": "scatter", "x": x, "y": y, "hoverinfo": "skip"} | named | more


def dots(
    points: ArrayLike,
    colour: Any,
    name: str = "",
    size: Any = 12,
    symbol: Any = "circle",
    **more: Any,
) -> Trace:
    x, y = np.reshape(points, (-1, 2)).T
    marker = {"color": colour, "size": size, "symbol": symbol, "opacity": 1}
    if "open" in symbol:
        marker["line"] = {"width": 2.5}
    return _trace(x, y, name, **{"mode": "markers", "marker": marker} | more)


def words(
    points: ArrayLike, texts: Sequence[str], position: Any = "middle center", **font: Any
) -> Trace:
    x, y = np.reshape(points, (-1, 2)).T
    look = {"textposition": position, "textfont": _FONT | font, "cliponaxis": False}
    return _trace(x, y, "", mode="text", text=list(texts), **look)


def curve(
    x: ArrayLike, y: ArrayLike, colour: str, name: str = "", width: float = 3, **line: Any
) -> Trace:
    return _trace(x, y, name, mode="lines", line={"color": colour, "width": width} | line)


def path(points: Floats, colour: str, **line: Any) -> Trace:
    return curve(points[:, 0], points[:, 1], colour, **line)


def segments(
    starts: Floats, ends: Floats, colour: str, name: str = "", width: float = 2, **line: Any
) -> Trace:
    x, y = (polylines(starts[:, k], ends[:, k]) for k in (0, 1))
    return curve(x, y, colour, name, width, **line)


def filled(polygons: Floats, colour: str) -> Trace:
    """Polygons by corners by two. Those that turn the same way merge where they overlap."""
    closed = np.concatenate([polygons, polygons[:, :1]], axis=1)
    x, y = (polylines(*closed[:, :, k].T) for k in (0, 1))
    return _trace(x, y, "", mode="lines", line={"width": 0}, fill="toself", fillcolor=colour)


def discs(centres: Floats, radius: float, colour: str) -> Trace:
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    return filled(
        centres[:, None] + radius * np.column_stack([np.cos(angles), np.sin(angles)]), colour
    )


def bars(x: ArrayLike, y: ArrayLike, colour: Any, name: str = "", **more: Any) -> Trace:
    look = {"type": "bar", "marker": {"color": colour, "line": {"width": 0}}, "hoverinfo": "x+y"}
    return _trace(x, y, name, **look | more)


def cursor(x: float) -> dict[str, Any]:
    """A layout shape that marks the control's value."""
    line = {"color": theme.HIGHLIGHT, "width": 2.5}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}


def band(low: float, high: float, colour: str = theme.ACCENT, label: str = "") -> dict[str, Any]:
    return {
        "type": "rect",
        "x0": low,
        "x1": high,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "fillcolor": theme.translucent(colour, 0.14),
        "line": {"width": 0},
        "layer": "below",
        "label": {"text": label, "textposition": "top right", "font": _FONT},
    }


def frame(
    rows: ArrayLike, columns: ArrayLike, colour: str = theme.HIGHLIGHT, width: float = 3
) -> dict[str, Any]:
    """A layout shape round these rows and columns of a table, or round one cell."""
    (x0, x1), (y0, y1) = ((np.min(each) - 0.5, np.max(each) + 0.5) for each in (columns, rows))
    line = {"color": colour, "width": width}
    return {"type": "rect", "x0": x0, "x1": x1, "y0": y0, "y1": y1, "line": line}


def mirrored_frames(pair: Sequence[int]) -> list[dict[str, Any]]:
    """Round a pair's two cells in a symmetric table."""
    return [frame(row, column) for row, column in zip(pair, pair[::-1], strict=True)]


def cells(
    values: ArrayLike, colours: list[Any], low: float, high: float, hover: bool = True, **more: Any
) -> Trace:
    look = {"colorscale": colours, "zmin": low, "zmax": high, "showscale": False}
    note = {"hovertemplate": "%{z:.3g}<extra></extra>"} if hover else {"hoverinfo": "skip"}
    return {"type": "heatmap", "z": values} | look | note | more


def labelled_axis(title: str, names: Sequence[str], down: bool = False) -> dict[str, Any]:
    """For the rows (`down`) or the columns of a table."""
    span = [-0.55, len(names) - 0.45]
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names), "showgrid": False}
    return axis(title, span[::-1] if down else span, constrain="domain", **ticks)


def table(
    title: str,
    values: np.ndarray,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    titles: tuple[str, str] = ("", ""),
    number: str = "",
    top: float | None = None,
    signed: bool = False,
    square: bool = True,
    **layout: Any,
) -> go.Figure:
    """Shaded cells, which show their values if a `number` format is given. `titles`: rows first."""
    top = top or float(np.nanmax(np.abs(values), initial=1e-9))
    traces = [cells(values, SIGNED if signed else AMOUNT, -top * signed, top, xgap=2, ygap=2)]
    if number:
        traces[0]["opacity"] = 0.7  # the page's own text colour then reads on every cell
        row, column = np.nonzero(~np.isnan(values))
        texts = [written(value, number) for value in values[row, column]]
        size = 18 if max(values.shape) <= 6 else 13
        traces.append(words(np.column_stack([column, row]), texts, size=size))
    down = labelled_axis(titles[0], rows, down=True) | ({"scaleanchor": "x"} if square else {})
    return panel(title, traces, labelled_axis(titles[1], columns), down, **layout)


def residue_map(
    title: str, traces: Sequence[Trace], shape: tuple[int, ...], titles: tuple[str, str]
) -> go.Figure:
    """Square cells, numbered from 1 at the top left. `titles`: rows first."""
    plain = {"showgrid": False, "constrain": "domain"}
    down = axis(titles[0], (shape[0] + 0.5, 0.5), scaleanchor="x", **plain)
    return panel(title, traces, axis(titles[1], (0.5, shape[1] + 0.5), **plain), down)


def off_diagonal(values: Floats) -> Floats:
    """For a table whose diagonal means nothing, and is left blank."""
    return np.where(np.eye(len(values), dtype=bool), np.nan, values)


def progress_curve(title: str, values: Floats, step: int, y_title: str) -> go.Figure:
    """A curve that is drawn up to `step`, over a faint trace of the rest."""
    steps = np.arange(len(values))
    traces = [
        curve(steps, values, theme.FAINT),
        curve(steps[: step + 1], values[: step + 1], theme.ACCENT),
        dots([step, values[step]], theme.HIGHLIGHT, cliponaxis=False),
    ]
    return panel(title, traces, axis("Step"), axis(y_title, rangemode="tozero"))


def written(value: float | np.floating[Any], number: str = "g") -> str:
    """With a real minus sign."""
    return format(value, number).replace("-", "−")


def numbered(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


def group_colours(slots: Ints) -> list[str]:
    return [theme.group_colour(slot) for slot in slots.tolist()]
