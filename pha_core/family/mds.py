"""Multidimensional scaling: move points until their distances match the given ones (SMACOF)."""

from collections.abc import Iterator

import numpy as np

from pha_core.progress import report
from pha_core.runtime.arrays import Floats
from pha_core.runtime.compute import vector_kernel

MAX_ITERATIONS = 300
_TOLERANCE = 1e-5


def mds_steps(distances: Floats, start: Floats) -> Iterator[tuple[Floats, float]]:
    """Each layout from `start` (points by 1 to 3 axes) on, with its stress, which never rises.

    Stress is the root of the summed squared errors over the summed squared distances.
    """
    targets, dimensions = np.array(distances, np.float32, order="C"), start.shape[1]
    total = float(np.square(distances).sum()) or 1.0
    axes = np.zeros((3, len(start)), np.float32)
    axes[:dimensions] = start.T
    previous = np.inf
    for iteration in range(MAX_ITERATIONS):
        report("Fitting distances", iteration, MAX_ITERATIONS)
        moved, error = _move(targets, axes)
        stress = float(np.sqrt(error / total))
        if stress >= previous * (1 - _TOLERANCE):
            return
        yield axes[:dimensions].T.astype(float), stress
        axes, previous = moved, stress


@vector_kernel
def _move(targets: Floats, axes: Floats) -> tuple[Floats, float]:
    """Each point goes to the mean of where all the others would like it (Guttman's transform)."""
    x, y, z = axes[0], axes[1], axes[2]
    moved, error = np.empty_like(axes), 0.0
    for i in range(len(x)):
        to_x = to_y = to_z = squares = np.float32(0)
        for j in range(len(x)):
            dx, dy, dz = x[i] - x[j], y[i] - y[j], z[i] - z[j]
            apart = np.sqrt(dx * dx + dy * dy + dz * dz)
            stretch = targets[i, j] / max(apart, np.float32(1e-15))
            to_x, to_y, to_z = to_x + stretch * dx, to_y + stretch * dy, to_z + stretch * dz
            squares += (apart - targets[i, j]) * (apart - targets[i, j])
        moved[0, i], moved[1, i], moved[2, i] = to_x / len(x), to_y / len(x), to_z / len(x)
        error += float(squares)
    return moved, error
