import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from pha_core.family.labels import agreement, as_numbers
from pha_core.grouping import Grouping


def grouping(*labels):
    return Grouping("", tuple("abcdefg"), np.array(labels), ("x", "y"), (0, 1))


def test_agreement_leaves_out_the_unlabelled_and_counts_noise_apart():
    found = agreement(grouping(0, 0, 0, 1, 1, 1, -1), grouping(0, 0, 1, 1, 1, -1, 0))
    assert found.counts.tolist() == [[2, 1, 0], [0, 2, 1]]
    assert found.purity == pytest.approx(4 / 6)
    expected = adjusted_rand_score([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 2])
    assert found.adjusted_rand == pytest.approx(expected)


def test_only_a_column_of_numbers_is_a_measurement():
    assert np.array_equal(as_numbers(["1.5", None, "-2e1"]), [1.5, np.nan, -20], equal_nan=True)
    for values in ["1", "two"], [None], ["inf", "1"]:
        assert as_numbers(values) is None
