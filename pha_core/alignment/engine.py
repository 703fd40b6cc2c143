"""From the hit network and the clusters to the finished alignment."""

from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from pha_core.alignment.alignment import Alignment, make_room
from pha_core.alignment.merging import merge_columns
from pha_core.alignment.network import HitNetwork
from pha_core.arrays import Bools, Floats, Ints
from pha_core.progress import report


def align(network: HitNetwork, labels: Ints, outliers: Bools) -> Alignment:
    """Align inside each cluster, then the clusters with each other, then the outliers."""
    sequences, offsets = network.sequences, network.sequences.offsets
    chosen, hits, links = network.pairing.representatives, network.hits, network.links
    names = np.arange(offsets[-1], dtype=np.int32)
    places, renamed = names.copy(), names.copy()
    span = lambda r: slice(offsets[r], offsets[r + 1])  # noqa: E731
    groups = [([r], names[span(r)].copy()) for r in chosen]
    sizes = np.diff(hits.starts)
    if len(chosen) > 1:
        apart = (labels[chosen, None] != labels[chosen]) * 1.0
        for a, b in linkage(squareform(1 - network.kinship + apart, checks=False), "average")[
            :, :2
        ]:
            (ra, ca), (rb, cb) = groups[int(a)], groups[int(b)]
            side = np.zeros(len(sequences), int)
            side[ra], side[rb] = 1, -1
            ends = side[hits.pairs]
            fw = np.repeat(ends[:, 0] - ends[:, 1], sizes)
            pick = np.flatnonzero(abs(fw) == 2)
            x, y, f = names[hits.first[pick]], names[hits.second[pick]], fw[pick] > 0
            order = merge_columns(
                ca, cb, np.where(f, x, y), np.where(f, y, x), hits.weights[pick], places, renamed
            )
            for r in rb:
                names[span(r)] = renamed[names[span(r)]]
            groups.append((ra + rb, order))
    order = groups[-1][1]
    bounds = np.flatnonzero(np.diff(links.pairs[:, 0], prepend=-1, append=-1))
    for k in range(len(bounds) - 1):
        report("Adding sequences", k, len(bounds))
        r, s = links.pairs[bounds[k], 0], slice(*links.starts[bounds[k : k + 2]])
        ends2 = names[links.second[s]], names[links.first[s]]
        order = merge_columns(order, names[span(r)], *ends2, links.weights[s], places, renamed)
        names[span(r)] = renamed[names[span(r)]]
    support: Floats = np.zeros(len(names))
    for each in hits, links:
        same = (names[each.first] == names[each.second]) * each.weights
        np.maximum.at(support, each.first, same)
        np.maximum.at(support, each.second, same)
    for r, twin in enumerate(network.pairing.twins):
        names[span(r)], support[span(r)] = names[span(twin)], support[span(twin)]
    order = order[np.bincount(names)[order] > 1]
    places[:] = -1
    places[order] = np.arange(len(order))
    columns, _, width = make_room(places[names], offsets, len(order))
    marks = np.zeros(width, bool)
    for group in network.guideposts.ordered:
        marks[columns[group[0]]] |= 2 * len(group) > len(chosen)
    result = Alignment.from_columns(sequences, columns, width, support.astype(np.float32))
    return replace(result, guideposts=marks)
