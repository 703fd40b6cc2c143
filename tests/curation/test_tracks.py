import io

import numpy as np
import pytest
from Bio import AlignIO
from pyhmmer.easel import MSAFile

from pha_core import (
    InputError,
    LimitError,
    add_features,
    add_marks,
    limits,
    make_sequences,
    open_example,
    parse_alignment,
    tracks_of,
)
from pha_core.alignment.addition import add_sequences
from pha_core.alignment.trim import Trimming, trim
from pha_core.coevolution.shape import burial, secondary_structure
from pha_core.curation.domains.result import Copy, Domains
from pha_core.formats.structures import parse_structure
from pha_core.project import open_project, save_project
from pha_core.types.tracks import SECONDARY_STRUCTURE, Feature
from pha_core.workspace import StructureFile, Workspace
from pha_core.workspace.adding import with_addition
from pha_core.workspace.annotating import placed_on
from pha_core.workspace.cutting import cut_to_domain

SEED = """# STOCKHOLM 1.0
#=GS RAS/5-24 AC P00001.2
RAS/5-24         KLVVVGAGGVGKSA--LTIQLI
#=GR RAS/5-24 AS ...........*..........
RAB/9-30         KLLLIGDSGVGKSCWWLLLRFA
RHO/1-20         KCVVVGDGAVGKTC--LLISYT
#=GC SS_cons     EEEEECCCCCCHHH..HHHHHH
#=GC RF          xxxxxxxxxxxxxx..xxxxxx
//
"""
FAMILY = Workspace.of(parse_alignment(SEED), "seed")
UNIPROT = """ID   RAS_TEST                Reviewed;          30 AA.
AC   P00001;
DE   RecName: Full=A made-up GTPase;
FT   CHAIN           1..30
FT   BINDING         10..17
FT                   /ligand="GTP"
FT   DISULFID        12..28
FT   STRAND          2..9
FT   SITE            P00001-2:4
FT   LIPID           29
SQ   SEQUENCE   30 AA;  3000 MW;  0000000000000000 CRC64;
     MTEYKLVVVG AGGVGKSALT IQLIQNHFVD
//
"""
LOOP = Feature("RAS/5-24", 5, 13, "Binding site", "GTP")
GFF = "##gff-version 3\n{}\tUniProtKB\tBinding site\t{}\t{}\t.\t.\t.\tNote=GTP\n"


def placed(text, workspace=FAMILY, onto=None):
    return placed_on(workspace, text, onto).features


def letters_under(tracks, name, row="RAS/5-24"):
    letters = tracks.alignment.letters[tracks.alignment.row_of(row)].tobytes().decode()
    return [letters[start:stop].replace("-", "") for start, stop, _ in tracks[name].spans]


@pytest.mark.parametrize(
    "text",
    [
        GFF.format("P00001", 10, 17),
        GFF.format("sp|P00001|RAS", 10, 17).replace("\n", "\r\n"),
        GFF.format("RAS/5-24", 6, 13),
        GFF.format("other", 2, 9) + "##FASTA\n>other\nVGAGGVGKSALTIQLI\n",
        "start\tend\ttype\tlabel\n10\t17\tBinding site\tGTP\n",
        "My sites\n\nProtein ID;Feature type;From;To;Note\nras;Binding site;10,0;17,0;GTP\n;;;;\n",
        '"","Residues","Type","Name"\n"1","G10-S17","Binding site","GTP"\n',
        "Binding site\tff0000\nGTP\tRAS\t-1\t10\t17\tBinding site\n",
    ],
)
def test_each_way_to_write_a_feature_puts_it_on_the_same_residues(text):
    assert placed(text) == (LOOP,)


def test_a_uniprot_entry_goes_by_its_letters_and_says_what_it_leaves_out():
    renamed = Workspace.of(make_sequences({"mine": "GSHMKLVVVGAVGVGKSALTIQLI"}), "tagged mutant")
    assert Feature("mine", 9, 17, "Binding site", "GTP") in placed(UNIPROT, renamed, "mine")
    found = placed_on(FAMILY, UNIPROT)
    assert {LOOP, Feature("RAS/5-24", 7, 8, "Disulfide bond", bond=True)} < {*found.features}
    assert (
        "1 feature of other isoforms" in found.notices[1] and "1 feature beyond" in found.notices[2]
    )
    added = add_features(FAMILY, io.StringIO(UNIPROT))
    assert added.options.alignment.hidden_tracks == ("Chain",)
    assert letters_under(tracks_of(added), SECONDARY_STRUCTURE) == ["KLVVV"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GFF.format("Q99999", 10, 17), "no sequence here is known as that"),
        (GFF.format("RAS", 100, 117), "numbered 5 to 24"),
        (GFF.format("RAS", "ten", 17), "Line 2"),
        (GFF.format("RAS", 1, 60).replace("Binding site", "CDS"), "bases of DNA"),
        ("position,label\nA12,hot\n", "is G12, not A12"),
        ("position,label\n12.5,hot\n", "no residue number"),
        (">a\nMKVL\n", "needs a heading"),
        (UNIPROT[:-3], "cut short"),
    ],
)
def test_a_file_that_cannot_be_placed_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        placed(text)


