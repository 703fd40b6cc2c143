import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pha_core.alignment.motif import find_motif
from pha_core.errors import InputError
from pha_core.types.sequences import Sequences

ELEMENTS = {"A": "A", "K": "K", "x": ".", "[KL]": "[KL]", "{A}": "[^A]"}
REPEATS = {"": "", "(2)": "{2}", "(0,2)": "{0,2}", "(1,3)": "{1,3}"}


def found(motif, *residues):
    ids = tuple(map(str, range(len(residues))))
    sequences = Sequences(ids, ids, residues)
    matches = find_motif(sequences, motif)
    first = sequences.offsets[matches.rows]
    return list(zip(matches.rows, matches.starts - first, matches.stops - first, strict=True))


@given(
    st.lists(st.text("AKL", min_size=1, max_size=9), min_size=1, max_size=3),
    st.lists(st.tuples(*map(st.sampled_from, (list(ELEMENTS), list(REPEATS)))), max_size=3),
    st.sampled_from(["", "<"]),
    st.sampled_from(["", ">"]),
)
def test_matches_equal_those_of_a_regular_expression(residues, parts, opening, closing):
    parts = [*parts, ("[KL]", "")]
    pattern = re.compile("".join(ELEMENTS[element] + REPEATS[times] for element, times in parts))
    wanted = []
    for row, text in enumerate(residues):
        for start in range(1 if opening else len(text)):
            stops = range(len(text) if closing else start, len(text) + 1)
            wanted += [(row, start, s) for s in stops if pattern.fullmatch(text, start, s)][:1]
    assert found(opening + "-".join(map("".join, parts)) + closing, *residues) == wanted


@pytest.mark.parametrize(
    "motif", ["GxxxxGK[ST]", "g x(4) gk[st]", "G-x(4)-G-K-[ST].", "G.{4}GK[ST]"]
)
def test_the_usual_spellings_agree(motif):
    assert found(motif, "MTEYKLVVVGAGGVGKS", "GAGGVGK", "S") == [(0, 9, 17)]


def test_overlapping_matches_cover_their_residues_once():
    matches = find_motif(Sequences(("a",), ("a",), ("KAAAK",)), "AA")
    assert (len(matches), matches.sequence_count) == (2, 1)
    assert matches.covered(5).tolist() == [False, True, True, True, False]


@pytest.mark.parametrize(
    ("motif", "message"),
    [("G[ST", r"from \[ST"), ("(A+)+", "cannot be read"), ("x(4,2)", "smaller"), ("x(999)", "200")],
)
def test_a_bad_motif_is_explained(motif, message):
    with pytest.raises(InputError, match=message):
        found(motif, "MKV")
