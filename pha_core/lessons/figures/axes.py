"""Points projected onto an axis, and points that MDS moves into place."""

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme
from pha_core.figures.shapes import polylines
from pha_core.lessons import axes
from pha_core.lessons.figures import parts
from pha_core.lessons.figures.parts import AMBER, BLUE, axis, dots
from pha_core.runtime.arrays import euclidean


def shadow_figure(shadow: axes.Shadow) -> go.Figure:
    reach = 1.05 * np.linalg.norm(shadow.points, axis=1).max()
    line = np.outer([-reach, reach], axes.direction(shadow.degrees))
    traces = [
        parts.path(line, theme.translucent(BLUE, 0.5)),
        dots(shadow.points, theme.MUTED, "Data", 10),
        dots(shadow.rebuilt, BLUE, "Rebuilt from the axis", 8),
        parts.segments(shadow.points, shadow.rebuilt, AMBER, "Error", 1.5),
    ]
    return parts.plane(
        "Two features onto one axis", traces, np.vstack([shadow.points, -shadow.points])
    )


def variance_curves(shadow: axes.Shadow) -> go.Figure:
    angles = np.arange(0, 181, 2.5)
    kept = np.array([100 * axes.shadow(shadow.points, angle).kept for angle in angles])
    traces = [
        parts.curve(angles, kept, BLUE, "Variance kept"),
        parts.curve(angles, 100 - kept, AMBER, "Reconstruction error"),
    ]
    across, up = (
        axis("Angle of the axis (degrees)", (0, 180), dtick=45),
        axis("Share of all variance (%)", (0, 100)),
    )
    return parts.panel("At every angle", traces, across, up, shapes=[parts.cursor(shadow.degrees)])


def moving_points(scaling: axes.Scaling, step: int) -> go.Figure:
    so_far = scaling.layouts[: step + 1]
    traces = [
        parts.curve(polylines(*so_far[..., 0]), polylines(*so_far[..., 1]), theme.FAINT, width=2),
        dots(so_far[-1], parts.group_colours(scaling.groups), size=14),
    ]
    if scaling.names:
        traces.append(
            parts.words(so_far[-1], [f"{name}<br> " for name in scaling.names], "top center")
        )
    return parts.plane(
        "The points and their tracks", traces, scaling.layouts.reshape(-1, 2), room=0.14
    )


def distance_check(scaling: axes.Scaling, step: int) -> go.Figure:
    pairs, span = np.triu_indices(len(scaling.distances), 1), (0, 1.15 * scaling.distances.max())
    points = np.column_stack([scaling.distances[pairs], euclidean(scaling.layouts[step])[pairs]])
    traces = [
        parts.curve(span, span, theme.MUTED, width=1.5),
        dots(points, theme.translucent(theme.ACCENT, 0.55), size=13 if scaling.names else 7),
    ]
    return parts.panel(
        "One dot for each pair", traces, axis("True distance", span), axis("Drawn distance", span)
    )
