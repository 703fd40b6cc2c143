"""The similarity network at one epsilon. Only its edges and colours change as epsilon moves."""

from collections.abc import Collection

import numpy as np
import plotly.graph_objects as go

from pha_core.family.similarity import SimilarityNetwork
from pha_core.figures import theme
from pha_core.figures.theme import Trace
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Ints
from pha_core.tasks import digest


def network_figure(
    network: SimilarityNetwork, epsilon: float, grouping: Grouping, selected: Collection[str] = ()
) -> go.Figure:
    """A node has the group of its most typical sequence, whose id is its `customdata`."""
    points, counts = network.points.astype(np.float32), np.bincount(network.nodes)
    ends = points[network.edges_at(epsilon)]
    x, y = np.pad(ends, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2).T
    line = {"color": theme.translucent(theme.MUTED, 0.45), "width": 1}
    edges = {"type": "scatter", "mode": "lines", "name": "Edges", "hoverinfo": "skip"}
    traces: list[Trace] = [edges | {"x": x, "y": y, "line": line}]
    sizes = (np.clip(100 / np.sqrt(len(points)), 5, 13) * counts**0.25).astype(np.float32)
    labels, slots = grouping.labels[network.centres], grouping.row_slots[network.centres]
    ids = [network.ids[row] for row in network.centres.tolist()]
    notes = [
        theme.escape(name)
        + f" and {count - 1:,} close to it" * (count > 1)
        + f"<br>{theme.escape(grouping.name_of(label))}"
        for name, count, label in zip(ids, counts.tolist(), labels.tolist(), strict=True)
    ]

    def dots(name: str, nodes: Ints, marker: dict[str, object]) -> Trace:
        return {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": points[nodes, 0],
            "y": points[nodes, 1],
            "customdata": [ids[node] for node in nodes.tolist()],
            "hovertext": [notes[node] for node in nodes.tolist()],
            "hoverinfo": "text",
            "marker": {"size": sizes[nodes], "opacity": 1, "line": {"width": 0}} | marker,
            "unselected": {"marker": {"opacity": 1}},
        }

    distinct, kinds = np.unique(slots, return_inverse=True)
    colours = np.array([*map(theme.group_colour, distinct.tolist())])[kinds].tolist()
    symbols = np.array([*map(theme.group_symbol, distinct.tolist())])[kinds].tolist()
    traces.append(dots("Sequences", np.arange(len(points)), {"color": colours, "symbol": symbols}))
    if selected:
        rings = np.unique(network.nodes[np.isin(network.ids, list(selected))])
        ring = {"symbol": "circle-open", "color": theme.HIGHLIGHT, "size": sizes[rings] + 7}
        traces.append(dots("Selected", rings, ring))
    low, high = network.points.min(axis=0), network.points.max(axis=0)
    room = 0.06 * (high - low).max() + 0.5
    across, up = np.column_stack([low - room, high + room]).tolist()
    layout = {
        "showlegend": False,
        "dragmode": "lasso",
        "hovermode": "closest",
        "uirevision": digest(network.points),  # the zoom stays while epsilon moves
        "xaxis": {"visible": False, "range": across},
        "yaxis": {"visible": False, "range": up},
    }
    return theme.build(traces, layout)
