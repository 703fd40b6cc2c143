"""The Frechet mean of diagrams, under the Wasserstein distance of order 2 and Euclidean norm."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pha_core.progress import report
from pha_core.runtime.arrays import Floats, Ints, offsets_of, read_only, spread_over
from pha_core.runtime.compute import kernel
from pha_core.topology.diagrams import h0_diagram
from pha_core.topology.wasserstein import optimal_matching

_MOST_ROUNDS = 20
_SETTLED = 1e-3  # relative fall in the summed squared distance below which a round is the last
_MOST_AVERAGED = 40  # loops and voids: each round solves one transport problem per diagram


@dataclass(frozen=True, eq=False)
class FrechetMean:
    """A diagram at a local minimum of the summed squared `distances` to the given ones."""

    diagram: Floats
    distances: Floats


def frechet_mean(diagrams: Sequence[Floats]) -> FrechetMean:
    """H0 diagrams, whose bars are all born at 0, get a mean of the same kind."""
    if not any(each[:, 0].any() for each in diagrams):
        return _h0_mean([np.sort(each[:, 1]) for each in diagrams])
    from gudhi.wasserstein.barycenter import lagrangian_barycenter

    report("Averaging diagrams")
    by_size = sorted(diagrams, key=len)
    averaged = [by_size[k] for k in spread_over(np.arange(len(by_size)), _MOST_AVERAGED)]
    mean = np.reshape(lagrangian_barycenter(averaged, init=len(averaged) // 2), (-1, 2))
    distances = np.array([optimal_matching(mean, each, 2, 2).distance for each in diagrams])
    return FrechetMean(read_only(mean.copy()), read_only(distances))


def _h0_mean(deaths: list[Floats]) -> FrechetMean:
    """Alternately match every diagram to the mean, and move each bar to its best length."""
    offsets = offsets_of([len(each) for each in deaths])
    values = np.concatenate(deaths, dtype=np.float64)
    ranks = np.repeat(offsets[1:], np.diff(offsets)) - 1 - np.arange(len(values))
    sums: Floats = np.bincount(ranks, values).astype(np.float64)
    partners: Ints = np.bincount(ranks)
    energy = np.inf
    for done in range(_MOST_ROUNDS):
        report("Averaging diagrams", done, _MOST_ROUNDS)
        # A diagram with no partner for a bar pulls it towards 0, half as hard as a partner pulls.
        mean = np.sort((2 * sums / (partners + len(deaths)))[partners > 0])
        sums, partners, squares = _match_all(mean, values, offsets)
        energy, before = squares.sum(), energy
        if energy >= before * (1 - _SETTLED):
            break
    return FrechetMean(h0_diagram(mean), read_only(np.sqrt(squares)))


@kernel
def _match_all(mean: Floats, values: Floats, offsets: Ints) -> tuple[Floats, Ints, Floats]:
    """The sum and number of each mean bar's partners, and each diagram's squared distance."""
    sums, partners = np.zeros(len(mean)), np.zeros(len(mean), np.int64)
    squares = np.zeros(len(offsets) - 1)
    for member in range(len(squares)):
        own = values[offsets[member] : offsets[member + 1]]
        moves = np.empty((len(own), len(mean)), np.uint8)
        costs = np.zeros(len(mean) + 1)
        costs[1:] = np.cumsum(mean**2 / 2)
        for i in range(len(own)):
            corner = costs[0]
            costs[0] += own[i] ** 2 / 2
            for j in range(len(mean)):
                match = corner + (own[i] - mean[j]) ** 2
                corner = costs[j + 1]
                drop_own = corner + own[i] ** 2 / 2
                best = min(match, drop_own, costs[j] + mean[j] ** 2 / 2)
                costs[j + 1] = best
                moves[i, j] = (best != match) * (1 + (best != drop_own))
        squares[member] = costs[-1]
        i, j = len(own) - 1, len(mean) - 1
        while i >= 0 and j >= 0:
            move = moves[i, j]
            if move == 0:
                sums[j] += own[i]
                partners[j] += 1
            i, j = i - (move != 2), j - (move != 1)
    return sums, partners, squares
