import numpy as np
import pytest

from pha_core import InputError, make_sequences, parse_sequences
from pha_core.formats.ids import region_of
from pha_core.types.numbering import Numbering, Numberings, names_residues

RAS = Numbering.of(make_sequences({"RAS/5-17": "KLVVVGAGGVGKS"})[0])
CODED = Numbering(
    "t", "GYLEGGK", [183, 184, 184, 185, 188, 188, 189], "structure", ("", "", "A", "", "", "A", "")
)


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("a/5-8", 5),
        ("a/5-8 words", 5),
        ("a/0-3", 0),
        ("x/y/7-10", 7),
        ("strain/2009-2010", 1),
        ("a/8-5", 1),
    ],
)
def test_only_a_range_that_fits_numbers_a_sequence(name, first):
    assert Numbering.of(make_sequences({name: "MKVL"})[0]).numbers.tolist() == [
        *range(first, first + 4)
    ]


def test_a_repeated_name_keeps_its_range():
    second = parse_sequences(">a/5-8\nMKVL\n>a/5-8\nMKIL\n")[1]
    assert (second.id, Numbering.of(second).label(2)) == ("a/5-8_2", "I7")


@pytest.mark.parametrize(
    ("text", "positions"),
    [
        ("G12", [7]),
        (" g12v ", [7]),
        ("Gly12Val", [7]),
        ("12, 13;16", [7, 8, 11]),
        ("G10-G12", [5, 6, 7]),
        ("12 to 10 17", [5, 6, 7, 12]),
        ("10..11", [5, 6]),
    ],
)
def test_residues_are_read_as_people_type_them(text, positions):
    assert [k for each in RAS.stretches(text) for k in each] == positions


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A12", "is G12, not A12"),
        ("4", "numbered 5 to 17"),
        ("12A", "no residue"),
        ("x(2)", "no list"),
    ],
)
def test_a_wrong_residue_is_refused_with_the_right_one(text, cause):
    with pytest.raises(InputError, match=cause):
        RAS.stretches(text)


def test_no_motif_is_taken_for_residues():
    assert not any(
        map(names_residues, ["GxxxxGK[ST]", "C-x(2,4)-C", "G.{4}GK", "", "1" * 5000 + "!"])
    )


def test_insertion_codes_and_skips_keep_their_order_on_an_axis():
    assert [CODED.position_of(k) for k in (184, "184a", "L184A", "Y184F")] == [1, 2, 2, 1]
    assert CODED.along(np.arange(7)).tolist() == [183, 184, 184.5, 185, 188, 188.5, 189]
    assert (CODED.between(184, 186), CODED.between(186, 187)) == (range(1, 4), range(4, 4))


def test_numbers_may_run_through_zero():
    record = make_sequences({"tagged": "HHHMKV"})[0]
    own = Numbering.of(record, -2)
    assert own.stretches("-2--1, H0-K2") == [range(2), range(2, 5)]
    assert region_of(record, 3, 6, Numberings((own,))).id == "tagged/1-3"
