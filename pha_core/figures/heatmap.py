"""Distances as images: between the residues of one protein, and between proteins."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme
from pha_core.figures.theme import Trace
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Floats, Ints
from pha_core.topology.protein import ResidueCloud
from pha_core.types.distance_matrix import DistanceMatrix

_MOST_ROWS = 500
_MOST_NAMED = 30


def residue_map_figure(cloud: ResidueCloud) -> go.Figure:
    positions, step = cloud.positions[cloud.mapped], len(cloud.names) / len(cloud.mapped)
    title = {"text": "Residue" if step == 1 else f"Residue (one in {step:.0f})"}
    above = {"orientation": "h", "y": 1, "yanchor": "bottom", "ypad": 4}
    bar = above | {"title": {"text": "Distance", "side": "top"}}
    cells = _cells(cloud.distances, positions, "residues %{x} and %{y}", bar)
    # The axes are alike, so one title serves. plotly sometimes pushed a lower one onto the cells.
    down = {"title": title, "showgrid": False, "autorange": "reversed"}
    margin = {"t": 64, "b": 52}
    layout = {"xaxis": {"showgrid": False}, "yaxis": down, "margin": margin}
    return theme.build([cells], layout)


def matrix_figure(
    distances: DistanceMatrix, order: Ints, title: str, grouping: Grouping
) -> go.Figure:
    """Rows in `order`, with their groups as a stripe. Of very many, every few are drawn."""
    step = -(-len(order) // _MOST_ROWS)
    rows = order[::step]
    names = np.array([theme.escape(distances.ids[row]) for row in rows])
    bar = {"title": {"text": title, "side": "right"}}
    cells = _cells(distances.values[np.ix_(rows, rows)], names, "%{x}<br>%{y}", bar)
    named = {"type": "category", "showgrid": False, "dtick": 1}
    if len(rows) > _MOST_NAMED:  # plotly would lay out a tick for each row, even if it shows none
        named |= {"showticklabels": False, "dtick": len(rows)}
    about = "Sequences" + f" (one in {step})" * (step > 1) + ", similar ones together"
    layout = {
        "xaxis": named | {"title": {"text": about}, "domain": [0.035, 1]},
        "yaxis": named | {"anchor": "x2", "range": [len(rows) - 0.5, -0.5]},
        "xaxis2": {"domain": [0, 0.025], "visible": False, "fixedrange": True},
        "height": 640,  # room for the names, where a page does not set its own
    }
    return theme.build([cells, _stripe(grouping, rows, names)], layout)


def _cells(values: Floats, names: np.ndarray, pair: str, bar: dict[str, Any]) -> Trace:
    """The colours span the distances between different points, not the diagonal's zeros."""
    apart = values[values > 0]
    return {
        "type": "heatmap",
        "z": values.astype(np.float32),
        "x": names,
        "y": names,
        "zmin": apart.min() if len(np.unique(apart[:10])) > 1 else 0,
        "zmax": apart.max() if len(apart) else 1,
        "colorscale": theme.SEQUENTIAL,
        "reversescale": True,
        "colorbar": bar | {"thickness": 10},
        "hovertemplate": pair + "<br>distance %{z:.4g}<extra></extra>",
    }


def _stripe(grouping: Grouping, rows: Ints, names: np.ndarray) -> Trace:
    """One image, since a bar for each row takes longer to draw than the whole matrix."""
    colours, places = np.unique(theme.row_colours(grouping)[rows], return_inverse=True)
    scale = [*colours.tolist(), theme.MUTED]  # a scale needs two ends
    groups = [[theme.escape(grouping.name_of(label))] for label in grouping.labels[rows].tolist()]
    return {
        "type": "heatmap",
        "name": "Groups",
        "z": places[:, None],
        "y": names,
        "xaxis": "x2",
        "zmin": 0,
        "zmax": len(colours),
        "colorscale": [[place / len(colours), colour] for place, colour in enumerate(scale)],
        "showscale": False,
        "hovertext": groups,
        "hoverinfo": "y+text",
    }
