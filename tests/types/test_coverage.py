import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from pha_core import parse_alignment
from pha_core.family.conservation import profile
from pha_core.family.specificity import specificity
from pha_core.family.weights import sequence_weights
from pha_core.types.coverage import Coverage


def aligned(*rows):
    return parse_alignment("".join(f">s{k}\n{row}\n" for k, row in enumerate(rows)), protein=True)


@pytest.mark.parametrize("seed", range(30))
def test_families_are_the_rows_whose_spans_are_linked(seed):
    random = np.random.default_rng(seed)
    starts = random.integers(0, 30, (6, 1))
    filled = (np.arange(36) >= starts) & (np.arange(36) < starts + random.integers(1, 7, (6, 1)))
    wanted, found = connected_components(filled @ filled.T)[1], Coverage.of(filled).families
    np.testing.assert_array_equal(found == found[:, None], wanted == wanted[:, None])
    assert (np.diff(np.bincount(found)) <= 0).all()


def test_missing_ends_are_not_deletions_but_inner_gaps_are():
    alignment = aligned("MKVLAWTEHG", "MKVL-WTEHG", "MKV-------", "-------EHG")
    assert profile(alignment.codes).occupancy.tolist() == [1] * 4 + [0.5] + [1] * 5


def test_one_long_row_makes_no_fragments_and_its_extension_is_rare():
    core = "MKVLAWTEHG" * 5
    alignment = aligned("W" * 60 + core, *["-" * 60 + core] * 4)
    assert not alignment.coverage.fragments.any()
    assert profile(alignment.codes).occupancy[0] == 0.2


def test_a_lone_stranger_is_not_conserved():
    alignment = aligned(*["MKVLA---"] * 3, "-----WHG")
    assert profile(alignment.codes).occupancy.tolist() == [1] * 5 + [0.25] * 3


def test_fragments_change_neither_subfamily_positions_nor_the_weights_of_whole_rows():
    rows = ["MKVLAWTEHG", "MKVLAWTEHG", "DRILAWTEHC", "DRILAWTEHC"]
    whole, more = aligned(*rows).codes, aligned(*rows, "MKV-------", "-------EHC").codes
    np.testing.assert_allclose(
        specificity(more, np.array([0, 0, 1, 1, 0, 1])).scores,
        specificity(whole, np.array([0, 0, 1, 1])).scores,
        atol=1e-9,
    )
    np.testing.assert_allclose(sequence_weights(more), [1 / 2] * 4 + [1 / 3] * 2)


@pytest.mark.parametrize("filled", [np.zeros((2, 0), bool), np.zeros((2, 3), bool)])
def test_rows_without_residues_are_one_family(filled):
    assert Coverage.of(filled).family_count == 1
