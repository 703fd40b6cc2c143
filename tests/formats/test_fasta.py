"""The rules by which a line of FASTA is a header, a comment or residues."""

import io
import textwrap

import pytest
from Bio import SeqIO
from hypothesis import given
from hypothesis import strategies as st

from pha_core.errors import InputError
from pha_core.formats import parse_alignment, parse_input, parse_sequences
from pha_core.formats.choices import PartError
from tests.formats.samples import ONE, TWO

LONG = (ONE + TWO) * 2


def wrapped(row, width=60):
    return textwrap.fill(row, width)


@given(
    st.lists(st.text("ACDEFGHIKLMNPQRSTVWYUX", min_size=1, max_size=200), min_size=1, max_size=4),
    st.integers(1, 150),
    st.sampled_from(["", "\nLEHHHHHH", "\nhhhhhh", "\nPLANTS"]),
)
def test_valid_fasta_is_read_as_biopython_reads_it(rows, width, tag):
    text = "".join(f">s{k} words\n{wrapped(row, width)}{tag}\n" for k, row in enumerate(rows))
    theirs = [str(each.seq).upper() for each in SeqIO.parse(io.StringIO(text), "fasta")]
    assert list(parse_sequences(text, protein=True).residues) == theirs


@pytest.mark.parametrize("width", [60, 64, 79, 90, 128, 180])
def test_wrapping_at_any_width_needs_no_notice(width):
    sequences = parse_sequences(f">a\n{wrapped(LONG, width)}\n>b\n{wrapped(LONG[3:], width)}\n")
    assert (sequences.residues, sequences.notices) == ((LONG, LONG[3:]), ())


@pytest.mark.parametrize("mark", ["#", ";", "# ", " ## "])
@pytest.mark.parametrize("place", range(3))
def test_a_commented_out_header_takes_its_residues_with_it(mark, place):
    records = [f">a\n{ONE}\n", f">c\n{TWO}\n"]
    records.insert(place, f"{mark}>b old\n{wrapped(LONG)}\n")
    sequences = parse_sequences("".join(records))
    assert (sequences.ids, sequences.residues) == (("a", "c"), (ONE, TWO))
    assert sequences.notices == ("Skipped 1 commented-out record: b old.",)


def test_an_old_name_in_a_comment_takes_nothing():
    sequences = parse_sequences(f">a\n#>old\n{ONE}\n#>older\n>c\n{TWO}\n#>d\n#{ONE}\n")
    assert (sequences.residues, sequences.notices) == ((ONE, TWO), ())


@pytest.mark.parametrize(
    "line",
    ["ALPHA CHAINS", "HEAVY CHAIN", "VERTEBRATE SPECIES", "Homo sapiens", "HBA_HUMAN", "seq2", "2"],
)
@pytest.mark.parametrize("below", [">b\n", ""], ids=["heading", "lost sign"])
@pytest.mark.parametrize("above", [LONG[:70], LONG[:120]], ids=["short line", "full line"])
def test_a_line_that_is_no_residues_is_refused_by_its_number(line, below, above):
    with pytest.raises(InputError, match=rf"Line 4 \({line}\)"):
        parse_sequences(f">a\n{wrapped(above)}\n{line}\n{below}{wrapped(LONG)}\n")


@pytest.mark.parametrize("rest", ["alpha chain", "OS=Homo sapiens", "[Homo sapiens]"])
def test_a_header_that_runs_on_is_refused(rest):
    with pytest.raises(InputError, match="Line 2 "):
        parse_sequences(f">a hemoglobin\n{rest}\n{wrapped(LONG)}\n")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f">a\n{LONG}\nPLANTS\n>b\n{LONG}", r"3 (PLANTS)"),
        (f">a\n{wrapped(LONG[:70])}\n\nOutgroups\n>b\n{ONE}", "5 (Outgroups)"),
        (f">a\n{wrapped(LONG[:120])}\nplants\n>b\n{ONE}", "4 (plants)"),
        (f">a\n{ONE}\nmouse\n{TWO}", "3 (mouse)"),
        (f">a\n{wrapped(LONG[:70])}\nHBA\n{wrapped(LONG)}", "4 (HBA)"),
        (f">a Homo\nsapiens\n{wrapped(LONG)}", "2 (sapiens)"),
        (f">a\n{TWO}\n#b\n{ONE}", f"4 ({ONE[:24]}…)"),
        (f">a\n{wrapped(LONG[:99])}\n{wrapped(LONG)}", f"4 ({ONE[:24]}…)"),
    ],
)
def test_a_line_out_of_place_is_residues_and_a_notice_names_it(text, line):
    assert f"or lack one: line {line}." in parse_sequences(text).notices[0]


