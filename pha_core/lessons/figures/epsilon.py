"""Clustered points in a plane, and what epsilon does to them."""

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme
from pha_core.lessons.epsilon import Clustered, gap_between_groups
from pha_core.lessons.figures import parts
from pha_core.lessons.figures.parts import axis, dots


def _colours(found: Clustered) -> np.ndarray:
    slots = np.append(found.clusters.slots, -1)[found.clusters.labels]
    return np.array(parts.group_colours(slots))


def clustered_points(found: Clustered, kinds: bool = False) -> go.Figure:
    """With `kinds`, core points show their reach, and border and noise points their own symbols."""
    points, colours, noise = found.points, _colours(found), found.clusters.labels < 0
    first, second = np.nonzero(np.triu(found.near & (found.core | found.core[:, None]), 1))
    traces = [
        parts.segments(
            points[first], points[second], theme.translucent(theme.MUTED, 0.45), width=1.2
        )
    ]
    if kinds:
        reach = theme.translucent(theme.MUTED, 0.14)
        traces.insert(0, parts.discs(points[found.core], found.clusters.epsilon, reach))
        for name, chosen, symbol in (
            ("Core", found.core, "circle"),
            ("Border", ~found.core & ~noise, "circle-open"),
            ("Noise", noise, "x"),
        ):
            traces.append(dots(points[chosen], colours[chosen].tolist(), name, 14, symbol))
    else:
        traces.append(dots(points, colours.tolist(), size=13))
    alone = " (grey: alone)" if theme.MUTED in colours[~noise] else ""
    return parts.plane(f"Points within epsilon are linked{alone}", traces, points)


def merge_diagram(found: Clustered, top: float) -> go.Figure:
    """The H0 bars of the distance matrix, each ending in its death, over the groups' gap."""
    deaths, gap = found.sweep.hierarchy.heights, gap_between_groups(found)
    ends = np.column_stack([deaths, np.arange(len(deaths), 0, -1)])
    colours = np.where(deaths <= found.clusters.epsilon, theme.MUTED, parts.BLUE).tolist()
    traces = [
        parts.segments(ends * (0, 1), ends, theme.translucent(parts.BLUE, 0.35), width=3),
        dots(ends, colours, size=9),
    ]
    shapes = [parts.band(*gap, label="Gap")] if gap else []
    shapes.append(parts.cursor(found.clusters.epsilon))
    up = axis("One bar for each merge", showticklabels=False, showgrid=False)
    return parts.panel(
        "Where clusters merge (H0 of the distances)",
        traces,
        axis("Epsilon", (0, top)),
        up,
        shapes=shapes,
    )


def point_silhouettes(found: Clustered) -> go.Figure:
    values = found.clusters.silhouettes
    order = np.lexsort((-values, found.clusters.labels))
    trace = parts.bars(
        np.arange(len(order)),
        values[order].round(2),
        _colours(found)[order].tolist(),
        hoverinfo="y",
    )
    across = axis("Points, by cluster", (-1, len(order)))
    return parts.panel("Each point's silhouette", [trace], across, axis("Silhouette", (-1, 1)))


def silhouette_curve(found: Clustered, top: float) -> go.Figure:
    sweep = found.sweep
    trace = parts.curve(
        np.repeat([*sweep.epsilons, top], 2)[1:-1], np.repeat(sweep.silhouettes, 2), theme.ACCENT
    )
    across, up = axis("Epsilon", (0, top)), axis("Mean silhouette", (-1, 1))
    return parts.panel(
        "At every epsilon", [trace], across, up, shapes=[parts.cursor(found.clusters.epsilon)]
    )
