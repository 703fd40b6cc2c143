"""Trees, rectangular or radial, with each pure clade in the colour of its group."""

from collections.abc import Collection
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme, tree_labels
from pha_core.figures.fonts import text_width
from pha_core.figures.points import point_traces
from pha_core.figures.theme import Trace
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Floats, Ints, offsets_of
from pha_core.types.tree import Tree

MOST_NAMES = 300
MOST_RADIAL_NAMES = 120
_ROW_PIXELS, _SUPPORTED_ROW_PIXELS = 14, 19
_CROWDED_HEIGHT = 800
_LEAST_WIDTH = 300  # pixels that the branches are sure of, beside the names
_NAME_ROOM, _SPOKE_ROOM = 520, 270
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
    grouping, count = (grouping or Grouping.whole(tree.ids)).of_ids(tree.ids), len(tree)
    named = count <= (MOST_RADIAL_NAMES if radial else MOST_NAMES)
    points = _place(tree, tree.depths, tree_labels.drawn_places(tree), radial)
    slots = tree.shared_labels(grouping.row_slots)
    colours = np.array([theme.group_colour(slot) for slot in slots.tolist()])
    traces = [
        _branches(tree, np.flatnonzero(colours == colour), radial, colour, named)
        for colour in sorted(set(colours.tolist()), key=lambda each: (each != theme.MUTED, each))
    ]
    traces.append(_forks(tree, points, named))
    traces += point_traces(tree.ids, points[:count], grouping, selected, 8 if named else 4)
    deepest = float(tree.depths.max()) or 1.0
    fitting = (10, _SPOKE_ROOM) if radial else (11, _NAME_ROOM)
    names = [tree_labels.fitted_name(name, *fitting) for name in (tree.ids if named else [""])]
    widths = np.array([tree_labels.screen_width(*each) for each in names])
    hidden = {"visible": False}
    layout: dict[str, Any] = {
        "dragmode": "zoom",
        "clickmode": "event+select",
        "uirevision": f"{count} {radial} {deepest}",  # the zoom stays through a selection
        "legend": {"title": {"text": theme.escape(grouping.title)}, "tracegroupgap": 0},
    }
    if radial:
        radius, rim = 280 if count > 30 else 180, widths.max() + 12
        height, reach = round(2.09 * (radius + rim)) + 36, deepest * (1 + rim / radius)
        step = float(f"{deepest / 4:.1g}")
        traces += [_scale_bar(-reach, step, f"{step:g} {units}")] * tree.has_lengths
        if named:
            traces.insert(0, _guides(tree, radius))
        layout |= {
            "xaxis": hidden | {"range": [-reach, reach]},
            "yaxis": hidden | {"range": [-reach * 1.09, reach], "scaleanchor": "x"},
            "annotations": [*_spokes(tree, names), *_radial_support(tree, radius)] if named else [],
        }
    else:
        row = _ROW_PIXELS if tree.support is None else _SUPPORTED_ROW_PIXELS
        height = max(380, count * row + 80) if named else _CROWDED_HEIGHT
        if tree.support is not None:
            traces.append(_support(tree, points, named))
        if named:
            labels = [f"   {theme.escape(name)}" for name, _ in names]
            sizes = [size for _, size in names]
            traces.append(_texts(points[:count], labels, "middle right", sizes))
        # Names run on into the margin, whose pixels do not depend on the width of the window.
        overhang = (widths - (1 - tree.depths[:count] / deepest) * _LEAST_WIDTH).max()
        keyed = [grouping.title, *(each.get("name", "") for each in traces)]
        legend_width = max(tree_labels.screen_width(each, 15) for each in keyed) + 50
        layout["margin"] = {"r": round(overhang + legend_width) + 16}
        layout["legend"] |= {"xref": "container", "x": 1, "xanchor": "right"}
        title = {"text": f"Distance from the root ({units})"}
        axis = {"title": title, "side": "top"} if tree.has_lengths else hidden
        layout |= {
            "xaxis": axis | {"range": [-0.04 * deepest, 1.01 * deepest]},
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
    drawn = tree_labels.drawn_places(tree)
    start, span = drawn[parents], drawn[children] - drawn[parents]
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


def _guides(tree: Tree, radius: float) -> Trace:
    """Faint lines from the leaves to their names on the rim, and from forks to their support."""
    forks = list(tree_labels.support_labels(tree))
    nodes = [*range(len(tree)), *forks]
    outer = np.append(np.full(len(tree), tree.depths.max()), _roomy_depths(tree, radius)[forks])
    places = tree_labels.drawn_places(tree)[nodes]
    ends = np.column_stack([tree.depths[nodes], outer, np.full(len(nodes), np.nan)])
    x, y = _place(tree, ends.ravel(), places.repeat(3), radial=True).T
    return _lines(x, y, theme.FAINT, 1)


def _lines(x: Floats, y: Floats, colour: str, width: float) -> Trace:
    line = {"color": colour, "width": width, "simplify": False}
    return _INERT | {"x": x, "y": y, "mode": "lines", "line": line}


def _forks(tree: Tree, points: Floats, named: bool) -> Trace:
    """In a crowded tree, only the forks of large clades."""
    nodes = np.flatnonzero((tree.sizes > (1 if named else len(tree) / 60)) & ~tree.is_merged)
    support = np.full(len(nodes), np.nan) if tree.support is None else tree.support[nodes]
    notes = [
        f"Click to select {size:,} sequences"
        + ("" if np.isnan(share) else f"<br>Support {share:.0%}")
        for size, share in zip(tree.sizes[nodes], support, strict=True)
    ]
    return _INERT | {
        "x": points[nodes, 0],
        "y": points[nodes, 1],
        "mode": "markers",
        "marker": {"size": 4, "color": theme.MUTED},
        "unselected": {"marker": {"opacity": 1}},
        "customdata": nodes.tolist(),
        "hoverinfo": "text",
        "hovertext": np.array(notes),
    }


def _support(tree: Tree, points: Floats, named: bool) -> Trace:
    """Each number lies inside its fork. In a crowded tree, only those that have room."""
    labels = tree_labels.support_labels(tree)
    nodes = np.array(list(labels), int)
    if not named:
        rows, length = 6 * len(tree) / _CROWDED_HEIGHT, tree.depths.max() * 20 / _LEAST_WIDTH
        nodes = nodes[tree.sizes[nodes] > len(tree) / _CROWDED_HEIGHT]
        nodes = nodes[tree_labels.has_room(tree, nodes, rows, length)]
    return _texts(points[nodes], [f"  {labels[k]}" for k in nodes.tolist()], "middle right", 9)


def _texts(points: Floats, texts: list[str], position: str, size: float | list[float]) -> Trace:
    return _INERT | {
        "x": points[:, 0],
        "y": points[:, 1],
        "mode": "text",
        "text": np.array(texts),
        "textposition": position,
        "cliponaxis": False,
        "textfont": {"size": size},
    }


def _scale_bar(corner: float, length: float, text: str) -> Trace:
    ends = np.array([[corner, 1.05 * corner], [corner + length, 1.05 * corner]])
    look = {"mode": "lines+text", "line": {"color": theme.MUTED, "width": 2}}
    return _texts(ends, ["", f" {text}"], "middle right", 11) | look


def _roomy_depths(tree: Tree, radius: float) -> Floats:
    """Near the centre, a number moves out between its two clades until they are 14 pixels apart."""
    least = 14 * len(tree) / (2 * np.pi) / radius * tree.depths.max()
    return np.asarray(np.maximum(tree.depths, least))


def _radial_support(tree: Tree, radius: float) -> list[dict[str, Any]]:
    depths, places = _roomy_depths(tree, radius), tree_labels.drawn_places(tree)
    labels = tree_labels.support_labels(tree).items()
    return [_spoke(tree, text, 8, depths[k], places[k], gap=2) for k, text in labels]


def _spokes(tree: Tree, names: list[tuple[str, float]]) -> list[dict[str, Any]]:
    rim = tree.depths.max()
    return [_spoke(tree, *name, rim, tree.places[k], gap=8) for k, name in enumerate(names)]


def _spoke(
    tree: Tree, text: str, size: float, depth: float, place: float, gap: float
) -> dict[str, Any]:
    """Text that points outwards. Plotly turns only annotations, and those about their middle."""
    angle, width = 2 * np.pi * place / len(tree), text_width(text, size) + 2
    turned = (np.degrees(angle) + 90) % 360 >= 180
    return {
        "x": depth * np.cos(angle),
        "y": -depth * np.sin(angle),
        "text": theme.escape(text),
        "textangle": (np.degrees(angle) + 90) % 180 - 90,
        "width": width,
        "align": "right" if turned else "left",
        "borderpad": 0,
        "xshift": (gap + width / 2) * np.cos(angle),
        "yshift": -(gap + width / 2) * np.sin(angle),
        "xanchor": "center",
        "yanchor": "middle",
        "showarrow": False,
        "font": {"size": size},
    }
