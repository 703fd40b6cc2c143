"""A dendrogram as one path per colour: as traces, every branch would be an element of the page."""

from typing import Any

import numpy as np

from pha_core.clustering.clusters import Clusters
from pha_core.clustering.hierarchy import NOISE, Hierarchy
from pha_core.figures import theme
from pha_core.runtime.arrays import Bools, Floats, Ints


def dendrogram_shapes(
    hierarchy: Hierarchy, clusters: Clusters, colours: np.ndarray, x_axis: str, y_axis: str
) -> list[dict[str, Any]]:
    """Each branch has its cluster's colour until it meets epsilon or another cluster."""
    count, places, epsilon = len(hierarchy), hierarchy.places, clusters.epsilon
    starts = np.concatenate([np.zeros(count), hierarchy.heights])
    parents = np.arange(len(starts))
    parents[hierarchy.children] = count + np.arange(count - 1)[:, None]
    ends, turns = starts[parents], places[parents]
    ends[-1] = max(ends[-1], epsilon)
    labels = _node_labels(hierarchy, clusters.labels)
    inside = np.append(labels[parents[:-1]] != NOISE, False)
    cuts = np.where(inside, ends, np.clip(epsilon, starts, ends))
    cuts[labels == NOISE] = starts[labels == NOISE]
    width = 2.2 if count <= 30 else 1.5 if count <= 100 else 1

    def shape(nodes: Bools, left: Floats, right: Floats, to: Floats, colour: str) -> dict[str, Any]:
        corners = np.column_stack([left, places, right, to])[nodes]
        return {
            "type": "path",
            "path": "M%.5g,%.2fH%.5gV%.2f" * len(corners) % tuple(corners.ravel().tolist()),
            "xref": x_axis,
            "yref": y_axis,
            "line": {"color": colour, "width": width},
        }

    shapes = [shape(~inside, cuts, ends, turns, theme.translucent(theme.MUTED, 0.7))]
    for colour in dict.fromkeys(colours[:-1].tolist()):
        nodes = (colours[labels] == colour) & (labels != NOISE)
        shapes.append(shape(nodes, starts, cuts, np.where(inside, turns, places), colour))
    return shapes


def _node_labels(hierarchy: Hierarchy, labels: Ints) -> Ints:
    """The cluster of each node whose leaves all share one."""
    known = labels.tolist()
    for a, b in hierarchy.children.tolist():
        known.append(known[a] if known[a] == known[b] else NOISE)
    return np.array(known)
