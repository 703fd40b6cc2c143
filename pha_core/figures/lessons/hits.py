"""The twilight zone, hits between two sequences, and the steps from hits to columns."""

from itertools import pairwise

import numpy as np
import plotly.graph_objects as go
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pha_core.alignment.guideposts import STRONG_HIT
from pha_core.arrays import Floats, Ints
from pha_core.figures import theme
from pha_core.figures.lessons import parts
from pha_core.figures.lessons.parts import AMBER, BLUE, NODE, ON_NODE, Trace, axis, dots
from pha_core.figures.shapes import polylines
from pha_core.lessons.hits import PairHits, Steps
from pha_core.lessons.twilight import ZONE, Twilight

STAGES = ("Hits", "Network", "Guideposts", "Cycle", "Order", "Columns")
_BIN = 2.5
_POST_COLOURS = [theme.PALETTE[k] for k in (4, 1, 11, 3, 8, 6, 13)]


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
    height, width = hits.scores.shape
    plain = {"showgrid": False, "constrain": "domain"}
    down = axis("Residue of A", (height + 0.5, 0.5), scaleanchor="x", **plain)
    return parts.panel(title, traces, axis("Residue of B", (0.5, width + 0.5), **plain), down)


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


def stage_figure(steps: Steps, stage: str) -> go.Figure:
    """The same residues at every stage; the last moves them into their columns."""
    if stage in ("Cycle", "Order"):
        return _graph(steps, with_refused=stage == "Cycle")
    sequences, hits, posts = steps.sequences, steps.hits, steps.guideposts
    rows = np.repeat(range(len(sequences)), sequences.lengths)
    across = (
        steps.alignment.residue_columns
        if stage == "Columns"
        else np.arange(len(rows)) - sequences.offsets[rows]
    )
    points = np.column_stack([across, rows]).astype(float)
    colours = np.full(len(rows), NODE, object)
    traces = []
    if stage in ("Hits", "Network"):
        shown = steps.reciprocal & ((hits.second < sequences.offsets[2]) | (stage == "Network"))
        ends = points[hits.first[shown]], points[hits.second[shown]]
        strong = hits.weights[shown] >= STRONG_HIT
        chance = np.isin(hits.first[shown], np.concatenate(posts.refused))
        traces += [
            _arcs(
                ends[0][strong],
                ends[1][strong],
                theme.translucent(theme.ACCENT, 0.75),
                "Strong hit",
                2.5,
            ),
            _arcs(ends[0][~strong], ends[1][~strong], theme.MUTED, "Weak hit", 2, dash="dot"),
            _arcs(ends[0][chance], ends[1][chance], theme.BAD, "Strong by chance", 4),
        ]
    else:
        for group, colour in _coloured(steps, with_refused=stage == "Guideposts"):
            traces.append(parts.path(points[group], theme.translucent(colour, 0.7), width=5))
            colours[group] = colour
    letters = sequences.letters.tobytes().decode()
    traces += [
        dots(points, colours.tolist(), size=40),
        parts.words(points, letters, size=20, color=ON_NODE),
    ]
    if stage == "Columns":
        gaps = np.argwhere(~steps.alignment.filled)[:, ::-1]
        traces.append(parts.words(gaps, ["–"] * len(gaps), size=20))
    title = (
        f"{len(posts.ordered)} guideposts and the rest between them"
        if stage == "Columns"
        else "Four sequences"
    )
    up = axis(
        "Sequence",
        (len(sequences) - 0.55, -0.45),
        tickvals=list(range(len(sequences))),
        ticktext=sequences.ids,
        showgrid=False,
    )
    width = steps.alignment.width
    return parts.panel(
        title,
        traces,
        parts.labelled_axis("Column" if stage == "Columns" else "Residue", parts.numbered(width)),
        up,
    )


def _coloured(steps: Steps, with_refused: bool) -> list[tuple[Ints, str]]:
    posts = steps.guideposts
    groups = list(zip(posts.ordered, _POST_COLOURS, strict=False))
    return groups + [(group, theme.BAD) for group in posts.refused if with_refused]


def _arcs(starts: Floats, ends: Floats, colour: str, name: str, width: float, **line: str) -> Trace:
    """Bent the more, the more rows they cross, so that they pass beside the residues between."""
    along = np.linspace(0, 1, 11)[:, None, None]
    bend = 0.22 * (ends[:, 1:] - starts[:, 1:] - 1) * (1, 0)
    path = starts + along * (ends - starts) + 4 * along * (1 - along) * bend
    return parts.curve(
        polylines(*path[:, :, 0]), polylines(*path[:, :, 1]), colour, name, width, **line
    )


def _graph(steps: Steps, with_refused: bool) -> go.Figure:
    """A node for each group, and an arrow to the next group along each sequence."""
    groups, sequences = _coloured(steps, with_refused), steps.sequences
    count = len(steps.guideposts.ordered)
    points = np.array([(k, 0) if k < count else ((count - 1) / 2, 1) for k in range(len(groups))])
    owner = {int(residue): k for k, (group, _) in enumerate(groups) for residue in group}
    chains = [
        [owner[r] for r in range(*span) if r in owner] for span in pairwise(sequences.offsets)
    ]
    edges = list(dict.fromkeys(pair for chain in chains for pair in pairwise(chain)))
    graph = coo_array((np.ones(len(edges)), np.transpose(edges)), shape=(len(groups), len(groups)))
    cycles, arrows = connected_components(graph, connection="strong")[1], []
    for first, second in edges:
        (ax, ay), (x, y) = points[[first, second]].tolist()
        arrows.append(
            {"x": x, "y": y, "ax": ax, "ay": ay, "axref": "x", "ayref": "y", "text": ""}
            | {"standoff": 32, "startstandoff": 32, "arrowhead": 2, "arrowwidth": 2.5}
            | {"arrowcolor": theme.BAD if cycles[first] == cycles[second] else theme.MUTED}
        )
    letters = ["".join(map(chr, sequences.letters[group])) for group, _ in groups]
    traces = [
        dots(points, [colour for _, colour in groups], size=60),
        parts.words(points, letters, size=15, color=ON_NODE),
    ]
    title = (
        "Which group comes before which"
        if with_refused
        else "No cycle: the groups stand in one line"
    )
    x, y = (parts.HIDDEN | {"range": span} for span in ([-0.5, count - 0.5], [-0.5, 1.4]))
    return parts.panel(title, traces, x, y, annotations=arrows)
