"""The gradient that `fit_head` follows, through the aligner's own lattice.

With Z the total weight of all matchings and Y the reference (+1 for its pairs, negative for pairs
that contradict it), the loss is `log Z(scores - m Y) - log Z(scores + r Y)`. For large `r` it is
the negative log-likelihood of the scored columns; for small, minus the expected accuracy.
"""

import numpy as np

from pha_core.pairs.lattice import (
    BEGIN,
    ENTER,
    FINISH,
    LEAVE,
    WIDEST_SPAN,
    Sweep,
    sweep,
    sweep_both_ways,
)
from pha_core.pairs.posterior import Chain, weigh
from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import vector_kernel
from pha_core.types.embeddings import Scoring

MARGIN, REWARD, CONTRADICTION = 0.4, 3.0, -0.6


def pair_gradient(
    one: Chain, other: Chain, columns: tuple[Ints, Ints], scoring: Scoring
) -> list[Floats] | None:
    """For the features and traits of each chain, then the response, tails and end decay.

    `columns` are each residue's scored column, or -1. None if the pair teaches nothing.
    """
    left, right = columns[0][:, None], columns[1]
    paired = (left == right) & (left >= 0)
    if paired.sum() < 8:
        return None
    truth = np.where(paired, 1, CONTRADICTION * ((left >= 0) | (right >= 0))).astype(np.float32)
    cosines = one.features @ other.features.T
    constants = scoring.response, scoring.end_decay, scoring.substitution
    weights, *costs, signs = weigh(cosines, *one[1:], *other[1:], *constants)
    free, guided = (
        _expected_counts(weights * np.exp(tilt * truth), costs[0], costs[1], scoring.tails)
        for tilt in (-MARGIN, REWARD)
    )
    if not (free[0].any() and guided[0].any()):
        return None
    size = 10 * float(paired.sum()) ** 0.5
    cells, *ends, tails = ((a - b) / size for a, b in zip(free, guided, strict=True))
    traits = [
        np.stack([cells.sum(axis=1 - side), ends[side][ENTER], ends[side][LEAVE]], axis=1)
        for side in (0, 1)
    ]
    letters = scoring.substitution[one.letters][:, other.letters]
    opening = sum(each[:, 1:].sum() for each in traits) / 2
    terms = [(cells * cosines).sum(), (cells * letters).sum(), cells.sum(), opening]
    decay = sum((e[BEGIN] + e[FINISH, ::-1]) @ -np.log1p(np.arange(e.shape[1])) for e in ends)
    cells *= scoring.response[0] @ signs
    return [
        *(cells @ other.features, traits[0], cells.T @ one.features, traits[1]),
        *(np.outer(terms, signs), tails, np.array([decay])),
    ]


def _expected_counts(
    weights: Floats, first: Floats, second: Floats, tails: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """How often each weight and cost is used, and the slope of log Z in the tails."""
    return _count(weights, first, second, tails, *sweep_both_ways(weights, first, second, tails))


@vector_kernel
def _count(
    weights: Floats, first: Floats, second: Floats, tails: Floats, forward: Sweep, backward: Sweep
) -> tuple[Floats, Floats, Floats, Floats]:
    (ending, scales, total), (opening, back_scales, back_total) = forward, backward
    opening, back_scales = opening[::-1, ::-1], back_scales[::-1]
    cells, slopes = np.zeros_like(weights), np.zeros(3)
    down, across = np.zeros_like(first), np.zeros_like(second)
    if abs(total - back_total) > 1e-3 or (scales + back_scales).max() - total > WIDEST_SPAN:
        return cells, down, across, slopes
    for i in range(len(weights)):
        unit = np.exp(scales[i] + back_scales[i] - total)
        step_unit = np.exp(scales[i - 1] + back_scales[i] - total) if i else 0.0
        begin_unit = np.exp(back_scales[i] - total) * first[BEGIN, i]
        finish_unit = np.exp(scales[i] - total) * first[FINISH, i]
        for j in range(weights.shape[1]):
            cells[i, j] = used = ending[i, j] * unit * opening[i, j] / weights[i, j]
            if used < 1e-6:
                continue
            stepped = ending[i - 1, j - 1] * step_unit * opening[i, j] if j else 0.0
            begun = begin_unit * second[BEGIN, j] * opening[i, j]
            finished = finish_unit * second[FINISH, j] * ending[i, j]
            for counts, at in ((down, i), (across, j)):
                counts[ENTER, at] += used - stepped - begun
                counts[LEAVE, at] += used - finished
                counts[LEAVE, at - 1] -= stepped
                counts[BEGIN, at] += begun
                counts[FINISH, at] += finished
    for tail in range(3):
        nudged = tails.copy()
        nudged[tail] -= 1e-7
        slopes[tail] = (total - sweep(weights, first, second, nudged, ending)[1]) / 1e-7
    return cells, down, across, slopes
