import itertools

import numpy as np
import pytest

from pha_core.errors import UnavailableError
from pha_core.family.conservation import BACKGROUND, profile, random_entropy
from pha_core.family.logo import LogoStyle
from pha_core.family.specificity import specificity
from pha_core.family.weights import effective_depth, sequence_weights
from pha_core.types.alignment import GAP_CODE
from tests.family.synthetic import alignment_of, planted_family


@pytest.mark.parametrize(("rows", "width"), [(1, 5), (129, 64), (300, 150), (1100, 20)])
def test_weights_match_brute_force(rows, width):
    random = np.random.default_rng(rows)
    codes = random.integers(21, size=(8, width), dtype=np.uint8)[random.integers(8, size=rows)]
    changed = random.random(codes.shape) < random.uniform(0, 0.3, (rows, 1))
    codes[changed] = random.integers(21, size=changed.sum())
    filled = codes != GAP_CODE
    matches, lengths = ((codes[:, None] == codes) & filled).sum(axis=2), filled.sum(axis=1)
    neighbours = (5 * matches >= 4 * np.maximum.outer(lengths, lengths)).sum(axis=1)
    assert np.allclose(sequence_weights(codes), 1 / neighbours)


def test_shared_gaps_do_not_make_rows_alike():
    codes = alignment_of(["MK" + "-" * 40, "WD" + "-" * 40, "WD" + "-" * 40]).codes
    assert effective_depth(sequence_weights(codes)) == 2


def test_five_identical_sequences_show_full_height_without_correction():
    codes = alignment_of(["MKV"] * 5).codes
    found = profile(codes, sequence_weights(codes))
    assert LogoStyle(corrected=False).heights(found).sum(axis=1).round(2).tolist() == [4.32] * 3
    assert LogoStyle().heights(found).sum(axis=1).round(2).tolist() == [2.13] * 3
    assert found.consensus == "MKV"


def test_a_gappy_column_is_short_and_an_empty_one_is_nothing():
    found = profile(alignment_of(["MK-"] + ["M--"] * 9).codes)
    stacks = LogoStyle(corrected=False).heights(found).sum(axis=1)
    assert stacks == pytest.approx([4.322, 0.432, 0], abs=1e-3)
    unscaled = LogoStyle(units="probability", scaled=False).heights(found)
    assert unscaled.sum(axis=1).tolist() == [1, 1, 0]
    assert found.consensus == "MK-"
    assert found.conservation == pytest.approx([1, 0.1, 0])


@pytest.mark.parametrize("rows", [2, 7, 40, 400])
def test_the_correction_is_the_entropy_of_random_columns(rows):
    codes = np.random.default_rng(0).integers(20, size=(rows, 4000))
    assert random_entropy(np.array([rows])) == pytest.approx(
        profile(codes).entropy.mean(), abs=0.01
    )


def test_the_pssm_is_log_odds_with_a_pseudocount():
    scores = profile(alignment_of(["A-", "A-", "C-"]).codes).pssm()
    assert scores[0, 0] == pytest.approx(np.log2((2 + BACKGROUND[0]) / 4 / BACKGROUND[0]))
    assert scores[0, 2] == pytest.approx(-2)
    assert np.allclose(scores[1], 0)


@pytest.mark.parametrize("seed", range(8))
def test_planted_positions_rank_first_and_shuffled_groups_mark_nothing(seed):
    alignment, labels, planted = planted_family(seed, groups=2 + seed % 3)
    weights = sequence_weights(alignment.codes)
    assert set(specificity(alignment.codes, labels, weights).top(20)) == set(planted)
    shuffled = np.random.default_rng(seed).permutation(labels)
    assert len(specificity(alignment.codes, shuffled, weights).top()) == 0


def test_specificity_matches_counting_pairs():
    alignment, labels, _ = planted_family(groups=2, size=5)
    codes, weights = alignment.codes, np.random.default_rng(0).uniform(0.1, 1, 10)

    def agreement(pairs):
        pairs = list(pairs)
        same = [(codes[a] == codes[b]) & (codes[a] != GAP_CODE) for a, b in pairs]
        return np.average(same, axis=0, weights=[weights[a] * weights[b] for a, b in pairs])

    found, first, second = specificity(codes, labels, weights), range(5), range(5, 10)
    within = [agreement(itertools.combinations(group, 2)) for group in (first, second)]
    assert np.allclose(found.within, np.mean(within, axis=0))
    assert np.allclose(found.between, agreement(itertools.product(first, second)))


def test_a_pair_does_not_weigh_as_much_as_fifty():
    """The first column tells the two large groups apart, and the second only the three pairs."""
    rows = ["DA"] * 50 + ["KA"] * 50 + ["DC", "DC", "DW", "DW", "DY", "DY"]
    labels = np.repeat(range(5), [50, 50, 2, 2, 2])
    assert list(specificity(alignment_of(rows).codes, labels).ranking) == [0, 1]


def test_gaps_lower_a_position_and_lone_sequences_are_no_group():
    codes = alignment_of(["MDD-", "MDD-", "MK--", "MK--", "WWWW"]).codes
    found = specificity(codes, np.array([0, 0, 1, 1, 2]))
    assert found.groups == (0, 1)
    assert found.scores == pytest.approx([0, 1, 0.25, 0])
    with pytest.raises(UnavailableError, match="two groups"):
        specificity(codes, np.array([0, 0, 1, -1, -1]))
