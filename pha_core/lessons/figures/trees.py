"""Small trees in thick lines, which can be drawn join by join."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme
from pha_core.figures.shapes import polylines
from pha_core.lessons.figures import parts
from pha_core.lessons.figures.letters import letter_grid
from pha_core.lessons.figures.parts import AMBER, BLUE, Trace, axis, dots
from pha_core.lessons.trees import FIVE, JoinStep
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.tree import Tree

_COPIES = {"α": BLUE, "β": AMBER}
_OLDEST = 480


def _branches(tree: Tree, points: Floats, nodes: Ints, colour: str, width: float = 3.5) -> Trace:
    """From each node's parent across to its level, and out to it."""
    (x0, y0), (x1, y1) = points[tree.parents[nodes]].T, points[nodes].T
    return parts.curve(polylines(x0, x0, x1), polylines(y0, y1, y1), colour, width=width)


def _leaves(tree: Tree, points: Floats, colours: str | Sequence[str]) -> list[Trace]:
    tips, names = points[: len(tree)], [f"\u2002{name}" for name in tree.ids]
    return [dots(tips, colours), parts.words(tips, names, "middle right", size=16)]


def _rows(tree: Tree) -> dict[str, object]:
    return parts.HIDDEN | {"range": [len(tree) - 0.5, -0.6]}


def growing_tree(step: JoinStep) -> go.Figure:
    tree = step.tree
    points, joined = np.column_stack([tree.depths, tree.places]), tree.joins[: step.done].ravel()
    middles = points[joined] - np.outer(tree.lengths[joined] / 2, (1, 0))
    traces = [
        _branches(tree, points, joined[:-2], theme.ACCENT),
        _branches(tree, points, joined[-2:], theme.HIGHLIGHT),
        parts.words(
            middles, [f"{round(length, 2):g}" for length in tree.lengths[joined]], "top center"
        ),
        *_leaves(tree, points, theme.ACCENT),
    ]
    across = axis(
        "Branch length (differences)", np.array([-0.05, 1.3]) * tree.depths.max(), showgrid=False
    )
    return parts.panel(
        f"The tree after {step.done} of {len(tree.joins)} joins", traces, across, _rows(tree)
    )


def compared_rows(first: int, second: int) -> go.Figure:
    unlike = np.flatnonzero(FIVE.codes[first] != FIVE.codes[second])
    frames = [parts.frame(row, column) for row in (first, second) for column in unlike]
    return letter_grid("Data matrix", FIVE, frames)


def distance_table(title: str, values: Floats, pair: Sequence[int] = ()) -> go.Figure:
    frames = parts.mirrored_frames(pair)
    return parts.table(title, values, FIVE.ids, FIVE.ids, number=".0f", square=False, shapes=frames)


def join_table(title: str, step: JoinStep, values: Floats) -> go.Figure:
    """The pair that joins next is framed."""
    values = parts.off_diagonal(values)
    negative = np.nanmax(values, initial=0) <= 0
    return parts.table(
        title,
        values.round(1),
        step.names,
        step.names,
        number="z.3g",
        signed=bool(negative),
        square=False,
        shapes=parts.mirrored_frames(step.next_pair),
    )


def dated_tree(title: str, tree: Tree, duplicated: float | None = None) -> go.Figure:
    """Branches take the colour of the gene copy that they carry."""
    points = np.column_stack([tree.depths.max() - tree.depths, tree.places])
    colours = [*_COPIES.values(), theme.MUTED]
    own = np.array([[*_COPIES, name[-1]].index(name[-1]) for name in tree.ids])
    shades = tree.shared_labels(own, mixed=len(_COPIES))
    traces = [
        _branches(tree, points, np.flatnonzero(shades == k), c) for k, c in enumerate(colours)
    ]
    traces += _leaves(tree, points, [colours[k] for k in own])
    if duplicated is not None:
        forks = points[np.isclose(points[:, 0], duplicated)]
        traces.append(dots(forks, theme.HIGHLIGHT, "Duplication", 20, "star"))
    across = axis("Million years ago", (_OLDEST, -170), tickvals=list(range(0, _OLDEST, 100)))
    return parts.panel(title, traces, across, _rows(tree))


def group_tree(tree: Tree, groups: Ints) -> go.Figure:
    points, shades = np.column_stack([tree.depths, tree.places]), tree.shared_labels(groups)
    traces = [
        _branches(tree, points, np.flatnonzero(shades == shade), theme.group_colour(shade), 1.5)
        for shade in np.unique(shades).tolist()
    ]
    return parts.panel("Tree", traces, axis("From the root", showgrid=False))
