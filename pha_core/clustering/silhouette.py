"""Silhouettes of one clustering, and of every clustering in a hierarchy.

Noise is left out. A sequence alone in its cluster scores 0. The silhouette is undefined (NaN)
unless there are at least two clusters and one of them has two members.
"""

import numpy as np
from scipy.sparse import csr_array

from pha_core.clustering.hierarchy import NOISE, Hierarchy
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.runtime.compute import kernel
from pha_core.types.distance_matrix import DistanceMatrix


def sequence_silhouettes(distances: DistanceMatrix, labels: Ints) -> Floats:
    rows = np.flatnonzero(labels != NOISE)
    own, sizes = labels[rows], np.bincount(labels[rows])
    scores = np.full(len(labels), np.nan)
    if 2 <= len(sizes) < len(rows):
        shares = csr_array((1 / sizes[own], (own, rows)), shape=(len(sizes), len(labels)))
        means = shares @ distances.values
        inside = means[own, rows] * sizes[own] / np.maximum(sizes[own] - 1, 1)
        means[own, rows] = np.inf
        outside = means.min(axis=0)[rows]
        scale = np.maximum(np.maximum(inside, outside), 1e-300)
        scores[rows] = np.where(sizes[own] > 1, (outside - inside) / scale, 0)
    return read_only(scores)


def silhouette_curve(distances: DistanceMatrix, hierarchy: Hierarchy, epsilons: Floats) -> Floats:
    """The mean silhouette at each of the ascending `epsilons`."""
    arrivals = np.argsort(hierarchy.joins, kind="stable")
    return read_only(
        _follow_merges(
            distances.values.copy(),
            arrivals,
            hierarchy.children,
            np.searchsorted(hierarchy.joins[arrivals], epsilons, "right"),
            np.searchsorted(hierarchy.heights, epsilons, "right"),
        )
    )


@kernel
def _follow_merges(
    sums: Floats, arrivals: Ints, children: Ints, arrived_by: Ints, merged_by: Ints
) -> Floats:
    """`sums[i, c]` is the total distance from sequence `i` to the cluster kept in slot `c`.

    A merged cluster is no nearer than the nearer of its parts, so only the sequences whose nearest
    cluster took part in a merge look for it again.
    """
    count = len(sums)
    slot_of_node = np.arange(2 * count)
    slots, sizes = np.arange(count), np.zeros(count)
    nearest, outside = np.full(count, -1), np.full(count, np.inf)
    curve = np.full(len(arrived_by), np.nan)
    arrived = merged = 0
    for step in range(len(curve)):
        for new in arrivals[arrived : arrived_by[step]]:
            sizes[new] = 1
            for i in range(count):
                if i != new and sums[i, new] < outside[i]:
                    nearest[i], outside[i] = new, sums[i, new]
        arrived = arrived_by[step]
        for merge in range(merged, merged_by[step]):
            kept, gone = slot_of_node[children[merge, 0]], slot_of_node[children[merge, 1]]
            slot_of_node[count + merge] = kept
            sizes[kept] += sizes[gone]
            sizes[gone] = 0
            for i in range(count):
                sums[i, kept] += sums[i, gone]
                if slots[i] == gone:
                    slots[i] = kept
                if nearest[i] == kept or nearest[i] == gone:
                    nearest[i] = -2
        merged = merged_by[step]
        alive = np.flatnonzero(sizes)
        total = 0.0
        for i in range(count):
            if nearest[i] == -2:
                nearest[i], outside[i] = -1, np.inf
                for slot in alive:
                    if slot != slots[i] and sums[i, slot] < outside[i] * sizes[slot]:
                        nearest[i], outside[i] = slot, sums[i, slot] / sizes[slot]
            if sizes[slots[i]] > 1:
                inside = sums[i, slots[i]] / (sizes[slots[i]] - 1)
                total += (outside[i] - inside) / max(outside[i], inside, 1e-300)
        if 2 <= len(alive) < arrived:
            curve[step] = total / arrived
    return curve
