"""DNA, database entries, structures, tables, workbooks and Python's own objects."""

import gzip
import io
import tracemalloc
import warnings

import pytest
from Bio import SeqIO
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqUtils import seq3
from hypothesis import given
from hypothesis import strategies as st

from pha_core import make_sequences, read_alignment, read_labels, read_sequences, write_alignment
from pha_core.errors import InputError, LimitError, PhaNotice
from pha_core.formats import parse_alignment, parse_sequences
from pha_core.formats.choices import NucleotideError, PartError
from pha_core.formats.labels import parse_labels
from pha_core.formats.text import to_text
from tests.formats.samples import ONE, TWO, coding, genbank, uniprot, xlsx
from tests.formats.test_structures import as_mmcif, strand


def read(data, **options):
    sequences = parse_sequences(data, **options)
    return dict(zip(sequences.ids, sequences.residues, strict=True))


@pytest.mark.parametrize(
    "spell", [str, str.lower, lambda dna: dna + "TAA", lambda dna: dna.replace("T", "U")]
)
def test_coding_dna_is_translated_and_says_so(spell):
    sequences = parse_sequences(f">a\n{spell(coding(ONE[1:]))}\n>b\n{TWO}\n")
    assert sequences.residues == (ONE[1:], TWO)
    assert sequences.notices[0].startswith("Translated 1 sequence")


def test_a_codon_alignment_stays_an_alignment():
    rows = "MKV-LAGHW", "MR-SLAGH-"
    assert parse_alignment(f">a\n{coding(rows[0])}\n>b\n{coding(rows[1])}\n").rows == rows


@pytest.mark.parametrize(
    ("dna", "cause"),
    [(coding(ONE) + "A", "139 bases"), (f"{coding(ONE)}TGA{coding(TWO)}", "codon 47 is a stop")],
)
def test_other_dna_is_refused_unless_it_is_said_to_be_protein(dna, cause):
    with pytest.raises(NucleotideError, match=cause):
        parse_sequences(f">a\n{dna}")
    assert read(f">a\n{dna}", protein=True) == {"a": dna}


@pytest.mark.parametrize("row", ["GAGAGS" * 9, "GA" * 30, "GATTAC"])
def test_linkers_and_tiny_peptides_are_protein(row):
    assert read(f">a\n{row}") == {"a": row}


def test_a_glycine_rich_protein_among_others_is_not_translated():
    assert read(f">a\n{ONE}\n>b\n{'GGAGGNGGT' * 4}")["b"] == "GGAGGNGGT" * 4


@pytest.mark.parametrize(
    "text",
    [
        uniprot("P1", "A_FICAL", ONE) + uniprot("P2", "B_FICAL", TWO),
        genbank("protein", P1=ONE, P2=TWO),
        genbank("DNA", P1=coding(ONE), P2=coding(TWO)),
    ],
)
def test_database_entries(text):
    assert read(text) == read(text.replace("\n", "\r\n")) == {"P1": ONE, "P2": TWO}
    with pytest.raises(InputError, match="cut short"):
        parse_sequences(text[:-20])


def test_a_gene_entry_gives_the_proteins_that_it_lists():
    notes = {"translation": [ONE], "protein_id": ["P1.1"]}
    gene = SeqFeature(SimpleLocation(2, 140), "CDS", qualifiers=notes)
    assert read(genbank("DNA", [gene], g=f"AC{coding(ONE)}TAAG")) == {"P1.1": ONE}


@pytest.mark.parametrize("dress", [str, as_mmcif])
def test_a_structure_offers_its_chains(dress):
    text = dress(strand(ONE) + strand(TWO, chain="B", y=20))
    with pytest.raises(PartError, match="2 chains"):
        parse_sequences(text)
    assert list(read(text, part="B").values()) == [TWO]
    assert list(read(text, part="all").values()) == [ONE, TWO]
    assert list(read(dress(strand(ONE) + strand(ONE, chain="B", y=20))).values()) == [ONE]


def test_a_declared_sequence_has_the_residues_without_atoms():
    names = " ".join(seq3(letter).upper() for letter in ONE[:12])
    text = f"SEQRES   1 A   12  {names}\n" + strand(ONE[:12], skip=(4, 5))
    assert read(text) == {"chain_A": ONE[:12]}


