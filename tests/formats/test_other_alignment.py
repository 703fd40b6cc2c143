import pytest

from pha_core.alignment.compare import compare
from pha_core.errors import InputError
from pha_core.formats import parse_alignment
from pha_core.formats.other_alignment import parse_counterpart

MINE = parse_alignment(">sp|P1|ONE first\nMKVLE\n>long_name_two\nMK-LE\n>twin\nMK-LE\n")


def test_accessions_and_shortened_names_find_their_rows():
    other = parse_counterpart(">long_name\nM-KLE\n>twin\nMK-LE\n>P1\nMKVLE\n", MINE.sequences)
    rows = dict(zip(other.ids, other.rows, strict=True))
    assert rows == {"long_name_two": "M-KLE", "twin": "MK-LE", "sp|P1|ONE": "MKVLE"}
    assert not other.sequences.notices


def test_rows_on_one_side_only_are_named():
    other = parse_counterpart(">P1\nMKVLE\n>twin\nMK-LE\n>stray\nWWWLE\n", MINE.sequences)
    assert compare(MINE, other).sp == 1
    assert other.sequences.notices == (
        "Only in the file, so not compared: stray.",
        "Not in the file, so not compared: long_name_two.",
    )


def test_a_changed_sequence_is_refused_and_not_skipped():
    other = parse_counterpart(">P1\nMKILE\n>twin\nMK-LE\n>long_name\nMK-LE\n", MINE.sequences)
    with pytest.raises(InputError, match="residue 3 is V, but I"):
        compare(MINE, other)


def test_another_family_is_refused():
    with pytest.raises(InputError, match="shares 0 sequences"):
        parse_counterpart(">x\nWW-LE\n>y\nWWFLE\n", MINE.sequences)
