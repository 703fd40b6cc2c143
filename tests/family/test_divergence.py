import math

import numpy as np
import pytest
from Bio.Align import substitution_matrices

from pha_core.family.divergence import MAX_DISTANCE, divergence
from pha_core.family.phylogeny import phylogeny
from tests.family.synthetic import alignment_of, planted_family

BLOSUM62 = substitution_matrices.load("BLOSUM62")


def by_hand(first, second, correction):
    pairs = [pair for pair in zip(first, second, strict=True) if "-" not in pair]
    p = sum(a != b for a, b in pairs) / len(pairs)
    if correction == "scoredist":
        score = sum(BLOSUM62[a][b] + 0.5209 for a, b in pairs)
        best = sum((BLOSUM62[a][a] + BLOSUM62[b][b]) / 2 + 0.5209 for a, b in pairs)
        return -1.337 * math.log(score / best)
    return {"none": p, "poisson": -math.log(1 - p), "kimura": -math.log(1 - p - p * p / 5)}[
        correction
    ]


@pytest.mark.parametrize("correction", ["scoredist", "kimura", "poisson", "none"])
def test_distances_follow_their_formulas(correction):
    alignment, _, _ = planted_family(size=25)
    values = divergence(alignment.codes, correction).values
    for row in 0, 63, 64, 74:
        expected = [by_hand(alignment.rows[row], other, correction) for other in alignment.rows]
        assert np.allclose(values[row], expected)


def test_column_weights_are_repeated_columns():
    codes = planted_family()[0].codes
    drawn = np.random.default_rng(0).integers(120, size=120)
    weighted = divergence(codes, column_weights=np.bincount(drawn, minlength=120))
    assert np.allclose(weighted.values, divergence(codes[:, drawn]).values)


def test_saturated_pairs_are_capped_and_reported():
    alignment = alignment_of(["WWWWWWWWWW", "DDDDDDDDDD", "DDDDDDDDDE"])
    assert divergence(alignment.codes).values[0, 1] == MAX_DISTANCE
    assert phylogeny(alignment).notices[0].startswith("2 of 3 pairs are too unlike")


def test_fragments_that_do_not_overlap_stay_beside_their_whole():
    whole = "MKVLAAGIWEHHCDPQRSTY"
    alignment = alignment_of([whole, whole[:10] + "-" * 10, "-" * 10 + whole[10:], whole[::-1]])
    found = divergence(alignment.codes)
    assert found.estimated == 1
    assert found.values[1, 2] == pytest.approx(0)
    assert any("share too few columns" in notice for notice in phylogeny(alignment).notices)


def test_a_row_of_unknown_letters_is_far_from_all():
    values = divergence(alignment_of(["XXXX", "MKVL", "MKVI"]).codes).values
    assert values[0].tolist() == [0, MAX_DISTANCE, MAX_DISTANCE]
