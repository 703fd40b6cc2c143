"""The local alignment kernels, against the recurrence written out and against Biopython."""

from itertools import pairwise

import numpy as np
import pytest
from Bio.Align import Alignment, PairwiseAligner, substitution_matrices
from hypothesis import given
from hypothesis import strategies as st

from pha_core import open_example
from pha_core.pairs import letters, local
from pha_core.pairs.local import Chains, Rules, Track, best_path, best_scores
from pha_core.pairs.masking import uninformative
from pha_core.pairs.match import Match, aligned_rows
from pha_core.runtime import fallback

RULES = Rules(1 / 8, 0.25)
GLOBINS = open_example("globins").sequences.residues


def random_track(random, length):
    """In quarters, so that sums are exact and ties are common."""
    level, opening = (random.integers(1, 5, length).astype(np.float32) / 4 for _ in range(2))
    return Track(random.integers(-3, 4, (length, 4)).astype(np.int8), -level / 2, opening)


def cells(a, b):
    return a.features.astype(int) @ b.features.T * RULES.unit + a.level[:, None] + b.level


def step_cost(a, b, before, after):
    skipped = sum(after) - sum(before) - 2
    return skipped and a.opening[before[0]] + b.opening[before[1]] + RULES.extension * (skipped - 1)


def brute_force(a, b):
    ending = cells(a, b)
    for i, j in np.ndindex(ending.shape):
        earlier = [(k, j - 1) for k in range(i) if j] + [(i - 1, k) for k in range(j) if i]
        ending[i, j] += max([0, *(ending[at] - step_cost(a, b, at, (i, j)) for at in earlier)])
    return max(ending.max(), 0)


def score_of(a, b, pairs):
    steps = pairwise(pairs)
    return cells(a, b)[*pairs.T].sum() - sum(step_cost(a, b, *step) for step in steps)


@given(st.integers(0, 10**6), st.integers(1, 14), st.integers(1, 14))
def test_the_path_is_a_best_one(seed, height, width):
    random = np.random.default_rng(seed)
    a, b = random_track(random, height), random_track(random, width)
    score, pairs = best_path(a, b, RULES)
    assert score == brute_force(a, b) == score_of(a, b, pairs)
    assert (np.diff(pairs, axis=0).min(axis=1) == 1).all()


@pytest.mark.parametrize("broken", [set(), {"pha_core.pairs.local.best_scores"}])
def test_long_pairs_in_blocks_and_many_chains_at_once_score_the_same(broken, monkeypatch):
    monkeypatch.setattr(fallback, "broken_routes", set(broken))
    random = np.random.default_rng(0)
    lengths = random.integers(1, 300, 70)
    query, chains = random_track(random, 200), random_track(random, lengths.sum())
    targets = [
        chains.cut(stop - n, stop) for n, stop in zip(lengths, lengths.cumsum(), strict=True)
    ]
    whole = [best_path(query, each, RULES) for each in targets]
    monkeypatch.setattr(local, "_CELLS_AT_ONCE", 1)
    for target, (score, pairs) in zip(targets, whole, strict=True):
        again = best_path(query, target, RULES)
        assert again[0] == score == score_of(query, target, pairs)
        assert np.array_equal(again[1], pairs)
    assert any(np.ptp(pairs[:, 0]) > 128 for _, pairs in whole)
    scores = best_scores(query, Chains.end_to_end(chains, lengths), RULES)
    assert scores.tolist() == [score for score, _ in whole]
    assert fallback.broken_routes == broken


@pytest.mark.parametrize("row", [1, 20, 44])
def test_letters_score_as_blast_does(row, monkeypatch):
    monkeypatch.setattr(letters, "_LEVEL", 0)
    pair = [np.frombuffer(each.encode(), np.uint8) for each in (GLOBINS[0], GLOBINS[row])]
    tracks = letters.letter_tracks(*pair, tuple(np.ones(len(each)) for each in pair))
    bits, pairs = best_path(*tracks, letters.LETTER_RULES)
    matrix = substitution_matrices.load("BLOSUM62")
    aligner = PairwiseAligner(mode="local", substitution_matrix=matrix)
    aligner.open_gap_score, aligner.extend_gap_score = -12, -1
    expected = aligner.align(GLOBINS[0], GLOBINS[row])
    assert bits == pytest.approx(expected.score * 0.267 / np.log(2), rel=1e-4)

    match = Match(*pairs[0], *(rows := aligned_rows(*pair, pairs)), bits, 0)
    residues, corners = Alignment.parse_printed_alignment([r.encode() for r in rows])
    twin = Alignment([each.decode() for each in residues], corners)
    counts = twin.counts(aligner)
    assert counts.score == expected.score
    assert (match.identities, match.mismatches) == (counts.identities, counts.mismatches)
    assert match.gap_openings == counts.open_gaps
    assert [match.query_stop, match.target_stop] == (pairs[0] + corners[:, -1]).tolist()
    assert np.array_equal(match.pairs, pairs) and match.fits(GLOBINS[0], GLOBINS[row])


@pytest.mark.parametrize(
    "stretch",
    ["MGSSHHHHHHSSGLVPRGSHM", "DYKDDDDK", "Q" * 20, "GGGGS" * 3, "LEEKLKA" * 5, "GPP" * 9, "XXXX"],
)
def test_tags_and_repeats_are_masked_and_a_domain_is_not(stretch):
    masked = uninformative(stretch + GLOBINS[0])
    assert masked[: len(stretch)].all() and not masked[len(stretch) + 8 :].any()


@given(st.integers(0, 10**6), st.integers(0, 40))
def test_any_choice_of_chains_is_scored_in_its_own_order(seed, count):
    random = np.random.default_rng(seed)
    query, lengths = random_track(random, random.integers(1, 8)), random.integers(1, 8, 12)
    every = Chains.end_to_end(random_track(random, lengths.sum()), lengths)
    chosen = every.only(random.integers(12, size=count))
    targets = map(every.track.cut, chosen.starts, chosen.starts + chosen.lengths)
    assert best_scores(query, chosen, RULES).tolist() == [brute_force(query, t) for t in targets]
