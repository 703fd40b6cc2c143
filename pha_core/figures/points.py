"""Sequences as points that carry their ids: the marks of projections and the leaves of trees."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from pha_core.figures import theme
from pha_core.figures.theme import Trace
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Shading:
    """A number for each sequence, shown on a colour scale. NaN is unknown, and drawn grey."""

    title: str
    values: Floats


def point_traces(
    ids: tuple[str, ...],
    points: Floats,
    colouring: Grouping | Shading,
    selected: Collection[str] = (),
    size: float = 9,
) -> list[Trace]:
    """Plotly traces for points by 2 or 3 axes, with a ring round the `selected`."""
    names, solid = np.array(ids, object), points.shape[1] == 3
    kind, size = ("scatter3d", size * 0.55) if solid else ("scatter", size)

    def trace(rows: Ints, name: str, notes: list[str], **marker: Any) -> Trace:
        pairs = zip(names[rows], notes, strict=True)
        return {
            "type": kind,
            **dict(zip("xyz", points[rows].T, strict=False)),
            "mode": "markers",
            "name": theme.escape(name),
            "customdata": names[rows],
            "hovertext": np.array([f"{theme.escape(a)}<br>{theme.escape(b)}" for a, b in pairs]),
            "hovertemplate": "%{hovertext}<extra></extra>",
            "marker": {"size": size, "opacity": 0.9, **marker},
            **({} if solid else {"unselected": {"marker": {"opacity": 0.9}}}),
        }

    traces: list[Trace] = []
    if isinstance(colouring, Shading):
        known = np.flatnonzero(~np.isnan(colouring.values))
        unknown, values = np.flatnonzero(np.isnan(colouring.values)), colouring.values[known]
        bar = {"title": {"text": theme.escape(colouring.title), "side": "right"}, "thickness": 12}
        notes = [f"{colouring.title}: {value:.4g}" for value in values.tolist()]
        scale = {"color": values, "colorscale": theme.SEQUENTIAL, "colorbar": bar}
        rim = {"line": {"width": 0 if solid else 0.5, "color": theme.MUTED}}
        traces.append(trace(known, colouring.title, notes, **scale, **rim) | {"showlegend": False})
        traces.append(trace(unknown, "No value", ["No value"] * len(unknown), color=theme.MUTED))
    else:
        slots = colouring.row_slots
        for name, rows, slot in colouring.legend():
            notes = [colouring.name_of(label) for label in colouring.labels[rows].tolist()]
            points_of = trace(rows, f"{name} ({len(rows):,})", notes, **_looks(slots[rows]))
            traces.append(points_of)
            if slot is None:
                traces.append(_words_in_legend(points_of["name"], kind, "xyz"[: points.shape[1]]))
                points_of |= {"showlegend": False, "legendgroup": points_of["name"]}

    chosen = set(selected)
    if rings := [row for row, name in enumerate(ids) if name in chosen]:
        ring = {"symbol": "circle-open", "color": theme.HIGHLIGHT, "size": size * 1.7}
        name = f"Selected ({len(rings):,})"
        traces.append(trace(np.array(rings), name, ["Selected"] * len(rings), **ring))
    return [each for each in traces if len(each["x"])]


def _looks(slots: Ints) -> dict[str, Any]:
    """One colour and symbol if all points share them, which plotly draws faster than a list."""
    colours = [theme.group_colour(slot) for slot in slots.tolist()]
    symbols = [theme.group_symbol(slot) for slot in slots.tolist()]
    if (slots == slots[0]).all():
        return {"color": colours[0], "symbol": symbols[0]}
    return {"color": np.array(colours), "symbol": np.array(symbols)}


def _words_in_legend(name: str, kind: str, axes: str) -> Trace:
    """An entry without a mark, where plotly would show that of the first point."""
    blank = {"mode": "markers", "marker": {"color": theme.CLEAR}, "legendgroup": name}
    return {"type": kind, "name": name, **{axis: [None] for axis in axes}, **blank}
