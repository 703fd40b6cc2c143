from itertools import combinations

import numpy as np
import pytest

from pha_core.alignment.compare import compare
from pha_core.errors import InputError, UnavailableError
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences


def aligned(**rows):
    residues = tuple(row.replace("-", "") for row in rows.values())
    filled = np.array([[letter != "-" for letter in row] for row in rows.values()])
    return Alignment.from_mask(Sequences(tuple(rows), tuple(rows), residues), filled)


def scattered(sequences, random, width=9):
    filled = np.array([random.permutation(width) < length for length in sequences.lengths])
    return Alignment.from_mask(sequences, filled).select_columns(random.random(width) < 0.85)


def columns_of(alignment):
    return [
        frozenset((name, at) for name, at in zip(alignment.ids, column, strict=True) if at >= 0)
        for column in alignment.index.T.tolist()
    ]


def pairs_of(columns):
    return {frozenset(pair) for column in columns for pair in combinations(column, 2)}


@pytest.mark.parametrize("seed", range(40))
def test_scores_equal_counting_pairs_and_columns_by_hand(seed):
    random = np.random.default_rng(seed)
    ids = tuple("abcde")
    sequences = Sequences(ids, ids, tuple("A" * n for n in random.integers(5, 9, 5)))
    test = scattered(sequences, random)
    reference = scattered(sequences.select(random.permutation(5)[:4]), random)
    scored = random.random(reference.width) < 0.8 if seed % 2 else None
    wanted = [
        column
        for number, column in enumerate(columns_of(reference))
        if len(column) > 1 and (scored is None or scored[number])
    ]
    found = columns_of(test)

    result = compare(test, reference, scored)

    assert result.sp == pytest.approx(
        len(pairs_of(wanted) & pairs_of(found)) / len(pairs_of(wanted))
    )
    assert result.tc == pytest.approx(np.mean([any(c <= f for f in found) for c in wanted]))
    if scored is None:
        shared_rows = pairs_of({r for r in f if r[0] in reference.ids} for f in found)
        right = len(shared_rows & pairs_of(wanted))
        assert result.precision == pytest.approx(right / len(shared_rows))


def test_the_disagreement_is_located():
    result = compare(aligned(a="MKVLAG", b="MK-LAG"), aligned(b="M-KLAG", a="MKVLAG"))
    assert (result.sp, result.tc) == (0.8, 0.8)
    assert result.column_agreement.tolist() == [1, 0, 0, 1, 1, 1]
    assert result.disputed() == [(1, 3, 0.0)]
    assert result.residue_agreement.tolist() == [1, 0, 0, 1, 1, 1, 1, 0, 1, 1, 1]


def test_rows_that_the_reference_lacks_are_not_judged():
    result = compare(aligned(a="MK", extra="MK", b="MK"), aligned(a="MK", b="MK"))
    assert result.sp == result.tc == result.precision == 1
    assert np.isnan(result.residue_agreement).tolist() == [False] * 2 + [True] * 2 + [False] * 2


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"a": "MKV", "c": "MKV"}, "Sequence c is in the reference alignment but not"),
        ({"a": "MKV", "b": "MRV"}, "Sequence b .* residue 2 is K, but R"),
        ({"a": "MKV", "b": "MK-"}, "Sequence b .* 3 residues, but 2"),
    ],
)
def test_other_sequences_are_refused_by_name(rows, message):
    with pytest.raises(InputError, match=message):
        compare(aligned(a="MKV", b="MKV"), aligned(**rows))


def test_a_reference_without_pairs_has_no_score():
    with pytest.raises(UnavailableError, match="pairs no residues"):
        compare(aligned(a="MKV"), aligned(a="MKV"))
