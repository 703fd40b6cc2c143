"""A whole domain lies with its family, though a repeat protein holds a closer copy elsewhere."""

import numpy as np
import pytest

from pha_core import Analysis, add_to_alignment, clean_up, make_sequences, open_example

GLOBINS = open_example("globins").sequences
MYOGLOBIN, BETA = (
    [each.residues for each in GLOBINS if each.id.startswith(name)][:5] for name in ("MYG", "HBB")
)
KINASE = open_example("kinases").sequences.residues[0]


def aligned(rows, added):
    """The last row is aligned with the others, or `added` to them."""
    every = make_sequences(rows)
    if not added:
        return Analysis(every, model="8M").alignment
    old = Analysis(every[:-1], model="8M").alignment
    grown = add_to_alignment(old, every[-1:], model="8M")
    assert np.array_equal(grown.index[:-1, grown.filled[:-1].any(axis=0)], old.index)
    return grown


def shared(alignment, one, other):
    return int((alignment.filled[one] & alignment.filled[other]).sum())


@pytest.mark.parametrize("added", [False, True])
@pytest.mark.parametrize("single", [BETA[0], BETA[1]], ids=["the copy", "its relative"])
def test_a_domain_like_the_second_copy_joins_the_family(single, added):
    rows = [*MYOGLOBIN[1:], MYOGLOBIN[0] + BETA[0], single]
    found = aligned(rows, added)
    assert [each.replace("-", "") for each in found.rows] == rows
    assert shared(found, 0, -1) >= 135 and found.filled.any(axis=0).all()
    assert added or 0.5 < found.confidence[-len(single) :].mean() <= 1
    assert not clean_up(found, max_identity=None, model="8M").dropped


@pytest.mark.parametrize("added", [False, True])
@pytest.mark.parametrize(
    ("others", "further", "piece"),
    [
        (MYOGLOBIN[1:], KINASE, KINASE[:150]),
        (MYOGLOBIN[1:], BETA[0], BETA[0][40:100]),
        ([MYOGLOBIN[0], MYOGLOBIN[0][3:], MYOGLOBIN[0][:-3]], BETA[0], BETA[0]),
    ],
    ids=["another domain", "a fragment", "among pieces of one protein"],
)
def test_other_pieces_stay_on_their_parent(others, further, piece, added):
    found = aligned([*others, MYOGLOBIN[0] + further, piece], added)
    assert shared(found, -2, -1) == len(piece) and not shared(found, 0, -1)