@pytest.mark.parametrize(
    "text",
    [
        f"sequence_id\tsequence\tsequence_aa\na\t{coding(ONE)}\t{ONE}\nb\t{coding(TWO)}A\t{TWO}",
        f"name,dna_seq,Protein Sequence,Sequence length\na,ACGT,{ONE},46\nb,ACGT,{TWO},48",
        f"Protein,Sequence\na,{ONE}\nb,{TWO}",
        f"id,sequence\na,{coding(ONE)}\nb,{coding(TWO)}",
        f'"id"\t"sequence"\n"1"\t"a"\t"{ONE}"\n"2"\t"b"\t"{TWO}"',
        f'"id" "sequence" "mass"\n"1" "a" "{ONE}" 5.1\n"2" "b" "{TWO}" 5.3',
        f'"sequence"\n"a" "{ONE}"\n"b" "{TWO}"',
        f"sequence\tmass\na\t{ONE}\t5.1\nb\t{TWO}\t5.3",
        f'"","gene","sequence"\n"1","a","{ONE}"\n"2","b","{TWO}"',
        f"Sequences, spring\nid,sequence\na,{ONE}\nb,{TWO}",
        f"My sequences\na {ONE}\nb {TWO}",
    ],
)
def test_a_tables_columns_are_found(text):
    assert read(text) == {"a": ONE, "b": TWO}


@pytest.mark.parametrize(
    "cell",
    ["TBD", "missing", "NA", "n/a", "not found", "PENDING", "see paper", "Awaited", "#N/A", "0"],
)
def test_a_placeholder_is_named_and_skipped(cell):
    sequences = parse_sequences(f"id,sequence\na,{ONE}\nb,{cell}\nc,{TWO}\nd,YGGFLRRIRPK\n")
    assert sequences.ids == ("a", "c", "d")
    assert f"Skipped 1 row without a sequence: b ({cell})." in sequences.notices


@pytest.mark.parametrize(
    "text",
    [
        f"sequence\n{ONE}\nTBD\n{TWO}",
        f"a\t{ONE}\nb\tmissing\nc\t{TWO}",
        f"id,peptide\na,{ONE}\nb,missing\nc,{TWO}",
    ],
)
def test_a_placeholder_is_skipped_in_any_layout(text):
    assert list(read(text).values()) == [ONE, TWO]


def test_a_note_beside_a_sequence_does_not_join_it():
    with pytest.raises(InputError, match="sequence of a"):
        parse_sequences(f"id,sequence\na,{ONE} see notes\n")


def test_one_of_two_protein_columns_is_chosen():
    text = f"id,heavy_seq,light_seq\na,{ONE},{TWO}\n"
    with pytest.raises(PartError, match="heavy_seq"):
        parse_sequences(text)
    assert read(text, part="light_seq") == {"a": TWO}


def test_a_workbook_offers_the_sheets_that_hold_sequences():
    notes, first = [["Made for the spring class"]], [["id", "sequence"], [1, ONE], [2, TWO]]
    assert read(xlsx(Notes=notes, Old=first)) == {"1": ONE, "2": TWO}
    data = xlsx(Notes=notes, Old=first, New=[['>x "toy", 1'], [TWO]])
    with pytest.raises(PartError) as asked:
        parse_sequences(data)
    assert list(asked.value.parts) == ["Old", "New"]
    assert read(data, part="New") == {"x": TWO}
    with pytest.raises(InputError, match="damaged"):
        parse_sequences(data[:-40])


@pytest.mark.parametrize(
    "text",
    [
        "# STOCKHOLM 1.0\n#=GF ID one\na MK\nb M-\n//\n# STOCKHOLM 1.0\nc HW\nd -W\n//\n",
        "2 2\na MK\nb M-\n2 2\nc HW\nd -W\n",
        "CLUSTAL W (1.8)\n\na MK\nb M-\n\nCLUSTAL W (1.8)\n\nc HW\nd -W\n",
        "#NEXUS\ndimensions nchar=2;matrix a MK\nb M-;\ndimensions nchar=2;matrix c HW\nd -W;",
    ],
)
def test_one_of_several_alignments_is_chosen(text):
    with pytest.raises(PartError, match="2 alignments"):
        parse_alignment(text)
    assert parse_alignment(text, part=1).rows == ("MK", "M-")
    assert parse_alignment(text, part="2").rows == ("HW", "-W")


