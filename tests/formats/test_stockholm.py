import io

import pytest
from Bio import AlignIO

from pha_core.alignment.trim import trim
from pha_core.formats import format_alignment, parse_alignment, parse_sequences

SEED = """# STOCKHOLM 1.0
#=GF ID toy
#=GF SQ 2
#=GS a/11-16 AC P1
#=GS a/11-16 DE the first
a/11-16         MKV
#=GR a/11-16 SS CHH
b/5-8           .KV
#=GR b/5-8 SS   -HE
#=GC SS_cons    CHH

a/11-16         LAG
#=GR a/11-16 SS HEC
b/5-8           L.G
#=GR b/5-8 SS   E-C
#=GC SS_cons    HEC
//
"""


def written(alignment):
    return [line.split() for line in format_alignment(alignment, "sto").splitlines()]


def test_annotation_is_written_back():
    alignment = parse_alignment(SEED)
    text = format_alignment(alignment, "sto")
    assert parse_alignment(text).annotations == alignment.annotations
    theirs = AlignIO.read(io.StringIO(text), "stockholm")
    assert theirs.column_annotations == {"secondary_structure": "CHHHEC"}
    assert theirs[1].letter_annotations == {"secondary_structure": "-HEE-C"}
    assert (theirs[0].annotations["accession"], theirs[0].description) == ("P1", "the first")
    assert "#=GF ID toy" in text


def test_annotation_follows_rows_and_columns():
    alignment = parse_alignment(SEED)
    second = written(alignment.select_rows([1]))
    assert ["#=GF", "SQ", "1"] in second and not any("a/11-16" in line for line in second)
    assert ["#=GC", "SS_cons", ".HHH.."] in written(alignment.select_columns([1, 2, 3]))
    cut = written(trim(alignment, max_gaps=0).cut())
    assert ["#=GC", "SS_cons", "HHHC"] in cut and ["#=GR", "b/5-8", "SS", "HEEC"] in cut
    assert ["#=GS", "a", "AC", "P1"] in cut


def test_insertions_keep_their_marks():
    text = "# STOCKHOLM 1.0\na Mk.V\n#=GR a PP 95.7\nb MrsV\n#=GC RF x..x\n//"
    lines = written(parse_alignment(text))
    assert ["#=GR", "a", "PP", "95.7"] in lines and ["#=GC", "RF", "x..x"] in lines


@pytest.mark.parametrize(
    ("parse", "text", "notice"),
    [
        (parse_sequences, SEED, "not carried over"),
        (lambda text: parse_alignment(text).sequences, SEED.replace("    HEC", " H"), "SS_cons"),
    ],
)
def test_annotation_is_never_dropped_in_silence(parse, text, notice):
    assert notice in parse(text).notices[-1]
