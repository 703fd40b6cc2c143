"""H0 of a point cloud, as its minimum spanning tree."""

from itertools import combinations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree

from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import thread_map, vector_kernel

_MOST_AT_ONCE = 6_000
_BLOCK = 500


def spanning_tree(points: Floats) -> tuple[Ints, Floats]:
    """Each point's parent and the distance to it, rooted at point 0 (its own parent, at 0)."""
    single = np.array(points, np.float32)
    parents = _prim(single)[0] if len(points) <= _MOST_AT_ONCE else _by_blocks(single)
    return parents, np.linalg.norm(points.astype(np.float64) - points[parents], axis=1)


def _by_blocks(points: Floats) -> Ints:
    """The tree lies within the trees of all pairs of blocks, which fit in a processor's cache."""
    count = len(points)

    def edges_of(blocks: tuple[Ints, Ints]) -> tuple[Ints, Floats]:
        members = np.concatenate(blocks)
        parents, squares = _prim(points[members])
        return (members * count + members[parents])[1:], squares[1:]

    pairs = list(combinations(np.array_split(np.arange(count), count // _BLOCK), 2))
    found = thread_map(edges_of, pairs, "Finding the bars of a long sequence")
    cells, squares = map(np.concatenate, zip(*found, strict=True))
    cells, firsts = np.unique(cells, return_index=True)
    weights = squares[firsts].astype(np.float64) + 1  # SciPy reads 0 as no edge
    tree = minimum_spanning_tree(coo_array((weights, np.divmod(cells, count)), (count, count)))
    return np.asarray(breadth_first_order(tree, 0, directed=False)[1].clip(0))


@vector_kernel
def _prim(points: Floats) -> tuple[Ints, Floats]:
    """Each point's parent, and its squared distance from it."""
    parents = np.zeros(len(points), np.int32)
    nearest = np.full(len(points), 3e38, np.float32)
    outside = np.arange(1, len(points)).astype(np.uint64)
    newest = np.uint64(0)
    for remaining in range(len(outside), 0, -1):
        best, least = 0, np.float32(3e38)
        for slot in range(remaining):
            point = outside[slot]
            squared = np.float32(0)
            for axis in range(points.shape[1]):
                step = points[point, axis] - points[newest, axis]
                squared += step * step
            if squared < nearest[point]:
                nearest[point], parents[point] = squared, newest
            if nearest[point] < least:
                best, least = slot, nearest[point]
        newest = outside[best]
        outside[best] = outside[remaining - 1]
    return parents, nearest
