"""The evidence that moves doubtful scores, on made-up features whose relatives are known."""

import numpy as np
import pytest

from pha_core.pairs.local import Chains, Rules, Track, best_scores
from pha_core.search.doubts import pull_of_neighbours, second_look

RULES = Rules(0.8 / 180**2, 0.05)


def directions(random, count, size=64, length=180):
    rows = random.normal(size=(count, size))
    return (rows * length / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.int8)


def track(features):
    level, opening = (np.full(len(features), each, np.float32) for each in (-0.08, 1.0))
    return Track(features, level, opening)


def gains_of(query, targets):
    chains = Chains.end_to_end(track(np.vstack(targets)), [*map(len, targets)])
    scores = best_scores(track(query), chains, RULES)
    return scores, second_look(track(query), chains, scores, RULES)


@pytest.mark.parametrize("seed", range(3))
def test_scattered_parts_in_order_gain_more_than_one_lucky_stretch(seed):
    random = np.random.default_rng(seed)
    query = directions(random, 120)
    scattered = [np.vstack([query[k : k + 3], directions(random, 15)]) for k in range(0, 24, 3)]
    lucky = np.vstack([query[50:57], directions(random, 137)])
    strangers = [directions(random, size) for size in random.integers(60, 600, 60)]
    scores, gains = gains_of(query, [lucky, np.vstack(scattered), *strangers])
    assert scores[0] > scores[1]
    assert gains.argmax() == 1
    assert scores[1] + gains[1] > scores[0] + gains[0]


def test_long_strangers_gain_no_more_than_short_ones():
    random = np.random.default_rng(0)
    sizes = np.repeat([60, 900], 40)
    gains = gains_of(directions(random, 200), [directions(random, size) for size in sizes])[1]
    assert gains.std() > 0
    assert gains.reshape(2, -1).mean(axis=1) == pytest.approx(0, abs=1e-4)


def test_a_few_targets_are_too_few_to_compare():
    random = np.random.default_rng(0)
    assert not gains_of(directions(random, 80), [directions(random, 80) for _ in range(9)])[1].any()


def test_a_score_moves_towards_those_of_lookalikes_alone():
    kinds = directions(np.random.default_rng(0), 3, 128, 300)
    sketches, scores = kinds[[0, 0, 0, 1, 1, 1, 2]], np.array([4.0, 9, 9, 9, 2, 2, 9])
    moves = pull_of_neighbours(sketches, scores)
    assert moves[0] > 2 and moves[3] < -2
    assert abs(moves[6]) < 0.3
    assert not pull_of_neighbours(sketches, np.full(7, 5.0)).any()
