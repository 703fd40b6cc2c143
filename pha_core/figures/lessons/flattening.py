"""Pictures of PCA, MDS and the methods that keep neighbours."""

import numpy as np
import plotly.graph_objects as go

from pha_core.arrays import Floats, Ints, euclidean
from pha_core.family.projection import Projection
from pha_core.figures import theme
from pha_core.figures.lessons import parts
from pha_core.figures.lessons.parts import AMBER, BLUE, axis, dots
from pha_core.figures.shapes import polylines
from pha_core.lessons import axes, neighbours


def _colours(groups: Ints) -> list[str]:
    return [theme.group_colour(group) for group in groups.tolist()]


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
        dots(so_far[-1], _colours(scaling.groups), size=14),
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


def similar_points(points: Floats, similarities: Floats) -> go.Figure:
    traces = [
        parts.path(
            points[[i, j]],
            theme.translucent(theme.ACCENT, round(weight, 2)),
            width=1 + 5 * weight,
        )
        for i, j in zip(*np.triu_indices(len(points), 1), strict=True)
        if (weight := similarities[i, j]) > 0.02
    ]
    traces += [
        dots(points, parts.NODE, size=24),
        parts.words(points, parts.numbered(len(points)), color=parts.ON_NODE),
    ]
    return parts.plane("Thicker lines: more similar", traces, points)


def group_view(projection: Projection) -> go.Figure:
    points = projection.coordinates[:, ::-1]  # the widest axis upright, to suit a narrow panel
    title = f"{projection.method}: stress {projection.stress:.2f}"
    return parts.plane(title, [dots(points, _colours(neighbours.GROUPS), size=8)], points)


def factor_figure(prime: int) -> go.Figure:
    integers = neighbours.INTEGERS[:14]
    primes = neighbours.PRIMES[integers[-1] >= neighbours.PRIMES].tolist()
    table, column = neighbours.factor_table(integers)[:, : len(primes)], primes.index(prime)
    return parts.table(
        "The first rows of the data",
        table,
        [str(each) for each in integers],
        [str(each) for each in primes],
        titles=("Integer", "Prime factor"),
        number=".0f",
        square=False,
        shapes=[parts.frame((0, len(integers) - 1), (column, column))],
    )


def integer_figure(projection: Projection, prime: int) -> go.Figure:
    integers, points = neighbours.INTEGERS, projection.coordinates
    primes, multiples = np.isin(integers, neighbours.PRIMES), integers % prime == 0
    factors = [neighbours.PRIMES[row > 0].tolist() for row in neighbours.factor_table()]
    notes = np.array(
        [f"{n}: {', '.join(map(str, each))}" for n, each in zip(integers, factors, strict=True)]
    )
    traces = [
        dots(
            points[chosen],
            theme.translucent(colour, 0.75),
            name,
            9,
            symbol,
            hovertext=notes[chosen],
            hoverinfo="text",
        )
        for name, chosen, colour, symbol in (
            ("Other integers", ~primes & ~multiples, theme.MUTED, "circle"),
            ("Other primes", primes & ~multiples, BLUE, "diamond"),
            (f"Multiples of {prime}", multiples, theme.HIGHLIGHT, "circle"),
        )
    ]
    return parts.panel(f"{integers[0]} to {integers[-1]} by {projection.method}", traces)
