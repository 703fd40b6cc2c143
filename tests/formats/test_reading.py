"""Each format, each way of saving it, and each trait that has broken other tools."""

import gzip
import io
import re

import numpy as np
import pytest
from Bio import AlignIO, SeqIO
from Bio.Align import MultipleSeqAlignment
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

from pha_core import Alignment, Analysis, Sequences, read_sequences
from pha_core.errors import InputError
from pha_core.formats import make_sequences, parse_alignment, parse_input, parse_sequences
from pha_core.formats.choices import UnalignedError

IDS = ("alpha", "beta", "gamma")
ROWS = (
    "MKVLAAGHHTEEWCPQRSTVYFDNIKLMAG-HTEEWCPQRSTVYFDNIKLMAGHHTEEWCPQRSTVYF-DNIKLM",
    "MK--AAGHHSEEWCPQRSTVYFDNIRLMAGHHTEEWCPQ---VYFDNIKLMAGHHTDEWCPQRSTVYFADNIKL-",
    "-KVLSAGHHTEEWCAQRSTVYFDNIKLMAGHHTE-WCPQRSTVYFENIKLMAGHHTEEWCPQRSTIYFADNIKLM",
)
RESIDUES = tuple(row.replace("-", "") for row in ROWS)


def by_biopython(format):
    protein = {"molecule_type": "protein"}
    records = [
        SeqRecord(Seq(row), name, name, "", annotations=protein)
        for name, row in zip(IDS, ROWS, strict=True)
    ]
    text = io.StringIO()
    if format in ("fasta", "pir"):
        SeqIO.write(records, text, format)
    else:
        AlignIO.write(MultipleSeqAlignment(records), text, format)
    return text.getvalue()


def msf():
    names = "".join(f" Name: {name} oo Len: 75 Check: 1 Weight: 1.0\n" for name in IDS)
    blocks = "".join(
        f"\n          {start + 1}          {start + 50}\n"
        + "".join(
            f"{name:>8}  {' '.join(re.findall('.{1,10}', row[start : start + 50]))}\n"
            for name, row in zip(IDS, (row.replace("-", ".") for row in ROWS), strict=True)
        )
        for start in (0, 50)
    )
    return f"PileUp\n\n  MSF: 75  Type: P  Check: 0 ..\n\n{names}\n//\n{blocks}"


