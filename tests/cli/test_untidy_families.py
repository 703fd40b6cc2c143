from pathlib import Path

import pytest

from pha_core import format_sequences, open_example, parse_alignment

GLOBINS, CYTOCHROMES = (open_example(name).sequences for name in ("globins", "cytochromes"))
MIXED = format_sequences(GLOBINS[[0, 9]]) + format_sequences(CYTOCHROMES[[0, 5]])


def test_unrelated_groups_are_named_and_one_family_overlays_them(pha):
    apart, overlaid = (
        pha("align", "-", "--model", "8M", *more, stdin=MIXED) for more in ([], ["--one-family"])
    )
    assert parse_alignment(apart.out).coverage.families.tolist() == [0, 0, 1, 1]
    assert CYTOCHROMES.ids[0] in apart.err and "add --one-family" in apart.err
    assert parse_alignment(overlaid.out).coverage.family_count == 1
    assert "chance" not in overlaid.err


def test_a_batch_names_unrelated_groups_too(pha):
    Path("in").mkdir()
    Path("in/mixed.fa").write_text(MIXED)
    assert "add --one-family" in pha("batch", "in", "-o", "out", "--model", "8M").err


def test_sequences_are_added_to_an_alignment(pha):
    old = ">a\nMKTAYIAKQRQISFVKSHFSRQ\n>b\nMKTAYIAK--QISFVKSHFSRQ\n"
    Path("old.afa").write_text(old)
    words, new = ("align", "-", "--add-to", "old.afa"), ">c\nMKTAYIAKQRQISFWWVKSHFSRQ\n"
    grown, kept = pha(*words, stdin=new), pha(*words, "--keep-length", stdin=new)
    assert parse_alignment(grown.out).rows[1] == "MKTAYIAK--QISF--VKSHFSRQ"
    assert "2 columns opened" in grown.err and "2 inserted residues" in kept.err
    assert kept.out == f"{old}>c\nMKTAYIAKQRQISFVKSHFSRQ\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--keep-length"], "needs --add-to"),
        (["--add-to", "ragged.fa"], "alignment of --add-to"),
        (["--add-to", "ragged.fa", "-o", "ragged.fa"], "already an input"),
        (["--add-to", "-"], "standard input"),
    ],
)
def test_a_wrong_addition_is_refused(pha, words, message):
    Path("ragged.fa").write_text(MIXED)
    done = pha("align", "-", *words, stdin=MIXED)
    assert done.code and message in done.err and not done.out