def test_a_databases_numbers_are_not_put_on_a_part_whose_start_is_unknown():
    text = "##sequence-region P1 1 30\n" + GFF.format("P1", 10, 17)
    part = Workspace.of(make_sequences({"P1": FAMILY.sequences[0].residues}), "part")
    with pytest.raises(InputError, match="30 residues in the file"):
        placed(text, part)
    assert placed(text, part.with_first_residue(5))[0].start == LOOP.start


def test_tracks_follow_their_residues_through_edits_realignment_and_a_project():
    marked = add_marks(FAMILY.replace(features=(LOOP,)), "G12, 19-20", "hot")
    slid = (
        marked.editor().insert_gap_columns(0, 3).slide(list(marked.sequences.ids), range(3, 8), -2)
    )
    realigned = marked.replace(realign=True).with_settings(model="8M")
    for workspace in marked, marked.with_edits(slid.edits), open_project(save_project(realigned)):
        tracks = tracks_of(workspace)
        assert letters_under(tracks, "Marks") == ["G", "LT"]
        assert letters_under(tracks, "Binding site") == ["GAGGVGKS"]
        assert letters_under(tracks, "Active site") == ["K"]
        assert letters_under(tracks, "SS_cons") == ["KLVVV", "GAGGVG", "KSALTIQLI"]
        assert "#=GC SS_cons" in tracks.to_stockholm()


def test_stockholm_holds_the_tracks_for_other_programs_and_for_pha():
    text = tracks_of(add_marks(FAMILY.replace(features=(LOOP,)), "G12", "hot")).to_stockholm()
    notes = AlignIO.read(io.StringIO(text), "stockholm")[0].letter_annotations
    assert notes["GR:Binding_site"] == ".....********........."
    with MSAFile(io.BytesIO(text.encode()), "stockholm") as file:
        assert len(file.read().sequences) == 3
    assert "#=GS RAS/5-24 CC Marks 12: hot" in text
    again = tracks_of(Workspace.of(parse_alignment(text), "again"))
    assert letters_under(again, "Binding site") == ["GAGGVGKS"] and letters_under(
        again, "Marks"
    ) == ["G"]


def test_trimmed_files_keep_each_feature_on_its_residues():
    tracks = tracks_of(add_marks(add_marks(FAMILY, "G12"), "L25", "<b>late", id="RAB/9-30"))
    assert "Marks\tRAS\t-1\t12\t12\tMarks\n" in tracks.to_jalview()
    trimming = trim(tracks.alignment, max_gaps=0)
    assert "‹b>late\tRAB\t-1\t15\t15\tMarks\n" in tracks.to_jalview(trimming)
    cut = Trimming(tracks.annotated, trimming.kept).cut()
    assert letters_under(tracks_of(Workspace.of(cut, "cut")), "Marks", "RAB") == ["S", "L"]


def test_the_exported_table_and_jalview_file_read_back():
    workspace = add_features(FAMILY.with_first_residue(105), io.StringIO(UNIPROT))
    tracks = tracks_of(workspace)
    assert {*placed(tracks.feature_table().to_csv(), workspace)} == {*tracks.features}
    assert LOOP in placed(tracks.to_jalview(), workspace)


def test_trypsin_has_two_barrels_a_last_helix_and_a_buried_core():
    chain = parse_structure(open_example("trypsins").structure.data).chains[0]
    labels = [chain.label(k) for k in range(len(chain))]
    states = dict(zip(labels, secondary_structure(chain), strict=True))
    buried = dict(zip(labels, burial(chain), strict=True))
    assert [states[each] for each in ("V53", "I106", "G196", "W237")] == ["E", "E", "C", "H"]
    assert min(buried["D102"], buried["G196"], buried["V53"]) > 0.95
    kinds = np.array([*chain.sequence])
    values = np.array([*buried.values()])
    assert (
        values[np.isin(kinds, [*"VIL"])].mean()
        > 0.85
        > 0.65
        > values[np.isin(kinds, [*"KRE"])].mean()
    )