NUMBERED = make_sequences({"1": ONE, "2": TWO, "3": ONE})


@pytest.mark.parametrize(
    "data",
    [
        "replicate,id,group\n3,1,A\n2,2,A\n1,3,B\n",
        "replicate,sample_id,group\n3,1,A\n2,2,A\n1,3,B\n",
        "id,group\n1.0,A\n2.0,A\n3.0,B\n",
        '"id" "group"\n"1" 3 "B"\n"2" 2 "A"\n"3" 1 "A"\n',
        '"","gene","group"\n"1",3,"B"\n"2",2,"A"\n"3",1,"A"\n',
        "mass\tgroup\n1\t5.5\tA\n2\t6.5\tA\n3\t7.5\tB\n",
        xlsx(Notes=[["a", "b"]], Labels=[["group", "id"], ["A", 1], ["A", 2], ["B", 3]]),
    ],
)
def test_labels_join_on_the_column_of_ids(data):
    assert parse_labels(data, NUMBERED).join(NUMBERED, "group").values == ("A", "A", "B")


def test_two_columns_that_could_be_the_ids_are_named():
    with pytest.raises(InputError, match="plate and well"):
        parse_labels("plate,well,group\n3,1,A\n2,2,A\n1,3,B\n", NUMBERED)


def test_labels_that_differ_by_a_slip_are_named():
    table = parse_labels("id,group\n1,Red\n2,red\n3,blue\n", NUMBERED)
    assert table.notices == ("Spelt almost alike, but kept apart: Red and red.",)


@given(st.text("αβγéñü°µЖ白😀 ,\n", min_size=1), st.integers(0, 40))
def test_valid_utf8_is_never_taken_for_anything_else(words, rows):
    text = "id,chain\n" + "MYG_HORSE,Mb\n" * rows + words
    assert to_text(text.encode(), notices := []) == text and not notices


@pytest.mark.parametrize("word", ["café", "España", "naïve"])
def test_one_western_accent_is_not_taken_for_cyrillic(word):
    text = f"id,group\nMYG_HORSE,{word}\nHBA_AILME,b\n"
    assert to_text(text.encode("cp1252")) == text


@pytest.mark.parametrize("filler", [",", "\n", "[],", "\t"])
def test_a_small_file_of_millions_of_cells_is_refused_in_little_memory(filler):
    data = gzip.compress(b"id,sequence\n" + filler.encode() * 11_000_000, 1)
    tracemalloc.start()
    with pytest.raises(LimitError, match="lines and cells"):
        parse_labels(data, NUMBERED)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300e6


@pytest.mark.parametrize("kind", [io.StringIO, io.BytesIO])
def test_open_files_are_read_and_written(kind):
    alignment, handle = parse_alignment(">a\nMKV\n>b\nM-V\n"), kind()
    write_alignment(alignment, handle, "sto")
    handle.seek(0)
    assert read_alignment(handle).rows == alignment.rows
    handle.close()
    with pytest.raises(InputError, match="closed file"):
        read_sequences(handle)


def test_sequences_from_records():
    text = f">a one\n{ONE}\n>b\n{TWO}\n"
    sequences = parse_sequences(text)
    assert make_sequences(SeqIO.parse(io.StringIO(text), "fasta")) == sequences
    assert make_sequences(list(sequences)) == make_sequences(sequences) == sequences
    with pytest.raises(InputError, match="list or a dict"):
        make_sequences(ONE)


@pytest.mark.parametrize(
    "call",
    [
        lambda: read_sequences(io.StringIO(">a\nMK*")),
        lambda: parse_alignment(">a\nmk"),
        lambda: make_sequences(["mk"]),
        lambda: read_labels(io.StringIO("id,group\n1,A\n"), NUMBERED),
        lambda: write_alignment(parse_alignment(">a\nMUK"), io.StringIO(), "phy"),
    ],
)
def test_a_notice_is_one_warning_at_the_callers_line(call):
    with warnings.catch_warnings(record=True, action="always") as caught:
        call()
    assert [(each.category, each.filename) for each in caught] == [(PhaNotice, __file__)]
