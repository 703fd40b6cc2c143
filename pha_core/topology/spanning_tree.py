"""H0 of a point cloud, as its minimum spanning tree."""

import numpy as np

from pha_core.arrays import Floats, Ints
from pha_core.compute import vector_kernel


def spanning_tree(points: Floats) -> tuple[Ints, Floats]:
    """Each point's parent and the distance to it, rooted at point 0 (its own parent, at 0)."""
    parents = _prim(np.array(points, np.float32))
    return parents, np.linalg.norm(points.astype(np.float64) - points[parents], axis=1)


@vector_kernel
def _prim(points: Floats) -> Ints:
    """Needs no distance matrix, so a 40,000-residue chain fits in memory."""
    parents = np.zeros(len(points), np.int32)
    nearest = np.full(len(points), 3e38, np.float32)
    outside = np.arange(1, len(points))
    newest = 0
    for remaining in range(len(outside), 0, -1):
        best = 0
        for slot in range(remaining):
            point = outside[slot]
            squared = np.float32(0)
            for axis in range(points.shape[1]):
                step = points[point, axis] - points[newest, axis]
                squared += step * step
            if squared < nearest[point]:
                nearest[point], parents[point] = squared, newest
            if nearest[point] < nearest[outside[best]]:
                best = slot
        newest = outside[best]
        outside[best] = outside[remaining - 1]
    return parents
