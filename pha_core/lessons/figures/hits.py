"""The twilight zone, and the hits between two sequences."""

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme
from pha_core.lessons.figures import parts
from pha_core.lessons.figures.parts import AMBER, BLUE, axis, dots
from pha_core.lessons.hits import PairHits
from pha_core.lessons.twilight import ZONE, Twilight

_BIN = 2.5


def identity_histogram(result: Twilight, identity: int) -> go.Figure:
    edges = np.arange(0, 100 + _BIN, _BIN)
    traces = [
        parts.bars(
            edges[:-1] + _BIN / 2,
            np.histogram(values, edges)[0],
            theme.translucent(colour, 0.7),
            name,
        )
        for name, values, colour in (
            ("Unrelated pairs", result.unrelated, AMBER),
            ("Relatives", result.found[identity], BLUE),
        )
    ]
    across = axis("Identity after aligning (%)", (0, 90))
    return parts.panel(
        "How alike they look", traces, across, axis("Pairs"), barmode="overlay", bargap=0.05
    )


def accuracy_curve(result: Twilight, identity: int) -> go.Figure:
    traces = [
        parts.curve(list(result.right), list(result.right.values()), BLUE),
        dots([identity, result.right[identity]], theme.HIGHLIGHT, size=15),
    ]
    across, up = axis("True identity (%)"), axis("Residues rightly paired (%)", (0, 112))
    return parts.panel(
        "How well letters align them",
        traces,
        across,
        up,
        shapes=[parts.band(*ZONE, label="Twilight zone")],
    )


def hit_matrix(hits: PairHits, title: str) -> go.Figure:
    places = hits.best[:, ::-1] + 1
    traces = [
        parts.cells(
            hits.scores.round(3),
            parts.AMOUNT,
            0,
            1,
            x0=1,
            y0=1,
            showscale=True,
            colorbar={"thickness": 10},
        ),
        dots(places[hits.right], theme.GOOD, "Right", 8),
        dots(places[~hits.right], theme.BAD, "Wrong", 10, "x"),
    ]
    return parts.residue_map(title, traces, hits.scores.shape, ("Residue of A", "Residue of B"))


def hit_lines(hits: PairHits) -> go.Figure:
    chains = [
        np.column_stack([np.arange(1, n + 1), np.full(n, 1 - k)])
        for k, n in enumerate(hits.scores.shape)
    ]
    starts, ends = chains[0][hits.best[:, 0]], chains[1][hits.best[:, 1]]
    traces = [
        parts.segments(starts[hits.right], ends[hits.right], theme.GOOD, "Right", 2.5),
        parts.segments(starts[~hits.right], ends[~hits.right], theme.BAD, "Wrong", 2.5, dash="dot"),
        dots(np.vstack(chains), theme.MUTED, size=11),
    ]
    up = axis("Sequence", (-0.15, 1.15), tickvals=[0, 1], ticktext=["B", "A"])
    return parts.panel("Reciprocal best hits", traces, axis("Residue", showgrid=False), up)
