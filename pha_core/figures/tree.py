"""Trees, rectangular or radial, with each pure clade in the colour of its group."""

from collections.abc import Collection
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme
from pha_core.figures.points import point_traces
from pha_core.figures.theme import Trace
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Floats, Ints, offsets_of
from pha_core.types.display import SUPPORT_SHOWN_FROM
from pha_core.types.tree import Tree
from pha_core.wording import shorten

MOST_NAMES = 300
MOST_RADIAL_NAMES = 120
_ROW_PIXELS = 14
_STEPS_PER_TURN = 120
_INERT: Trace = {"type": "scatter", "hoverinfo": "skip", "showlegend": False}


def tree_figure(
    tree: Tree,
    grouping: Grouping | None = None,
    *,
    radial: bool = False,
    selected: Collection[str] = (),
    units: str = "substitutions per site",
) -> go.Figure:
    """A leaf carries its id as `customdata`, and a fork its node number."""
    grouping, count = grouping or Grouping.whole(tree.ids), len(tree)
    named = count <= (MOST_RADIAL_NAMES if radial else MOST_NAMES)
    points = _place(tree, tree.depths, tree.places, radial)
    slots = tree.shared_labels(grouping.row_slots)
    colours = np.array([theme.group_colour(slot) for slot in slots.tolist()])
    traces = [
        _branches(tree, np.flatnonzero(colours == colour), radial, colour, named)
        for colour in sorted(set(colours.tolist()), key=lambda each: (each != theme.MUTED, each))
    ]
    traces.append(_forks(tree, points, named))
    traces += point_traces(tree.ids, points[:count], grouping, selected, 8 if named else 4)
    deepest, names = float(tree.depths.max()) or 1.0, [shorten(name) for name in tree.ids]
    longest = max(map(len, names)) if named else 0
    hidden = {"visible": False}
    layout: dict[str, Any] = {
        "dragmode": "zoom",
        "clickmode": "event+select",
        "uirevision": f"{count} {radial} {deepest}",  # the zoom stays through a selection
        "legend": {"title": {"text": theme.escape(grouping.title)}, "tracegroupgap": 0},
    }
    if radial:
        height = 700 if count > 30 else 520
        reach = deepest / max(1 - (20 + 13 * longest) / height, 0.3)
        step = float(f"{deepest / 4:.1g}")
        traces.append(_scale_bar(-reach, step, f"{step:g} {units}"))
        if named:
            traces.insert(0, _guides(tree))
        layout |= {
            "xaxis": hidden | {"range": [-reach, reach]},
            "yaxis": hidden | {"range": [-reach * 1.09, reach], "scaleanchor": "x"},
            "annotations": _spokes(tree, names) if named else [],
        }
    else:
        height = max(380, count * _ROW_PIXELS + 80) if named else 800
        if named:
            labels = [f"   {theme.escape(name)}" for name in names]
            traces.append(_texts(points[:count], labels, "middle right", 11))
        room = deepest * min(0.05 + 0.012 * longest, 0.7)
        title = {"text": f"Distance from the root ({units})"}
        layout |= {
            "xaxis": {"title": title, "side": "top", "range": [-0.04 * deepest, deepest + room]},
            "yaxis": hidden | {"range": [count - 0.2 + count / 200, -0.8 - count / 200]},
        }
    return theme.build(traces, layout | {"height": height})


def picked_leaves(tree: Tree, carried: Collection[Any]) -> tuple[str, ...]:
    """The ids meant by the `customdata` of some points. A fork alone stands for its clade."""
    leaves = [each for each in carried if isinstance(each, str)]
    forks = [] if leaves else [each for each in carried if not isinstance(each, str)]
    leaves += [tree.ids[leaf] for fork in forks for leaf in tree.leaves(int(fork))]
    return tuple(dict.fromkeys(leaves))


def _place(tree: Tree, depths: Floats, places: Floats, radial: bool) -> Floats:
    if not radial:
        return np.stack([depths, places], axis=-1, dtype=np.float32)
    angles = -2 * np.pi * places / len(tree)
    return np.stack([depths * np.cos(angles), depths * np.sin(angles)], axis=-1, dtype=np.float32)


