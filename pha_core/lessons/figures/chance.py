"""Relatives among strangers, and the scores that chance gives."""

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme
from pha_core.lessons.chance import SIZES, ByLetters, Strangers
from pha_core.lessons.figures import parts
from pha_core.lessons.figures.parts import AMBER, BLUE, axis
from pha_core.lessons.twilight import ZONE
from pha_core.runtime.arrays import Floats

SCORES = range(15, 71)


def _proteins(found: ByLetters, up: Floats) -> list[parts.Trace]:
    points, names = np.column_stack([found.identities, up]), np.array(found.ids)
    return [
        parts.dots(
            points[rows],
            theme.translucent(colour, 0.8),
            name,
            9,
            symbol,
            hovertext=[*map(theme.escape, names[rows])],
            hoverinfo="text",
        )
        for name, rows, colour, symbol in (
            ("Strangers", ~found.related, AMBER, "diamond"),
            ("Globins", found.related, BLUE, "circle"),
        )
    ]


def identity_figures(found: ByLetters, identity: int) -> dict[str, go.Figure]:
    across = axis("Identity with myoglobin (%)", (10, 102))
    shapes = [parts.band(*ZONE, label="Twilight"), parts.cursor(identity)]
    ticks = {"tickvals": [1e-10, 1e-6, 0.01, 100], "ticktext": ["≤ 1e-10", "1e-6", "0.01", "100"]}
    return {
        "lengths": parts.panel(
            "Short matches are identical by luck",
            _proteins(found, found.columns),
            across,
            axis("Columns aligned"),
            shapes=shapes,
        ),
        "evalues": parts.panel(
            "An E-value weighs the whole match",
            _proteins(found, found.evalues.clip(1e-10)),
            across,
            axis("E-value by letters", (4, -11), type="log", **ticks),
            shapes=shapes,
        ),
    }


def score_histogram(found: Strangers, size: int, score: int) -> go.Figure:
    edges = np.arange(SCORES.start, SCORES.stop + 1)
    counts, scores = np.histogram(found.scores[:size], edges)[0], edges[:-1]
    lucky = scores >= score
    traces = [
        parts.bars(scores[~lucky], counts[~lucky], theme.MUTED, "Strangers"),
        parts.bars(scores[lucky], counts[lucky], AMBER, "As good as your hit"),
        parts.curve(scores, -np.diff(found.evalue(edges, size)), theme.BAD, "Expected"),
    ]
    across = axis("Score of the best local alignment", (SCORES.start, SCORES.stop))
    up = axis("Random proteins", (-1.5, 2.7), type="log", dtick=1)
    look = {"shapes": [parts.cursor(score - 0.5)], "barmode": "overlay", "bargap": 0.1}
    return parts.panel("What chance scores", traces, across, up, **look)


def growth_curve(found: Strangers, size: int, score: int) -> go.Figure:
    traces = [
        parts.curve(SIZES, [float(found.evalue(score, each)) for each in SIZES], theme.BAD),
        parts.dots([size, float(found.evalue(score, size))], theme.HIGHLIGHT, size=15),
    ]
    across = axis("Proteins in the database", type="log", dtick=1)
    up = axis("E-value", (-4.5, 3.6), type="log", dtick=2, exponentformat="none")
    return parts.panel("The same hit in a larger database", traces, across, up)


def dot_panel(plot: go.Figure, title: str) -> go.Figure:
    down = axis("Residue of myoglobin", autorange="reversed", showgrid=False)
    return parts.panel(title, [plot.to_dict()["data"][0]], axis("Residue of the relative"), down)
