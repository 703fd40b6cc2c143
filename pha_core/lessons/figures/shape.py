"""Growing discs, a barcode that draws itself, and diagrams side by side."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme
from pha_core.figures.stacks import COLOURS
from pha_core.lessons.figures import parts
from pha_core.lessons.figures.parts import AMBER, BLUE, Trace, axis, dots, segments
from pha_core.lessons.shape import LENGTHS, Cloud, Kinship
from pha_core.runtime.arrays import Floats
from pha_core.topology.wasserstein import DIAGONAL, Matching

LARGEST_RADIUS = 2.0
_KINDS = {0: ("Pieces (H0)", BLUE), 1: ("Loops (H1)", AMBER)}
_GREEN, _PINK = theme.PALETTE[2:4]


def growing_discs(cloud: Cloud, radius: float) -> go.Figure:
    points = cloud.points
    edges, triangles = (points[cloud.simplices(corners, radius)] for corners in (2, 3))
    clockwise = np.linalg.det(triangles[:, 1:] - triangles[:, :1]) < 0
    triangles[clockwise] = triangles[clockwise, ::-1]
    traces = [
        parts.discs(points, radius, theme.translucent(theme.PALETTE[4], 0.2)),
        parts.filled(triangles, theme.translucent(AMBER, 0.45)),
        segments(edges[:, 0], edges[:, 1], BLUE, width=2 if len(edges) < 70 else 0.8),
        dots(points, BLUE, size=10),
    ]
    return parts.plane("Discs that touch are joined", traces, points, room=0.1)


def growing_barcode(cloud: Cloud, radius: float) -> go.Figure:
    everlasting = [[0, LARGEST_RADIUS]]
    traces, drawn = [], 0.0
    for dimension, bars in ((0, np.vstack([cloud.bars[0], everlasting])), (1, cloud.bars[1])):
        (name, colour), thickness = _KINDS[dimension], 1 + 1.5 * dimension
        rows = drawn + thickness * (1 + np.arange(len(bars)))
        lengths = np.clip(radius, *bars.T) - bars[:, 0]
        look = {
            "orientation": "h",
            "base": bars[:, 0],
            "width": 0.7 * thickness,
            "hoverinfo": "skip",
        }
        traces.append(parts.bars(lengths, rows, colour, name, **look))
        drawn = rows[-1]
    down = axis("One bar for each feature", (drawn + 2, 0), showticklabels=False, showgrid=False)
    across = axis("Radius", (0, LARGEST_RADIUS))
    return parts.panel(
        "Barcode", traces, across, down, shapes=[parts.cursor(radius)], barmode="overlay"
    )


def diagram(title: str, traces: Sequence[Trace], top: float) -> go.Figure:
    span = (-0.04 * top, top)
    diagonal = parts.curve(span, span, theme.MUTED, width=1.5)
    return parts.panel(title, [diagonal, *traces], axis("Birth", span), axis("Death", span))


def cloud_diagram(cloud: Cloud) -> go.Figure:
    traces = [
        dots(cloud.bars[k], theme.translucent(colour, 0.7), name, 9)
        for k, (name, colour) in _KINDS.items()
    ]
    return diagram(
        "Diagram of the whole cloud",
        traces,
        1.08 * max(b.max(initial=0) for b in cloud.bars.values()),
    )


def two_clouds(first: Cloud, second: Cloud) -> go.Figure:
    lower = second.points - (0, 4.8)
    traces = [dots(first.points, _GREEN, "Cloud A", 9), dots(lower, _PINK, "Cloud B", 9, "diamond")]
    return parts.plane("Two clouds", traces, np.array([(-4.4, -7.0), (4.8, 2.2)]), room=0.02)


def _moves(matching: Matching) -> tuple[Floats, Floats]:
    """Where each move starts and ends. A point with no partner goes to the diagonal."""
    sides = [
        np.vstack([each, [0, 0]])[matching.pairs[:, k]]
        for k, each in enumerate((matching.first, matching.second))
    ]
    for k in (0, 1):
        lone = matching.pairs[:, k] == DIAGONAL
        sides[k][lone] = sides[1 - k][lone].mean(axis=1, keepdims=True)
    return sides[0], sides[1]


def matched_loops(matching: Matching) -> go.Figure:
    traces = [
        segments(*_moves(matching), theme.HIGHLIGHT, "Move", 3),
        dots(matching.first, _GREEN, "A", 15),
        dots(matching.second, _PINK, "B", 13, "diamond"),
    ]
    return diagram("Their loops, matched", traces, LARGEST_RADIUS)


def move_costs(matching: Matching) -> go.Figure:
    """Largest loop first."""
    order = np.argsort(-np.maximum(*_moves(matching))[:, 1])
    lone = (matching.pairs[order] == DIAGONAL).any(axis=1)
    names = [f"{k + 1}: {'to diagonal' if alone else 'matched'}" for k, alone in enumerate(lone)]
    trace = parts.bars(names, matching.lengths[order].round(3), theme.HIGHLIGHT)
    return parts.panel("What each move costs", [trace], axis("Move"), axis("Cost", (0, 0.8)))


def mean_loops(diagrams: Sequence[Floats], mean: Floats) -> go.Figure:
    traces = [
        dots(np.vstack(diagrams[:-1]), theme.translucent(BLUE, 0.6), "Clouds 1 to 5", 11),
        dots(diagrams[-1], AMBER, "Cloud 6", 14, "diamond"),
        dots(mean, theme.HIGHLIGHT, "Mean", 22, "circle-open"),
    ]
    return diagram("The loops of six clouds", traces, LARGEST_RADIUS)


def distances_to_mean(distances: Floats) -> go.Figure:
    colours = [BLUE] * (len(distances) - 1) + [AMBER]
    trace = parts.bars(parts.numbered(len(distances)), distances.round(3), colours)
    across = axis("Cloud", type="category")
    return parts.panel(
        "Distance from the mean", [trace], across, axis("Wasserstein distance", (0, 0.8))
    )


def sorted_bars(kinship: Kinship, length: int) -> go.Figure:
    proteins: Mapping[str, tuple[Floats, str]] = {
        "Protein": (kinship.own, theme.MUTED),
        "Relative": (kinship.deaths[LENGTHS.index(length)], BLUE),
        "Stranger": (kinship.deaths[-1], AMBER),
    }
    traces = [
        parts.curve(
            [0, *deaths, deaths[-1]],
            [len(deaths), *range(len(deaths), -1, -1)],
            colour,
            name,
            shape="vh",
        )
        for name, (deaths, colour) in proteins.items()
    ]
    return parts.panel(
        "Outlines of the three barcodes",
        traces,
        axis("Distance between residues"),
        axis("Bars still alive"),
    )


def kinship_curve(title: str, distances: Floats, length: int) -> go.Figure:
    lengths = list(LENGTHS)
    traces = [
        parts.curve(lengths, distances[:-1], BLUE, "Relative"),
        parts.curve(lengths, np.full(len(lengths), distances[-1]), AMBER, "Stranger"),
    ]
    across, up = (
        axis("Length of the relative"),
        axis("Distance from the protein", rangemode="tozero"),
    )
    return parts.panel(title, traces, across, up, shapes=[parts.cursor(length)])


def residue_cloud(cloud: Cloud, residues: str) -> go.Figure:
    names = [f"{letter}{position}" for position, letter in enumerate(residues, 1)]
    colours = [theme.translucent(COLOURS[letter], 0.5) for letter in residues]
    traces = [
        dots(cloud.points, colours, size=18, hovertext=names, hoverinfo="text"),
        parts.words(cloud.points, residues, size=11),
    ]
    across, up = axis("First principal component"), axis("Second principal component")
    return parts.panel("Myoglobin's residues, flattened", traces, across, up)