WRITTEN = "fasta clustal stockholm phylip phylip-sequential phylip-relaxed pir nexus"
FILES = {format: by_biopython(format) for format in WRITTEN.split()} | {"msf": msf()}
SAVINGS = {
    "clean": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "windows": lambda text: ("# Séquences d’été\n" + text).replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "blank lines around": lambda text: f"\n \n{text}\n\n",
    "double-spaced": lambda text: text.replace("\n", "\n\n"),
    "no blank lines": lambda text: re.sub(r"\n\s*\n", "\n", text),
    "title": lambda text: "Multiple sequence alignment, week 3\n" + text,
    "one-word title": lambda text: "Globins\n" + text,
    "indented": lambda text: "".join(f"   {line} \t\n" for line in text.splitlines()),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0").replace("\n", "\xa0\n"),
    "lower case": lambda text: re.sub(
        r"(?<![#\w])(?!CLUSTAL|STOCKHOLM)[A-Z.-]{4,}", lambda m: m[0].lower(), text
    ),
    "fenced": lambda text: f"```text\n{text}\n```\n",
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("format", FILES)
def test_every_format_saved_in_every_way_reads_the_same(format, saving):
    data = SAVINGS[saving](FILES[format])
    alignment = parse_alignment(data)
    assert (alignment.ids, alignment.rows) == (IDS, ROWS)
    assert parse_sequences(data).residues == RESIDUES


@pytest.mark.parametrize("format", ["clustal", "stockholm", "phylip", "msf", "pir", "nexus"])
def test_a_file_cut_short_is_never_taken_for_whole(format):
    text = FILES[format]
    try:
        notices = parse_sequences(text[: text.rindex("DNIKL")]).notices
    except InputError:
        return
    assert any("cut short" in notice for notice in notices)


@pytest.mark.parametrize(
    "body",
    [
        "        1 mkvlaaghht eewcpqrstv\n       21 yfdni\n//",
        "ORIGIN\n 1 mkvlaaghht eewcpqrstv yfdni\n//",
        "        10         20\nMKVLAAGHHT EEWCPQRSTV\n\nYFDNI",
        "MKVLAAGHHT EEWCPQRSTV 20\nYFDNI 25",
        "; a comment\nMKVLAAGHHT\u200bEEWCP\n# another\nQRSTVYFDNI",
        "\x1b[32mMKVLAAGHHTEEW\x1b[0mCPQRSTVYFDNI",
    ],
)
def test_blocks_pasted_from_the_web(body):
    for text in (f">x\n{body}\n", body):
        assert parse_sequences(text, headerless="wrapped").residues == (
            "MKVLAAGHHTEEWCPQRSTVYFDNI",
        )


def test_protein_nexus_with_quotes_comments_match_characters_and_rare_letters():
    alignment = parse_alignment(
        """#nexus [made by hand; [nested]]
        begin taxa; dimensions ntax=3; end;
        begin characters; dimensions nchar = 12;
          format datatype=protein gap=~ missing=? matchchar=. interleave;
          matrix
            'O''Brien toyase'  MKJU [4] OA
            second_one         ..~~ .?
            third              M{KR}.. .C

            'O''Brien toyase'  WWHHEE
            'second one'       ......
            third              ~~...D
          ;
        end;"""
    )
    assert alignment.sequences.headers == ("O'Brien toyase", "second_one", "third")
    assert alignment.rows == ("MKJUOAWWHHEE", "MK--OXWWHHEE", "MXJUOC--HHED")


def test_strict_phylip_names_may_hold_spaces_or_touch_their_row():
    alignment = parse_alignment("2 8\nHomo sap 1MKVL AAGH\nPan_troglo-KVLSAGH\n")
    assert alignment.sequences.headers == ("Homo sap 1", "Pan_troglo")
    assert alignment.rows == ("MKVLAAGH", "-KVLSAGH")


def test_clustal_names_that_were_cut_to_the_same_text_stay_apart():
    alignment = parse_alignment(
        "CLUSTAL W\n\nsame MK 2\nsame M- 1\n     *\n\nsame VL 4\nsame AL 3\n"
    )
    assert (alignment.ids, alignment.rows) == (("same", "same_2"), ("MKVL", "M-AL"))


def test_msf_rows_may_end_at_their_declared_length():
    text = "MSF: 4 Type: P ..\nName: a Len: 4\nName: b Len: 2\n//\na MKVL\nb MK\n"
    assert parse_alignment(text).rows == ("MKVL", "MK--")


def test_an_exported_table_of_sequences():
    text = 'Results\n\nLength;SEQUENCE;Entry\n4;MKVL;P1\n;;\n5;"mkvaa";P2\n'
    sequences = parse_sequences(text)
    assert (sequences.ids, sequences.residues) == (("P1", "P2"), ("MKVL", "MKVAA"))


@pytest.mark.parametrize(
    ("text", "residues", "notice"),
    [
        (">a\nmkVL\n>b\nMKV", ("MKVL", "MKV"), "upper case in a"),
        (">a\nM--KV\n>b\nM..K~VLA", ("MKV", "MKVLA"), "gaps from 2"),
        (">a\nMJUOBZXK*\n", ("MJUOBZXK",), "final * (stop) from a"),
        (">a\nMKV*LA\n", ("MKV*LA",), "a at 4"),
        (">a\nMKV\n>blank\n\n>gaps\n---\n>b\nMK", ("MKV", "MK"), "2 empty records: blank, gaps"),
        (">a\nMK?L", ("MKXL",), "? (unknown) as X"),
        (">ss_pred\nCCHH\n>ss_conf\n9876\n>a\nMKVL", ("MKVL",), "structure annotation"),
    ],
)
def test_every_change_has_a_notice(text, residues, notice):
    sequences = parse_sequences(text)
    assert sequences.residues == residues
    assert any(notice in each for each in sequences.notices)


def test_a_clean_file_has_no_notice_and_keeps_its_order():
    sequences = parse_sequences(">z last?\nMKVLAAGH\n>a\nMK\n>m\nMKVLAAGH\n")
    assert sequences == Sequences(
        ("z", "a", "m"), ("z last?", "a", "m"), ("MKVLAAGH", "MK", "MKVLAAGH")
    )


def test_repeated_missing_and_reserved_ids_become_unique_and_headers_stay():
    headers = ("dup one", "dup two", "dup_2", "", "#x", "seq4", "a(b):c;[d]'|")
    sequences = parse_sequences("".join(f">{header}\nMKV\n" for header in headers))
    assert sequences.headers == headers
    assert sequences.ids == ("dup", "dup_3", "dup_2", "seq4", "_x", "seq4_2", "a(b):c;[d]'|")
    assert "new id" in sequences.notices[0]


@pytest.mark.parametrize("text", [">q\nMKVL\n>h\nM-gsVL\n", ">q\nMK..VL\n>h\nM-gsVL\n"])
def test_lower_case_is_insertion_in_a3m_and_a2m(text):
    alignment = parse_alignment(text)
    assert np.array_equal(alignment.index, [[0, 1, 2, 3], [0, -1, 3, 4]])
    assert parse_sequences(text).residues == ("MKVL", "MGSVL")


@pytest.mark.parametrize("text", [">a\nMKvl\n>b\nM-VL", ">a\nMKvl\n>b\nM-vl", ">a\nmkvl\n>b\nm.vl"])
def test_lower_case_means_nothing_in_aligned_fasta(text):
    assert parse_alignment(text).rows == ("MKVL", "M-VL")


@pytest.mark.parametrize("text", [">a\nMKV*\n>b\nM-V\n", ">a\nMKV*\n>b\nM-V*\n"])
def test_a_final_stop_takes_no_column(text):
    assert parse_alignment(text).rows == ("MKV", "M-V")


def test_a_final_stop_inside_the_columns_leaves_a_gap():
    assert parse_alignment(">a\nMK*-\n>b\nMKVL\n").rows == ("MK--", "MKVL")


@pytest.mark.parametrize("middle", ["MKVL-", "MKggVL-"])
def test_a_short_row_is_named_with_both_lengths_and_can_be_realigned(middle):
    text = f">short\nMKV\n>a\nMKV-A\n>b\n{middle}\n"
    with pytest.raises(UnalignedError, match=r"row short has 3 columns.*has 5.*realign"):
        parse_alignment(text)
    assert isinstance(parse_input(text), Sequences)
    assert "row short" in parse_input(text).notices[0]


def test_equal_lengths_alone_do_not_make_an_alignment():
    assert isinstance(parse_input(">a\nMKV\n>b\nMKL"), Sequences)
    assert isinstance(parse_input(">a\nMKV\n>b\nM-L"), Alignment)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "empty"),
        (">a\n>b\n", "no residues"),
        (">a\nMKV\nMK7L\n", r"Line 3 .*sequence a has '7'"),
        (">a\nMKV>b\nMKL\n", "header must begin its own line"),
        (">a\nMKVL\nDownloaded from UniProt\n", "Line 3 .*reads as words"),
        (">a\nMKVLAAGHHTEEW note\n", "reads as words"),
        (f"{RESIDUES[0]}\n>b\nMKV\n", "without a header"),
        (">a\nMet-Lys-Val-Leu-Ala-Gly\n", "three-letter"),
        ("3 4\na MKVL\nb MKV\nc MKVL\n", "row b has 3"),
        ("<!DOCTYPE html>\n<html\n>Not found", "web page"),
        (b"{\\rtf1\\ansi >a", "rich text"),
        (bytes(range(256)), "not a text file"),
        (gzip.compress(b">a\nMKV\n")[:-6], "cut short"),
    ],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        parse_sequences(data)