def _branches(tree: Tree, nodes: Ints, radial: bool, colour: str, thick: bool) -> Trace:
    """Each branch is traced down and back, because a browser pays for every lift of the pen."""
    nodes = nodes[nodes != tree.root]
    order = np.argsort(tree.walk[nodes].ravel())
    children, down = nodes[order // 2], order % 2 == 0
    parents = tree.parents[children]
    lifts = np.where(down, children, parents) != np.roll(np.where(down, parents, children), -1)
    start, span = tree.places[parents], tree.places[children] - tree.places[parents]
    steps = 1 + (np.abs(span) / len(tree) * _STEPS_PER_TURN * radial).astype(int)
    # Going down, there are `steps + 1` points across or round, then one out at the child.
    owner = np.repeat(np.arange(len(children)), steps + 2 + lifts)
    counted, steps = np.arange(len(owner)) - offsets_of(steps + 2 + lifts)[owner], steps[owner]
    step = np.where(down[owner], counted, steps + 1 - counted)
    places = start[owner] + span[owner] * np.minimum(step / steps, 1)
    depths = tree.depths[np.where(step > steps, children[owner], parents[owner])]
    depths[counted == steps + 2] = np.nan
    x, y = _place(tree, depths, places, radial).T
    return _lines(x, y, colour, 1.5 if thick else 0.9)


def _guides(tree: Tree) -> Trace:
    """Faint lines from the leaves to their names on the rim."""
    depths, places = tree.depths[: len(tree)], tree.places[: len(tree)]
    ends = np.column_stack([depths, np.full((len(tree), 2), (depths.max(), np.nan))])
    x, y = _place(tree, ends.ravel(), places.repeat(3), radial=True).T
    return _lines(x, y, theme.FAINT, 1)


def _lines(x: Floats, y: Floats, colour: str, width: float) -> Trace:
    line = {"color": colour, "width": width, "simplify": False}
    return _INERT | {"x": x, "y": y, "mode": "lines", "line": line}


def _forks(tree: Tree, points: Floats, named: bool) -> Trace:
    """In a crowded tree, only the forks of large clades."""
    nodes = np.flatnonzero(tree.sizes > (1 if named else len(tree) / 60))
    support = np.full(len(nodes), np.nan) if tree.support is None else tree.support[nodes]
    percents = [f"{100 * share:.0f}" if share >= SUPPORT_SHOWN_FROM else "" for share in support]
    notes = [
        f"Click to select {size:,} sequences"
        + ("" if np.isnan(share) else f"<br>Support {share:.0%}")
        for size, share in zip(tree.sizes[nodes], support, strict=True)
    ]
    return _texts(points[nodes], percents, "top left", 9) | {
        "mode": "markers" if tree.support is None else "markers+text",
        "marker": {"size": 4, "color": theme.MUTED},
        "unselected": {"marker": {"opacity": 1}},
        "customdata": nodes.tolist(),
        "hoverinfo": "text",
        "hovertext": np.array(notes),
    }


def _texts(points: Floats, texts: list[str], position: str, size: int) -> Trace:
    return _INERT | {
        "x": points[:, 0],
        "y": points[:, 1],
        "mode": "text",
        "text": np.array(texts),
        "textposition": position,
        "textfont": {"size": size},
    }


def _scale_bar(corner: float, length: float, text: str) -> Trace:
    ends = np.array([[corner, 1.05 * corner], [corner + length, 1.05 * corner]])
    look = {"mode": "lines+text", "line": {"color": theme.MUTED, "width": 2}}
    return _texts(ends, ["", f" {text}"], "middle right", 11) | look


def _spokes(tree: Tree, names: list[str]) -> list[dict[str, Any]]:
    """Names that point outwards from a common circle. Plotly turns only annotations."""
    spokes, rim = [], np.full(len(tree), tree.depths.max())
    ends = _place(tree, rim, tree.places[: len(tree)], radial=True)
    for name, (x, y), place in zip(names, ends.tolist(), tree.places, strict=False):
        angle, shift = 2 * np.pi * place / len(tree), 9 + 3.1 * len(name)
        spokes.append(
            {
                "x": x,
                "y": y,
                "text": theme.escape(name),
                "textangle": (np.degrees(angle) + 90) % 180 - 90,
                "xshift": shift * np.cos(angle),
                "yshift": -shift * np.sin(angle),
                "xanchor": "center",
                "yanchor": "middle",
                "showarrow": False,
                "font": {"size": 10},
            }
        )
    return spokes
