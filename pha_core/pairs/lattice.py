"""Forward-backward over all the ways to pair two chains without crossing.

A matching is weighed by the product of its pairs' weights. Between two pairs it either goes on
along the diagonal, for free, or jumps: that costs `leave` for both residues before the jump,
`enter` for both after it, and a mixture of a short and a long geometric tail in the residues
skipped. `begin` and `finish` weigh the first and last pair.
"""

import numpy as np

from pha_core.runtime.arrays import Floats
from pha_core.runtime.compute import vector_kernel

ENTER, LEAVE, BEGIN, FINISH = range(4)
WIDEST_SPAN = 600.0  # in natural logarithms; a float64 ends near 709
_NEGLIGIBLE = 1e-290
_CEILINGS = np.exp([3, 1.5, 0.7, 0.35, 0.15, 0])
Sweep = tuple[Floats, Floats, float]


@vector_kernel
def sweep(
    weights: Floats, first: Floats, second: Floats, tails: Floats, ending: Floats
) -> tuple[Floats, float]:
    """Fill `ending` with the weight of all matchings that end in each pair; return its rows'
    scales and the log of the total.

    `first` and `second` hold the four costs of each residue, as rows. `tails` is the short
    ratio, the long ratio and the long tail's share. Row `i` is in units of `exp(scales[i])`.
    """
    height, width = weights.shape
    short_ratio, long_ratio, long_share = tails[0], tails[1], tails[2]
    scales = np.empty(height)
    # Both are shifted by one, so that entry j is what column j may follow.
    diagonal, jumps = np.zeros(width + 1), np.zeros(width + 1)
    short, long = np.zeros(width), np.zeros(width)
    enter, leave, begin, finish = second[ENTER], second[LEAVE], second[BEGIN], second[FINISH]
    scale, shrink, total = 0.0, 1.0, 0.0
    for i in range(height):
        row, weight = ending[i], weights[i]
        fresh = first[BEGIN, i] * np.exp(-scale)
        jumped, leaving = first[ENTER, i] * shrink, first[LEAVE, i]
        short_decay, long_decay = short_ratio * shrink, long_ratio * shrink
        finished, size = 0.0, fresh + _NEGLIGIBLE
        for j in range(width):
            arriving = diagonal[j] * shrink + jumped * enter[j] * jumps[j] + fresh * begin[j]
            row[j] = weight[j] * arriving
        for j in range(width):
            left = row[j] * leaving * leave[j]
            short[j] = short[j] * short_decay + left
            long[j] = long[j] * long_decay + left * long_share
            diagonal[j + 1] = row[j]
            finished += row[j] * finish[j]
            size += row[j] + long[j]
        short_sum = long_sum = 0.0
        for j in range(width):
            short_sum = short_sum * short_ratio + short[j]
            long_sum = long_sum * long_ratio + long[j]
            jumps[j + 1] = short_sum + long_sum
        total = total * shrink + finished * first[FINISH, i]
        scales[i] = scale
        shrink = 1 / (size + total)
        scale -= np.log(shrink)
    return scales, np.log(total + _NEGLIGIBLE) + scales[-1]


def sweep_both_ways(
    weights: Floats, first: Floats, second: Floats, tails: Floats
) -> tuple[Sweep, Sweep]:
    """From the near ends and from the far ends; the second sweep's arrays run backwards."""
    # NumPy asks the system for large pages and numba does not: four times faster on long pairs.
    ending, opening = np.empty((2, *weights.shape))
    turned = weights[::-1, ::-1].copy(), _turned(first), _turned(second)
    return (
        (ending, *sweep(weights, first, second, tails, ending)),
        (opening, *sweep(*turned, tails, opening)),
    )


def _turned(costs: Floats) -> Floats:
    return np.ascontiguousarray(costs[[LEAVE, ENTER, FINISH, BEGIN], ::-1])


def pair_probabilities(
    weights: Floats, first: Floats, second: Floats, tails: Floats
) -> tuple[Floats, bool]:
    """Each pair's probability, and whether the two sweeps agree, as they do unless rival
    matchings differ by more than a float can span."""
    probabilities = np.empty_like(weights)
    sweeps = sweep_both_ways(weights, first, second, tails)
    return probabilities, _combine(weights, *sweeps, probabilities)


def sound_probabilities(weights: Floats, first: Floats, second: Floats, tails: Floats) -> Floats:
    """Long, nearly exact repeats overflow. They are as plain with less reward for each pair."""
    probabilities, sound = pair_probabilities(weights, first, second, tails)
    for ceiling in _CEILINGS:
        if not sound:
            weights = np.minimum(weights, np.float32(ceiling))
            probabilities, sound = pair_probabilities(weights, first, second, tails)
    return probabilities


@vector_kernel
def _combine(weights: Floats, forward: Sweep, backward: Sweep, probabilities: Floats) -> bool:
    (ending, scales, log_total), (opening, back_scales, back_total) = forward, backward
    height, width = weights.shape
    sound = abs(log_total - back_total) < 1e-3
    for i in range(height):
        log_unit = scales[i] + back_scales[height - 1 - i] - log_total
        unit = np.exp(min(log_unit, WIDEST_SPAN))
        sound &= log_unit < WIDEST_SPAN
        row, before, after = probabilities[i], ending[i], opening[height - 1 - i]
        for j in range(width):
            row[j] = np.float32(before[j] * unit * after[width - 1 - j]) / weights[i, j]
    return sound
