"""L-BFGS in single precision. SciPy's would take ten times the memory of a Potts model's fit."""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from pha_core.runtime.arrays import Floats
from pha_core.runtime.compute import vector_kernel

HISTORY = 3
_SUFFICIENT_DECREASE = 1e-4
_HALVINGS = 20


def descend(
    objective: Callable[[Floats], tuple[float, Floats]], point: Floats, scales: Floats
) -> Iterator[tuple[Floats, float, float]]:
    """Each point on the way down a convex objective, its value, and the gain still expected.

    `scales` estimates the inverse of the curvature along each coordinate. The steps end when
    rounding leaves no way further down; the caller normally stops long before.
    """
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=HISTORY)
    value, gradient = objective(point)
    while True:
        step = _direction(gradient, history, scales)
        slope = dot(step, gradient)
        yield point, value, -slope / 2
        for _ in range(_HALVINGS):
            trial = point + step
            new_value, new_gradient = objective(trial)
            if new_value < value + _SUFFICIENT_DECREASE * slope:
                break
            step /= 2
            slope /= 2
        else:
            return
        change = np.subtract(new_gradient, gradient, out=gradient)
        if (curvature := dot(step, change)) > 0:
            history.append((step, change, curvature))
        point, value, gradient = trial, new_value, new_gradient


def _direction(
    gradient: Floats, history: deque[tuple[Floats, Floats, float]], scales: Floats
) -> Floats:
    direction, shares = -gradient, []
    for step, change, curvature in reversed(history):
        shares.append(dot(step, direction) / curvature)
        add_scaled(direction, change, -shares[-1])
    stretch = history[-1][2] / _scaled_square(history[-1][1], scales) if history else 0.25
    _rescale(direction, scales, stretch)
    for step, change, curvature in history:
        add_scaled(direction, step, shares.pop() - dot(change, direction) / curvature)
    return direction


@vector_kernel
def dot(left: Floats, right: Floats) -> float:
    """Summed in double precision, and by one thread so that it is repeatable."""
    total = 0.0
    for k in range(len(left)):
        total += left[k] * right[k]
    return total


@vector_kernel
def add_scaled(target: Floats, values: Floats, factor: float) -> None:
    single = np.float32(factor)
    for k in range(len(target)):
        target[k] += single * values[k]


@vector_kernel
def _scaled_square(values: Floats, scales: Floats) -> float:
    total = 0.0
    for k in range(len(values)):
        total += values[k] * values[k] * scales[k]
    return total


@vector_kernel
def _rescale(target: Floats, scales: Floats, factor: float) -> None:
    single = np.float32(factor)
    for k in range(len(target)):
        target[k] *= single * scales[k]
