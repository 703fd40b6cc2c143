"""Distances as images: between the residues of one protein, and between proteins."""

import numpy as np
import plotly.graph_objects as go

from pha_core.arrays import Floats, Ints
from pha_core.figures import theme
from pha_core.grouping import Grouping
from pha_core.topology.distance_matrix import DistanceMatrix
from pha_core.topology.protein import ResidueCloud

_MOST_ROWS = 500
_MOST_NAMED = 30


def residue_map_figure(cloud: ResidueCloud) -> go.Figure:
    positions, step = cloud.positions[cloud.mapped], len(cloud.names) / len(cloud.mapped)
    title = "Residue" if step == 1 else f"Residue (one in {step:.0f})"
    figure = _square(cloud.distances, positions, "Distance", "residues %{x} and %{y}")
    above = {"orientation": "h", "y": 1, "yanchor": "bottom", "title_side": "top", "ypad": 4}
    figure.update_traces(colorbar=above)
    return figure.update_layout(xaxis_title=title, yaxis_title=title)


def matrix_figure(
    distances: DistanceMatrix, order: Ints, title: str, grouping: Grouping
) -> go.Figure:
    """Rows in `order`, with their groups as a stripe. Of very many, every few are drawn."""
    step = -(-len(order) // _MOST_ROWS)
    rows = order[::step]
    names = [theme.escape(distances.ids[row]) for row in rows]
    figure = _square(distances.values[np.ix_(rows, rows)], names, title, "%{x}<br>%{y}")
    figure.add_bar(
        name="Groups",
        orientation="h",
        y=names,
        x=np.ones(len(rows)),
        width=1,
        xaxis="x2",
        marker={"color": np.array(theme.row_colours(grouping))[rows], "line_width": 0},
        hovertext=[theme.escape(grouping.name_of(label)) for label in grouping.labels[rows]],
        hoverinfo="y+text",
    )
    named = {"type": "category", "showticklabels": len(rows) <= _MOST_NAMED, "dtick": 1}
    about = "Sequences" + f" (one in {step})" * (step > 1) + ", similar ones together"
    return figure.update_layout(
        xaxis=named | {"title_text": about, "domain": [0.035, 1]},
        yaxis=named | {"anchor": "x2", "range": [len(rows) - 0.5, -0.5]},
        xaxis2={"domain": [0, 0.025], "visible": False, "range": [0, 1], "fixedrange": True},
        showlegend=False,
    )


def _square(values: Floats, names: Ints | list[str], title: str, pair: str) -> go.Figure:
    """The colours span the distances between different points, not the diagonal's zeros."""
    apart = values[values > 0]
    figure = theme.new_figure().add_heatmap(
        z=values.astype(np.float32),
        x=names,
        y=names,
        zmin=apart.min() if len(np.unique(apart[:10])) > 1 else 0,
        zmax=apart.max() if len(apart) else 1,
        colorscale=theme.SEQUENTIAL,
        reversescale=True,
        colorbar={"title": {"text": title, "side": "right"}, "thickness": 10},
        hovertemplate=pair + "<br>distance %{z:.4g}<extra></extra>",
    )
    return figure.update_xaxes(showgrid=False).update_yaxes(showgrid=False, autorange="reversed")