def with_table(*rows, workspace=FAMILY):
    return add_features(workspace, io.StringIO("\n".join(["id,position,type,label", *rows])))


def test_any_type_of_feature_keeps_its_name_and_its_residues_in_every_export():
    kinds = ["活性位点", "结合位点", "SS", "PP", "column", "self", "50%", "Coiled coil"]
    rows = (f"RAS,{10 + k},{kind},coil" for k, kind in enumerate(kinds))
    tracks = tracks_of(with_table("RAS,5-9,helix,", *rows))
    text = tracks.to_stockholm()
    with MSAFile(io.BytesIO(text.encode()), "stockholm") as file:
        assert len(file.read().sequences) == 3
    again = tracks_of(Workspace.of(parse_alignment(text), "again"))
    assert [letters_under(again, kind) for kind in kinds] == [[each] for each in "GAGGVGKS"]
    assert letters_under(again, SECONDARY_STRUCTURE) == ["KLVVV"]
    assert {each.kind for each in placed(tracks.to_jalview())} >= {*kinds}
    assert tracks.to_frame().reset_index()["column (track)"][9] == "coil"


def test_a_domain_that_every_row_lists_is_drawn_once_and_exported_for_each():
    rows = "RAB,10-21,Domain,Ras", "RAS,5-16,Domain,Ras", "RHO,2-12,Domain,Ras"
    tracks = tracks_of(with_table(*rows, "RHO,15-20,Domain,Ras", "RHO,2-12,Domain,Rho"))
    assert tracks["Domain"].spans == ((0, 12, "Ras"), (1, 12, "Rho"), (16, 22, "Ras"))
    assert (tracks.feature_table()["type"] == "Domain").sum() == 5


def test_the_limits_on_features_count_every_file_and_the_marks(monkeypatch):
    first = with_table(*(f"RAS,10,a{k}," for k in range(150)))
    with pytest.raises(LimitError, match="300 types"):
        with_table(*(f"RAS,10,b{k}," for k in range(150)), workspace=first)
    monkeypatch.setattr(limits, "MAX_FEATURES", 151)
    with pytest.raises(LimitError, match="features and marks"):
        add_marks(first, "10, 11")
    with pytest.raises(LimitError, match="features and marks"):  # before the wrong letter is met
        with_table(*(f"RAS,10,a,{k}" for k in range(152)), "RAS,W12,a,")
    with pytest.raises(LimitError, match="40,000"):
        placed(GFF.format("RAS", 2, 9) + "##FASTA\n>RAS\n" + "MKVL" * 10_001)


def test_what_points_at_a_sequence_goes_when_a_new_source_lacks_it():
    old = add_marks(add_marks(FAMILY, 12), 9, id="RAB/9-30").with_first_residue(7, "RAB/9-30")
    old = old.with_columns(FAMILY.source, [0, 14]).replace(excluded=frozenset({"RAB/9-30"}))
    new = make_sequences({"RAB/9-30": FAMILY.sequences[0].residues[:-1]})  # takes the free id
    grown = with_addition(old, add_sequences(old.included, new, old.settings.replace(model="8M")))
    opened = open_project(save_project(grown))
    assert (opened.marks, opened.column_anchors) == (old.marks[:1], (("RAS/5-24", 0),))
    assert not opened.first_numbers


def test_a_structure_past_the_limits_gives_no_numbers_or_tracks_and_stops_nothing():
    endless = StructureFile("endless.pdb", b"\n" * (limits.MAX_CELLS + 1))
    workspace = FAMILY.replace(structure=endless)
    assert workspace.numbering().source == "name" and tracks_of(workspace).shape is None


def test_stockholm_annotation_outlasts_adding_to_a_realignment_and_cutting_to_a_domain():
    old = FAMILY.replace(realign=True).with_settings(model="8M")
    new = make_sequences({"new": FAMILY.sequences[0].residues})
    grown = with_addition(old, add_sequences(old.analysis().alignment, new, old.settings))
    assert letters_under(tracks_of(grown), "Active site") == ["K"]
    assert letters_under(tracks_of(grown), "SS_cons") == ["KLVVV", "GAGGVG", "KSALTIQLI"]
    domains = Domains(FAMILY.sequences, (Copy("RAS/5-24", 1, 6, 20, 0.0),), "8M", 0.01)
    assert cut_to_domain(FAMILY, domains, 1).features == (
        Feature("RAS/10-24", 6, 7, "Active site"),
    )
