"""The steps from hits between four sequences to their columns."""

from itertools import pairwise

import numpy as np
import plotly.graph_objects as go
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pha_core.alignment.engine.guideposts import STRONG_HIT
from pha_core.figures import theme
from pha_core.figures.shapes import polylines
from pha_core.lessons.figures import parts
from pha_core.lessons.figures.parts import NODE, ON_NODE, Trace, axis, dots
from pha_core.lessons.hits import Steps
from pha_core.runtime.arrays import Floats, Ints

STAGES = ("Hits", "Network", "Guideposts", "Cycle", "Order", "Columns")
_POST_COLOURS = [theme.PALETTE[k] for k in (4, 1, 11, 3, 8, 6, 13)]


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
        shown &= ~np.isin(hits.first, posts.refused)
        ends = points[hits.first[shown]], points[hits.second[shown]]
        strong = hits.weights[shown] >= STRONG_HIT

        traces += [
            _arcs(
                ends[0][strong],
                ends[1][strong],
                theme.translucent(theme.ACCENT, 0.75),
                "Strong hit",
                2.5,
            ),
            _arcs(ends[0][~strong], ends[1][~strong], theme.MUTED, "Weak hit", 2, dash="dot"),
        ]
        if stage == "Network":
            traces += [_detour(points[pair], "Strong by chance") for pair in posts.refused]
    else:
        for group, colour in _coloured(steps, with_refused=stage == "Guideposts"):
            link = parts.path(points[group], theme.translucent(colour, 0.7), width=5)
            traces.append(_detour(points[group]) if colour == theme.BAD else link)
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


def _detour(ends: Floats, name: str = "") -> Trace:
    """The chance hit, led between the residues of the rows that it crosses, not through them."""
    path = np.linspace(ends[0], ends[1], int(np.ptp(ends[:, 1])) + 1)
    path[1:-1, 0] = np.floor(path[1:-1, 0]) + 0.5
    return parts.path(path, theme.BAD, name=name, width=4, shape="spline")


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
