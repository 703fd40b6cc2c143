"""Sequences as points that carry their ids: the marks of projections and the leaves of trees."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from pha_core.arrays import Floats, Ints
from pha_core.figures import theme
from pha_core.grouping import Grouping

Trace = dict[str, Any]
Entry = tuple[str, Ints, dict[str, Any]]  # a name, its rows and their marker
_LEGEND_ENTRIES = 12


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
    size = size * 0.55 if solid else size

    def trace(rows: Ints, name: str, notes: list[str], **marker: Any) -> Trace:
        pairs = zip(names[rows], notes, strict=True)
        return {
            "type": "scatter3d" if solid else "scatter",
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
        for name, rows, marker in _legend_entries(colouring):
            notes = [colouring.name_of(label) for label in colouring.labels[rows].tolist()]
            traces.append(trace(rows, f"{name} ({len(rows):,})", notes, **marker))

    chosen = set(selected)
    if rings := [row for row, name in enumerate(ids) if name in chosen]:
        ring = {"symbol": "circle-open", "color": theme.HIGHLIGHT, "size": size * 1.7}
        name = f"Selected ({len(rings):,})"
        traces.append(trace(np.array(rings), name, ["Selected"] * len(rings), **ring))
    return [each for each in traces if len(each["x"])]


def _legend_entries(grouping: Grouping) -> list[Entry]:
    """The largest groups, then all the others as one entry, which keeps their own colours."""
    named = np.sort(np.argsort(-grouping.sizes, kind="stable")[:_LEGEND_ENTRIES])
    entries: list[Entry] = []
    for label in [*named.tolist(), -1]:
        slot = -1 if label < 0 else grouping.slots[label]
        marker = {"color": theme.group_colour(slot), "symbol": theme.group_symbol(slot)}
        entries.append((grouping.name_of(label), grouping.members(label), marker))
    others = np.flatnonzero((grouping.labels >= 0) & ~np.isin(grouping.labels, named))
    if len(others):
        slots = np.array(grouping.slots)[grouping.labels[others]].tolist()
        looks = {
            "color": [theme.group_colour(slot) for slot in slots],
            "symbol": [theme.group_symbol(slot) for slot in slots],
        }
        entries.insert(-1, (f"{len(grouping.names) - len(named):,} smaller groups", others, looks))
    return entries