@pytest.mark.parametrize(
    ("header", "encoding", "others"),
    [
        ("Müller café", "cp1252", 100),
        ("5 µM at 37°C", "cp1252", 100),
        ("Гемоглобин человека", "cp1251", 0),
    ],
)
def test_windows_code_pages(header, encoding, others):
    text = f">other\n{RESIDUES[1]}\n" * others + f">{header}\n{RESIDUES[0]}\n"
    assert parse_sequences(text.encode(encoding)).headers[-1] == header


def test_a_code_page_is_never_guessed_in_silence():
    text = f">Dvořák\n{RESIDUES[0]}\n"
    (notice,) = parse_sequences(text.encode("cp1250")).notices
    assert "not UTF-8" in notice
    assert not parse_sequences(text.encode()).notices


def test_paths_and_standard_input(tmp_path, monkeypatch):
    path = tmp_path / "misnamed.phy"
    path.write_text(FILES["clustal"])
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert read_sequences(path) == read_sequences("-")
    assert read_sequences(path).residues == RESIDUES
    with pytest.raises(InputError, match=r"absent\.fa: No such file"):
        read_sequences(tmp_path / "absent.fa")


def test_sequences_from_strings_or_a_dict():
    assert make_sequences(["mkv", "MK-L"]).residues == ("MKV", "MKL")
    assert make_sequences({"a first": "MK\nV", "a second": "MK"}).ids == ("a", "a_2")
    for value in ("MK9", None, float("nan")):
        with pytest.raises(InputError, match="bad"):
            make_sequences({"bad": value})


@pytest.mark.parametrize(
    "title",
    ["HEMOGLOBIN SEQUENCES FROM MAMMALS", "phosphofructokinase family", "ID   list of proteins"],
)
def test_a_title_is_not_taken_for_residues_or_another_format(title):
    assert parse_sequences(f"{title}\n>a\n{RESIDUES[0]}\n").residues == RESIDUES[:1]


def test_the_zero_that_ends_a_colabfold_file_is_not_data():
    assert parse_alignment(b"#4\t1\n>101\nMKVL\n>hit\nMKgsVL\n\0").rows == ("MK--VL", "MKGSVL")


def test_an_analysis_says_how_to_read_a_file():
    with pytest.raises(InputError, match="read_sequences"):
        Analysis("family.fa")
