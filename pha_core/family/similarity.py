"""The sequence similarity network: laid out once, it gains edges with epsilon."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import minimum_spanning_tree

from pha_core.clustering.clusters import members_of
from pha_core.clustering.hierarchy import number_by_appearance
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.types.distance_matrix import DistanceMatrix

MOST_NODES, MOST_DRAWN, MOST_WRITTEN = 400, 2_000, 100_000
_STEPS = 200
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, eq=False, repr=False)
class SimilarityNetwork:
    """`nodes[row]` is the node that holds a sequence, and `centres[node]` its most typical row.

    The sequences of a node are all within `folded_within` of each other. `edges` are pairs of
    nodes, shortest first, and `lengths` the distances between their nearest sequences.
    """

    ids: tuple[str, ...]
    nodes: Ints
    centres: Ints
    points: Floats
    edges: Ints
    lengths: Floats
    folded_within: float

    def __repr__(self) -> str:
        return f"<SimilarityNetwork: {len(self.ids)} sequences in {len(self.centres)} nodes>"

    def edges_at(self, epsilon: float) -> Ints:
        return self.edges[: np.searchsorted(self.lengths, epsilon, "right")]

    def folded_with(self, ids: Sequence[str]) -> list[str]:
        """These sequences, and all that share their nodes."""
        chosen = np.isin(self.nodes, self.nodes[np.isin(self.ids, ids)])
        return [self.ids[row] for row in np.flatnonzero(chosen)]


def similarity_network(distances: DistanceMatrix) -> SimilarityNetwork:
    """Copies share a node, and so do the closest sequences of a set too large to draw."""
    nodes: Ints = np.zeros(1, np.int64)
    within = 0.0
    if len(distances) > 1:
        merges = linkage(distances.condensed, "complete")
        within = float(merges[-MOST_NODES, 2]) if len(distances) > MOST_NODES else 0.0
        nodes = number_by_appearance(fcluster(merges, within, "distance"))
    members, values = members_of(nodes), distances.values
    centres = np.array([rows[values[np.ix_(rows, rows)].sum(axis=1).argmin()] for rows in members])
    nearest = np.array([values[rows].min(axis=0) for rows in members])
    nearest = np.array([nearest[:, rows].min(axis=1) for rows in members])
    edges = chosen_edges(nearest, np.inf, MOST_DRAWN)
    parts = nodes, centres, _layout(nearest), edges, nearest[edges[:, 0], edges[:, 1]]
    nodes, centres, points, edges, lengths = map(read_only, parts)
    return SimilarityNetwork(distances.ids, nodes, centres, points, edges, lengths, within)


def chosen_edges(values: Floats, epsilon: float, most: int) -> Ints:
    """The pairs within epsilon, shortest first. Of more than `most`, each point keeps its shortest,
    and the spanning tree is added, so that the same points stay connected."""
    kept = values <= epsilon
    if (kept.sum() - len(values)) // 2 > most:
        each, wanted = most // len(values), np.zeros_like(kept)
        np.put_along_axis(wanted, np.argpartition(values, each, axis=1)[:, : each + 1], True, 1)
        wanted[minimum_spanning_tree(np.triu(values + 1, 1)).nonzero()] = True  # 0 is no edge
        kept &= wanted | wanted.T
    edges = np.argwhere(np.triu(kept, 1))
    return edges[np.argsort(values[edges[:, 0], edges[:, 1]], kind="stable")]


def _layout(values: Floats) -> Floats:
    """Springs along each node's shortest edges, while all nodes repel and are drawn to the middle.

    It starts from the dendrogram's order round a circle, so that no cluster starts in pieces.
    """
    from scipy.cluster.hierarchy import leaves_list
    from scipy.spatial.distance import squareform

    count = len(values)
    if count == 1:
        return np.zeros((1, 2))
    order = leaves_list(linkage(squareform(values, checks=False), "average")).argsort()
    points = np.sqrt(count) * np.exp(2j * np.pi * order / count).astype(np.complex64)
    points += np.random.default_rng(0).normal(0, 0.3, (count, 2)) @ np.array([1, 1j])
    first, second = chosen_edges(values, np.inf, 6 * count).T
    lengths = values[first, second]
    # An edge pulls less the longer it is for its two ends, which parts the clusters.
    usual = np.partition(values, min(2, count - 1), axis=1)[:, min(2, count - 1)]
    pull = np.exp(
        -4 * np.maximum(lengths - np.maximum(usual[first], usual[second]), 0) / values.std()
    )
    pull *= 0.6 * (1.05 - lengths / values.max())
    for step in range(_STEPS):
        report("Laying out the network", step, _STEPS)
        apart = points[:, None] - points
        force = (apart / (apart.real**2 + apart.imag**2 + 0.01)).sum(axis=1) - 0.25 * points
        tension = 3 * pull * (points[second] - points[first])
        np.add.at(force, first, tension)
        np.add.at(force, second, -tension)
        points += force * np.minimum(0.2, 2 * (1 - step / _STEPS) ** 2 / (np.abs(force) + 1e-9))
    return np.column_stack([points.real, points.imag]).astype(float)


def format_graphml(
    network: SimilarityNetwork,
    distances: DistanceMatrix,
    epsilon: float,
    columns: Mapping[str, Sequence[str | int | float | None]],
) -> str:
    """Every sequence as a node with these `columns` and its place, and the edges within epsilon."""
    import networkx as nx

    def clean(value: str | int | float) -> str | int | float:
        return _NOT_XML.sub(" ", value) if isinstance(value, str) else value

    graph, ids = nx.Graph(epsilon=epsilon), [clean(each) for each in distances.ids]
    for row, (x, y) in enumerate((40 * network.points[network.nodes]).round(1).tolist()):
        own = {clean(k): clean(v) for k, each in columns.items() if (v := each[row]) is not None}
        graph.add_nodes_from([(ids[row], own | {"name": ids[row], "x": x, "y": y})])
    for a, b in chosen_edges(distances.values, epsilon, MOST_WRITTEN).tolist():
        graph.add_edge(ids[a], ids[b], distance=float(distances.values[a, b]))
    lines = nx.generate_graphml(graph, named_key_ids=True)
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines, ""])
