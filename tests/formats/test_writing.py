import io
import re

import numpy as np
import pytest
from Bio import AlignIO
from hypothesis import given
from hypothesis import strategies as st

from pha_core import Alignment, Sequences, read_alignment, write_alignment
from pha_core.errors import PhaError, SettingsError
from pha_core.formats import format_alignment, parse_alignment, parse_input, parse_sequences
from pha_core.formats.choices import FORMAT_NAMES
from pha_core.formats.ids import unique_ids

BIOPYTHON = {"afa": "fasta", "sto": "stockholm", "aln": "clustal", "phy": "phylip-relaxed"}
LONG_ID = "sp|P00001|A_NAME_OF_WELL_OVER_THIRTY_CHARACTERS"
SAMPLE = f">{LONG_ID} some words\n{'MKV-L' * 15}\n>dup 1\n{'MR-AL' * 15}\n>dup 2\n{'-KIAB' * 15}\n"

headers = st.lists(
    st.text("ab1_|=#>;/'\"<*.-(:,é白", min_size=1, max_size=12), min_size=1, max_size=3
).map(" ".join)


@st.composite
def alignments(draw):
    width = draw(st.sampled_from([1, 2, 9, 60, 61]))
    row = st.text("ACDEFGHIKLMNPQRSTVWYBJOUXZ*-----", min_size=width, max_size=width)
    usable = row.filter(lambda text: text.rstrip("-")[-1:].isalpha())
    rows = draw(st.lists(usable, min_size=1, max_size=4))
    names = tuple(draw(headers) for _ in rows)
    sequences = Sequences(unique_ids(names), names, tuple(row.replace("-", "") for row in rows))
    return Alignment.from_mask(sequences, np.array([[c != "-" for c in row] for row in rows]))


@pytest.mark.parametrize("format", ["afa", "sto", "aln", "phy"])
@given(alignments())
def test_round_trip(format, alignment):
    again = parse_alignment(format_alignment(alignment, format), protein=True)
    rows = tuple(re.sub("[JOU]", "X", row) if format == "phy" else row for row in alignment.rows)
    assert (again.ids, again.rows) == (alignment.ids, rows)
    assert format != "afa" or again.sequences.headers == alignment.sequences.headers


@given(alignments())
def test_a3m_keeps_every_residue_and_the_columns_of_the_first_row(alignment):
    again = parse_alignment(format_alignment(alignment, "a3m"), protein=True)
    written = tuple(re.sub("[*O]", "X", each) for each in alignment.sequences.residues)
    assert again.sequences.residues == written
    assert again.sequences.headers == alignment.sequences.headers
    assert again.filled[0].sum() == alignment.sequences.lengths[0]
    before = alignment.index[:, alignment.filled[0]]
    assert np.array_equal(again.index[:, again.residue_columns[before[0]]], before)


def test_a3m_keeps_insertions_out_of_the_columns():
    text = ">q\nMKVL\n>a\nwM-gsVL\n>b\n-KaV-hh\n"
    alignment = parse_alignment(text)
    assert np.array_equal(
        parse_alignment(format_alignment(alignment, "a3m")).index, alignment.index
    )


@pytest.mark.parametrize("format", BIOPYTHON)
def test_biopython_reads_what_is_written(format):
    alignment = parse_alignment(SAMPLE)
    theirs = AlignIO.read(io.StringIO(format_alignment(alignment, format)), BIOPYTHON[format])
    assert tuple(str(record.seq) for record in theirs) == alignment.rows
    assert theirs[0].id == LONG_ID


def test_stockholm_carries_confidence_in_hmmers_code():
    plain = parse_alignment(">a\nMKV\n>b\nM-V\n")
    confident = Alignment(plain.sequences, plain.index, np.array([1, 0.04, 0.56, 0.96, 0.84]))
    theirs = AlignIO.read(io.StringIO(format_alignment(confident, "sto")), "stockholm")
    marks = [record.letter_annotations["posterior_probability"] for record in theirs]
    assert marks == ["*06", "*.8"]
    assert list(theirs.column_annotations.values()) == ["*07"]


def test_clustal_marks_identical_and_similar_columns():
    text = format_alignment(parse_alignment(">a\nMICW-\n>b\nMVSDA\n"), "aln")
    assert text.splitlines()[-1].endswith("*:.  ")


@pytest.mark.parametrize("format", FORMAT_NAMES)
def test_the_extension_chooses_the_format_and_renamed_ids_get_a_map(format, tmp_path):
    alignment, path = parse_alignment(SAMPLE), tmp_path / f"out.{format.upper()}"
    id_map = write_alignment(alignment, path)
    assert path.read_text() == format_alignment(alignment, format)
    assert read_alignment(path).sequences.residues == alignment.sequences.residues
    assert id_map is None if format in ("afa", "a3m") else "dup_2\tdup 2\n" in id_map.read_text()


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(SettingsError, match=r"\.afa"):
        write_alignment(parse_alignment(SAMPLE), tmp_path / "out.docx")


FRAGMENTS = [
    *(">", ">P1;", "# STOCKHOLM 1.0", "//", "CLUSTAL", "MSF: 4", "Name: a Len: 4", "2 4", "#NEXUS"),
    *("dimensions nchar=4;", "format interleave;", "matrix", ";", "[", "'", "id,sequence", '"'),
    *("MKVL", "mk-.", "*", "?", "a", "7", "é", " ", "\t", ",", "\n", "\n", "\n", "\n\n"),
]


@given(st.one_of(st.binary(), st.text(), st.lists(st.sampled_from(FRAGMENTS)).map("".join)))
def test_any_input_gives_sequences_or_a_clear_error(data):
    for parse in (parse_sequences, parse_alignment, parse_input):
        try:
            assert len(parse(data)) > 0
        except PhaError as error:
            assert str(error).endswith(".") and len(str(error)) < 600
