import numpy as np
import pytest
import torch
from scipy.special import softmax

from pha_core.runtime.attention import attend, attend_with_torch


@pytest.mark.parametrize("method", [attend, attend_with_torch])
@pytest.mark.parametrize(("size", "spread"), [(2, 1), (16, 1), (24, 6), (30, 1), (64, 3)])
def test_each_sequence_attends_to_itself_alone(method, size, spread):
    random = np.random.default_rng(size)
    lengths = [1, 3, 3, 32, 33, *random.integers(1, 150, 3).tolist()]
    mixed = random.normal(0, spread, (sum(lengths), 3, 2, size)).astype(np.float32)
    expected = []
    for part in np.split(mixed.astype(float), np.cumsum(lengths)[:-1]):
        query, key, value = part.transpose(1, 2, 0, 3)
        expected.append((softmax(query @ key.mT / size**0.5, axis=2) @ value).swapaxes(0, 1))
    found = method(torch.from_numpy(mixed), lengths)
    np.testing.assert_allclose(found, np.concatenate(expected), atol=2e-5 * spread**2)
