from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pha_core.alignment.trim import trim
from pha_core.errors import SettingsError, UnavailableError
from pha_core.formats import format_alignment, parse_alignment, parse_sequences

GAPPED = parse_alignment(">a one\nMKVWLE\n>b\nMK--LE\n>c\n-KV-IE\n>d\nMR--LD\n")
SCORED = replace(GAPPED, confidence=np.float32([0.9, 0.7, 0.2, 0, 1, 1])[GAPPED.residue_columns])


@pytest.mark.parametrize(
    ("limits", "rows"),
    [
        ({}, GAPPED.rows),
        ({"max_gaps": 0.5}, ("MKVLE", "MK-LE", "-KVIE", "MR-LD")),
        ({"max_gaps": 0}, ("KLE", "KLE", "KIE", "RLD")),
        ({"min_confidence": 0.7}, ("MKLE", "MKLE", "-KIE", "MRLD")),
        ({"min_confidence": 0.9, "max_gaps": 0}, ("LE", "LE", "IE", "LD")),
    ],
)
def test_columns_at_a_limit_stay_and_those_past_it_go(limits, rows):
    assert trim(SCORED, **limits).cut().rows == rows


def test_a_cut_alignment_keeps_headers_and_confidence():
    cut = trim(SCORED, min_confidence=0.5).cut()
    assert cut.sequences.headers == GAPPED.sequences.headers
    assert cut.column_confidence == pytest.approx([0.9, 0.7, 1, 1])


@given(st.floats(0, 1), st.floats(0, 1))
def test_every_residue_is_in_the_file_or_counted_in_the_notice(confidence, gaps):
    trimming = trim(SCORED, confidence, gaps)
    lossless = format_alignment(trimming.for_format("a3m"), "a3m")
    assert parse_sequences(lossless).residues == GAPPED.sequences.residues
    written = parse_alignment(format_alignment(trimming.for_format("phy"), "phy"))
    assert f"{18 - written.filled.sum()} of 18 residues are left out" in trimming.notice("phy")
    assert f"keeps {written.width} of 6 columns" in trimming.notice("phy")


def test_a_row_that_would_vanish_is_named():
    trimming = trim(parse_alignment(">a\nMKL--\n>b\nMKL--\n>tail\n---EW\n"), max_gaps=0.5)
    with pytest.raises(UnavailableError, match="no residue of tail"):
        trimming.for_format("afa")
    assert trimming.for_format("a3m").sequences.residues[2] == "EW"


def test_impossible_limits_are_explained():
    with pytest.raises(UnavailableError, match="has no confidence"):
        trim(GAPPED, min_confidence=0.5)
    with pytest.raises(UnavailableError, match="No column passes"):
        trim(parse_alignment(">a\nML--\n>b\n--KE\n"), max_gaps=0)
    with pytest.raises(SettingsError, match="max_gaps must be a number from 0 to 1, not 50"):
        trim(GAPPED, max_gaps=50)


def test_a_range_in_a_name_follows_the_cut_or_is_removed():
    text = (
        ">a/25-29 words\nMK-VLE\n>b/1-5\n-KWVLE\n>b/7-9\n-K-VL-\n>b/20-24\n-KWVLD\n>c/1-99\nMK-VL-"
    )
    trimming = trim(parse_alignment(text), max_gaps=0)
    assert trimming.cut().sequences.headers == ("a/26-28 words", "b", "b/7-9", "b_2", "c/1-99")
    assert "a/26-28" in trimming.notice("afa") and "b/1-5, b/20-24" in trimming.notice("afa")
    assert trimming.for_format("a3m").ids == trimming.source.ids


def test_the_notice_of_an_a3m_counts_the_columns_of_its_reference():
    trimming = trim(GAPPED, max_gaps=0)
    text = format_alignment(trimming.for_format("a3m"), "a3m", reference="b")
    assert text.split()[:2] == [">b", "mKLE"]
    assert "keeps 3 of the 4 match columns of b" in trimming.notice("a3m", 1)
    assert f"{sum(map(str.islower, ''.join(text.splitlines()[1::2])))} of 18" in trimming.notice(
        "a3m", 1
    )
