from itertools import combinations, pairwise

import numpy as np
import pytest

from pha_core.pairs.lattice import BEGIN, ENTER, FINISH, LEAVE, pair_probabilities, sweep

TAILS = np.array([0.5, 0.9, 0.1])


def every_matching(weights, first, second):
    height, width = weights.shape
    for size in range(1, min(height, width) + 1):
        for rows in combinations(range(height), size):
            for columns in combinations(range(width), size):
                pairs = list(zip(rows, columns, strict=True))
                weight = weights[rows, columns].astype(float).prod()
                weight *= first[BEGIN, rows[0]] * second[BEGIN, columns[0]]
                weight *= first[FINISH, rows[-1]] * second[FINISH, columns[-1]]
                for (i, j), (k, m) in pairwise(pairs):
                    skipped = k - i + m - j - 2
                    tail = TAILS[0] ** skipped + TAILS[2] * TAILS[1] ** skipped
                    jump = first[LEAVE, i] * second[LEAVE, j] * first[ENTER, k] * second[ENTER, m]
                    weight *= (skipped == 0) + jump * tail
                yield pairs, weight


@pytest.mark.parametrize("seed", range(12))
def test_probabilities_equal_a_sum_over_every_matching(seed):
    random = np.random.default_rng(seed)
    shape = random.integers(1, 7, size=2)
    weights = np.exp(random.normal(0, 2, shape)).astype(np.float32)
    first, second = (random.uniform(0.05, 1, (4, length)) for length in shape)
    expected, total = np.zeros(shape), 0
    for pairs, weight in every_matching(weights, first, second):
        expected[tuple(zip(*pairs, strict=True))] += weight
        total += weight
    probabilities, sound = pair_probabilities(weights, first, second, TAILS)
    assert sound
    assert probabilities == pytest.approx(expected / total, abs=1e-5)
    assert sweep(weights, first, second, TAILS, np.empty(shape))[1] == pytest.approx(np.log(total))


def test_a_total_far_past_the_largest_float_is_no_problem():
    weights = np.where(np.eye(400), np.exp(10), 0.1).astype(np.float32)
    costs = np.full((4, 400), 0.2)
    probabilities, sound = pair_probabilities(weights, costs, costs, TAILS)
    assert sound
    assert probabilities.diagonal().min() > 0.99


def test_rivals_too_far_apart_for_a_float_are_reported():
    swapped = np.roll(np.eye(400), 190, axis=1)
    weights = np.where(swapped, np.exp(10), 0.1).astype(np.float32)
    costs = np.full((4, 400), 0.2)
    assert not pair_probabilities(weights, costs, costs, TAILS)[1]
