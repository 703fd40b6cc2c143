import numpy as np
import pytest
from gudhi.wasserstein import wasserstein_distance

from pha_core.topology.diagrams import h0_diagram
from pha_core.topology.frechet import frechet_mean


def distances_from(mean, diagrams):
    return np.array([wasserstein_distance(mean, each, order=2, internal_p=2) for each in diagrams])


def random_diagrams(dimension, seed):
    random = np.random.default_rng(seed)
    bars = [random.uniform(1, 9, (random.integers(5, 12), 2)) * [dimension, 1] for _ in range(6)]
    return [each.cumsum(axis=1) for each in bars]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("dimension", [0, 1])
def test_the_mean_is_more_central_than_any_member_or_a_nudged_copy(dimension, seed):
    diagrams = random_diagrams(dimension, seed)
    mean = frechet_mean(diagrams)
    np.testing.assert_allclose(mean.distances, distances_from(mean.diagram, diagrams), atol=1e-9)
    rivals = [*diagrams, mean.diagram * 1.03, mean.diagram * 0.97]
    assert sum(mean.distances**2) < min(sum(distances_from(r, diagrams) ** 2) for r in rivals)
    np.testing.assert_array_equal(frechet_mean(diagrams).diagram, mean.diagram)


def test_similar_bars_are_averaged():
    mean = frechet_mean([h0_diagram(np.array(each)) for each in ([4.0, 10.0], [5.0, 12.0])])
    np.testing.assert_allclose(mean.diagram, [[0, 4.5], [0, 11]])


def test_empty_diagrams():
    empty, loop = np.empty((0, 2)), np.array([[1.0, 3.0]])
    assert frechet_mean([empty, empty]).diagram.shape == (0, 2)
    for diagrams in [empty, empty, loop], [empty, h0_diagram(np.array([2.0]))]:
        mean = frechet_mean(diagrams)
        np.testing.assert_allclose(mean.distances, distances_from(mean.diagram, diagrams))
