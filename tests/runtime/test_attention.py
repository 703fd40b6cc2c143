import numpy as np
import pytest
import torch
from scipy.special import softmax

from pha_core.runtime.attention import attend, attend_and_map, attend_with_torch, map_with_torch


def maps_and_results(mixed):
    query, key, value = mixed.astype(float).transpose(1, 2, 0, 3)
    maps = softmax(query @ key.mT / mixed.shape[-1] ** 0.5, axis=2)
    return maps, (maps @ value).swapaxes(0, 1)


@pytest.mark.parametrize(
    ("method", "rough"), [(attend, False), (attend, True), (attend_with_torch, False)]
)
@pytest.mark.parametrize(("size", "spread"), [(2, 1), (16, 1), (24, 6), (30, 1), (64, 3)])
def test_each_sequence_attends_to_itself_alone(method, rough, size, spread):
    random = np.random.default_rng(size)
    lengths = [1, 3, 3, 32, 33, *random.integers(1, 150, 3).tolist()]
    mixed = random.normal(0, spread, (sum(lengths), 3, 2, size)).astype(np.float32)
    expected = [maps_and_results(part)[1] for part in np.split(mixed, np.cumsum(lengths)[:-1])]
    found = method(torch.from_numpy(mixed), lengths, rough)
    slack = 2e-3 * spread if rough else 2e-5
    np.testing.assert_allclose(found, np.concatenate(expected), atol=slack * spread**2)


@pytest.mark.parametrize("level", [0, -7, 50])
@pytest.mark.parametrize("size", [2, 24, 128])
def test_sixteen_bits_hold_the_largest_sums(size, level):
    mixed = torch.full((1024, 3, 1, size), float(level))
    assert torch.allclose(attend(mixed, [1024], True), mixed[:, 2], rtol=1e-3)


def test_sixteen_bits_keep_many_faint_weights_beside_a_strong_one():
    mixed = np.random.default_rng(0).normal(1, 0.3, (1024, 3, 1, 16)).astype(np.float32)
    mixed[0, 1], mixed[0, 2] = 3.2, 0
    found = attend(torch.from_numpy(mixed), [1024], True)
    np.testing.assert_allclose(found, maps_and_results(mixed)[1], atol=0.01)


@pytest.mark.parametrize(
    ("method", "rough"), [(attend_and_map, False), (attend_and_map, True), (map_with_torch, False)]
)
@pytest.mark.parametrize("length", [3, 32, 45, 270])
def test_maps_are_summed_up(method, rough, length):
    random = np.random.default_rng(length)
    mixed, weights = (random.normal(size=s).astype(np.float32) for s in ((length, 3, 5, 16), 5))
    maps, results = maps_and_results(mixed)
    traffic = maps[:, :, 1:-1].sum(axis=2) + maps[:, 1:-1].sum(axis=1)
    found = method(torch.from_numpy(mixed), torch.from_numpy(weights), rough)
    for part, expected in zip(found, (results, maps.T.dot(weights).T, traffic), strict=True):
        np.testing.assert_allclose(part, expected, atol=3e-3 if rough else 2e-5)
