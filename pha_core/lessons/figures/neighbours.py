"""Similarities between points, and the pictures that each method makes of the same data."""

import numpy as np
import plotly.graph_objects as go

from pha_core.family.projection import Projection
from pha_core.figures import theme
from pha_core.lessons import neighbours
from pha_core.lessons.figures import parts
from pha_core.lessons.figures.parts import BLUE, dots
from pha_core.runtime.arrays import Floats


def point_table(title: str, values: Floats) -> go.Figure:
    names = parts.numbered(len(values))
    return parts.table(
        title, values, names, names, titles=("Point", "Point"), number=".1f", square=False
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
    title = f"{projection.method}<br>stress {projection.stress:.2f}"
    figure = parts.plane(
        title, [dots(points, parts.group_colours(neighbours.GROUPS), size=8)], points
    )
    return figure.update_layout(title_pad_t=20, margin_t=52)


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
        shapes=[parts.frame((0, len(integers) - 1), column)],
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
