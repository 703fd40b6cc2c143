"""Profiles, against HMMER's own programs."""

import subprocess

import pytest

from pha_core import format_hmm, open_example, parse_alignment, write_alignment, write_hmm
from pha_core.errors import UnavailableError
from pha_core.formats import hmm

SEED = ">a\nMKVLAGHEWTUC*\n>b\nMKVL-GHDWTJC-\n>c\nMRIL-GHEWSOC-\n>d\nMRIL-GYEFSBC-\n"


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def table(text):
    return text[text.index("\nHMM ") :]


def test_it_is_hmmbuilds_profile_and_finds_the_family(tmp_path):
    alignment = open_example("cytochromes").with_settings(model="8M").analysis().alignment
    write_alignment(alignment, tmp_path / "own.afa")
    write_hmm(alignment, tmp_path / "my family.hmm")
    run("hmmbuild", "--amino", "--informat", "afa", "theirs.hmm", "own.afa", cwd=tmp_path)
    ours = (tmp_path / "my family.hmm").read_text()
    assert table(ours) == table((tmp_path / "theirs.hmm").read_text())
    assert ours == format_hmm(alignment, "my family")
    assert "DATE" not in ours
    (tmp_path / "all.fa").write_text("".join(f">{k.id}\n{k.residues}\n" for k in alignment))
    run("hmmsearch", "-E", "1e-10", "--tblout", "hits", "my family.hmm", "all.fa", cwd=tmp_path)
    hits = [line.split() for line in (tmp_path / "hits").read_text().splitlines() if line[0] != "#"]
    assert {(each[0], each[2]) for each in hits} == {(name, "my_family") for name in alignment.ids}


def test_rare_letters_and_a_lone_sequence_are_taken():
    assert "LENG  11\n" in format_hmm(parse_alignment(SEED))
    assert "LENG  12\n" in format_hmm(parse_alignment(SEED)[:1])


def test_residues_in_no_column_are_insertions_however_many_share_the_place():
    inserted = parse_alignment(">a\nMKVLGHEW\n>b\nMKVLaaGHDW\n>c\nMRILccGHEW\n>d\nMRILddGYEF\n")
    text = format_hmm(inserted)
    assert "LENG  8\n" in text
    assert table(text) != table(format_hmm(parse_alignment(">a\nMKVLGHEW\n>b\nMKVLGHDW\n")))
    transitions = table(text).splitlines()[8 + 3 * 3].split()  # of the fourth match
    assert float(transitions[1]) < 1.5  # to an insertion, as minus the logarithm


def test_hmmers_refusal_of_a_profile_without_a_match_state_is_explained():
    with pytest.raises(UnavailableError, match="no column"):
        hmm._built(parse_alignment(">a\nMKV\n>b\nMKL\n"), "none", "...")


def test_unrelated_groups_are_refused():
    rows = ["MKVLAGHEWT" * 4 + "-" * 40] * 2 + ["-" * 40 + "PDQRSTNYFC" * 4] * 2
    alignment = parse_alignment("".join(f">s{k}\n{row}\n" for k, row in enumerate(rows)))
    with pytest.raises(UnavailableError, match="2 unrelated groups"):
        format_hmm(alignment)
