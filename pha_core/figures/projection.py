"""Projections, and the plots that say how far to trust them."""

from collections.abc import Collection
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pha_core.family.logo import ColumnNumbering
from pha_core.family.projection import Projection
from pha_core.figures import theme
from pha_core.figures.points import Shading, point_traces
from pha_core.figures.stacks import COLOURS
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.sequences import AMINO_ACIDS

_LOADINGS_SHOWN = 400
_LOADINGS_LETTERED = 60


def projection_figure(
    projection: Projection,
    colouring: Grouping | Shading | None = None,
    selected: Collection[str] = (),
) -> go.Figure:
    """Axes share one scale, so that distances on the page mean the same in every direction."""
    ids, points, names = projection.ids, projection.coordinates, projection.axis_names
    title = f"{projection.method} of {theme.escape(projection.source)}"
    legend = {"font": {"size": 11}, "bgcolor": theme.CLEAR, "tracegroupgap": 0}
    layout: dict[str, Any] = {
        "title": _title(title),
        "showlegend": True,
        "legend": legend | ({"x": 1, "xanchor": "right"} if isinstance(colouring, Shading) else {}),
        "uirevision": f"{title} {len(names)} {projection.stress}",
    }
    axes = {f"{a}axis": {"title": {"text": name}} for a, name in zip("xyz", names, strict=False)}
    if len(names) == 3:
        lines = {"gridcolor": theme.translucent(theme.MUTED, 0.5), "zeroline": False}
        flat = (np.ptp(points, axis=0) < 0.2 * np.ptp(points)).any()
        layout["scene"] = {name: axis | lines for name, axis in axes.items()} | {
            "aspectmode": "cube" if flat else "data",
            "camera": {"eye": {"x": 1.95, "y": 1.95, "z": 1.1}},
        }
    else:
        layout |= axes | {"yaxis": axes["yaxis"] | {"scaleanchor": "x"}}
        layout |= {"dragmode": "lasso", "clickmode": "event"}
    size = 10 if len(ids) <= 100 else 7 if len(ids) <= 600 else 5
    traces = point_traces(ids, points, colouring or Grouping.whole(ids), selected, size)
    return theme.build(traces, layout)


def shepard_figure(projection: Projection) -> go.Figure:
    """Pairs on the diagonal are drawn at their true distance."""
    given, drawn = projection.shepard.T.astype(np.float32)
    figure = theme.new_figure(
        "True distance",
        "Drawn distance",
        showlegend=False,
        title=_title(f"Shepard plot of {projection.method}"),
    )
    marker = {"size": 4, "color": theme.ACCENT, "opacity": 0.35 if len(given) > 200 else 0.8}
    figure.add_scatter(x=given, y=drawn, mode="markers", marker=marker, name="Pair")
    ends, line = [0, float(projection.shepard.max())], {"color": theme.MUTED, "dash": "dash"}
    return figure.add_scatter(x=ends, y=ends, mode="lines", line=line, name="Exact")


def scree_figure(explained: Floats, shown: int = 2) -> go.Figure:
    """The first `shown` bars are the axes of the picture."""
    axes = np.arange(1, len(explained) + 1)
    figure = theme.new_figure(
        "Principal component",
        "Share of variance",
        xaxis_dtick=1,
        yaxis={"tickformat": ".0%", "rangemode": "tozero"},
        legend=theme.LEGEND_ABOVE,
        title=_title("Scree plot"),
    )
    colours = [theme.ACCENT if axis <= shown else theme.MUTED for axis in axes]
    figure.add_bar(x=axes, y=explained, marker_color=colours, name="Each")
    line = {"color": theme.PALETTE[1]}
    return figure.add_scatter(x=axes, y=explained.cumsum(), line=line, name="Running total")


def loadings_figure(
    loadings: Floats, cells: Ints, numbering: ColumnNumbering, axis: int
) -> go.Figure:
    """The residues that push a sequence up or down one axis. Each point carries its column."""
    strongest = np.argsort(-np.abs(loadings[:, axis]), kind="stable")[:_LOADINGS_SHOWN]
    figure = theme.new_figure(
        f"Position in {theme.escape(numbering.reference)}",
        f"Loading on PC{axis + 1}",
        showlegend=False,
        dragmode="select",
        yaxis_zeroline=True,
    )
    for features in strongest[_LOADINGS_LETTERED:], strongest[:_LOADINGS_LETTERED]:
        columns, lettered = cells[features, 0], strongest[0] in features
        letters = [AMINO_ACIDS[code] for code in cells[features, 1]]
        colours = [COLOURS[letter] for letter in letters] if lettered else theme.MUTED
        figure.add_scatter(
            x=numbering.numbers[columns],
            y=loadings[features, axis],
            mode="markers+text" if lettered else "markers",
            marker={"size": 12 if lettered else 3, "color": colours, "opacity": 0.5 - lettered / 2},
            text=letters,
            textfont={"size": 13, "color": colours, "weight": 700},
            customdata=columns.tolist(),
            hovertext=[numbering.names[column] for column in columns],
            hovertemplate="%{text} at %{hovertext}: %{y:.3f}<extra></extra>",
        )
    return figure


def _title(text: str) -> dict[str, object]:
    return {"text": text, "font": {"size": 14}, "x": 0, "xref": "paper"}