@pytest.mark.parametrize("size", [1, 3, 5, 10])
def test_blocks_of_any_one_size_are_residues(size):
    blocks = textwrap.wrap(ONE, size)
    body = "\n".join(" ".join(blocks[k : k + 4]) for k in range(0, len(blocks), 4))
    assert parse_sequences(f">a\n{body}\n").residues == (ONE,)


@pytest.mark.parametrize(
    "text",
    [
        ">a\nMKV-LAGH\n>b\n.R.S..-.\n>c\n........\n",
        "3 8\na MKV-LAGH\nb .R.S..-.\nc ........\n",
        "CLUSTAL W\n\na MKV-\nb .R.S\nc ....\n\na LAGH\nb ..-.\nc ....\n",
        "#mega\n!Title x;\n!Format DataType=Protein identical=. indel=-;\n"
        "#a MKV -\n#b .R. S [a note]\n#c ... .\n\n#a LAGH\n#b ..-.\n#c ....\n",
        '#MEGA\nTITLE: old style\n"a comment"\n#a_{one}\nMKV-\nLAGH\n#b\n.R.S..-.\n#c\nMKV-LAGH\n',
    ],
)
def test_dots_for_the_same_as_the_first_row(text):
    alignment = parse_input(text)
    assert alignment.ids == ("a", "b", "c")
    assert alignment.rows == ("MKV-LAGH", "MRVSLA-H", "MKV-LAGH")


@pytest.mark.parametrize(
    "text", [">a\nMKVL\n>b\nM..I\n", "# STOCKHOLM 1.0\na MKVL\nb L..I\n//", ">a\nM.VL\n>b\nL..I\n"]
)
def test_other_dots_are_gaps(text):
    assert parse_alignment(text).rows[1][1:] == "--I"


def test_a_dotted_row_of_another_length_is_refused():
    with pytest.raises(InputError, match=r"dots in b .* 7 columns"):
        parse_sequences(">a\nMKVLAAGH\n>b\n.R.....\n")


def test_lower_case_in_rows_of_one_length_marks_a_mutation():
    rows = [ONE[:k] + "a" + ONE[k + 1 :] for k in (4, 20, 33)]
    alignment = parse_alignment("".join(f">v{k}\n{row}\n" for k, row in enumerate(rows)))
    assert (alignment.width, alignment.rows) == (len(ONE), tuple(map(str.upper, rows)))


def test_colabfolds_blocks_are_one_alignment_for_each_query():
    text = f">101\n{ONE}\n>x\n{ONE}\n\0>101\n{ONE}\n>y\n{ONE}\n\0"
    assert parse_alignment(text.encode()).ids == ("101", "x", "101_2", "y")
    with pytest.raises(PartError, match="2 alignments"):
        parse_alignment(text + f">102\n{TWO}\n\0")
    assert parse_alignment(text + f">102\n{TWO}\n\0", part="102").rows == (TWO,)


def test_one_of_colabfolds_chains_is_chosen():
    text = "#3,4\t1,2\n>101\t102\nMKVHHEW\n>p\tq\nMaK-gHsHEWy\n>x\nMRV----\n>y\n---H-EF\n"
    with pytest.raises(PartError, match=r"A \(3 residues\), B \(4 residues\), all"):
        parse_sequences(text)
    first, second = parse_alignment(text, part="A"), parse_alignment(text, part=2)
    assert (first.ids, first.sequences.residues) == (("101", "p", "x"), ("MKV", "MAKG", "MRV"))
    assert second.sequences.residues == ("HHEW", "HSHEWY", "HEF")
    assert (first.width, second.width, parse_alignment(text, part="all").width) == (3, 4, 7)
    with pytest.raises(PartError, match="no chain C"):
        parse_sequences(text, part="C")
