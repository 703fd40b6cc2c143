"""Every place that prints a residue's number gives the protein's own."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pha_core import (
    add_marks,
    draw_logo,
    find_homologs,
    make_sequences,
    open_example,
    predict_contacts,
)
from pha_core.coevolution import export
from pha_core.curation.domains.result import Copy, Domains
from pha_core.figures import search
from pha_core.figures.domains import domain_table
from pha_core.formats.structures import format_pdb, parse_structure
from pha_core.project import open_project, save_project
from pha_core.report.rendering import render
from pha_core.report.sections import SECTIONS
from pha_core.server.links import follow_link
from pha_core.tasks import Store
from pha_core.views import alignment, contacts, diagrams
from pha_core.views.logos import Family
from pha_core.views.work import Work
from pha_core.workspace import StructureFile, Workspace
from pha_core.workspace.adding_hits import family_of_queries
from pha_core.workspace.cutting import cut_to_domain
from pha_core.workspace.search import Search

STORE = Store()
RAS = open_example("ras").replace(colour_by="none")
TRYPSINS = open_example("trypsins")
CHAIN = parse_structure(TRYPSINS.structure.data).chains[0]


def work_on(workspace):
    return Work(workspace, workspace.analysis(STORE))


def with_chain(name, residues, chain=CHAIN):
    file = StructureFile("model.pdb", format_pdb(chain).encode())
    return Workspace.of(make_sequences({name: residues}), "one").replace(structure=file)


def test_g12_of_ras_is_12():
    work = work_on(RAS.choose(alignment_motif="G12"))
    assert Family.of(work).stack.numbering.names[7] == "G12"
    assert alignment.chosen_matches(work).starts.tolist() == [7]
    assert "G12 has a conservation" in alignment.describe_residues(work)
    logos = draw_logo(work.alignment(), positions=(12, 13))
    assert logos.to_frame().index.get_level_values("position").tolist() == ["G12", "G13"]


def test_a_link_of_the_release_before_shows_the_same_residues_under_their_own_numbers():
    linked = follow_link({"example": "ras", "colour_by": "none", "logos_positions": "6 13"})
    for workspace, ends in (linked, ("10", "17")), (linked.with_first_residue(1), ("6", "13")):
        family = Family.of(work_on(workspace))
        assert (
            "".join(family.stack.numbering.letters[k] for k in family.columns("logos"))
            == "GAGGVGKS"
        )
        assert workspace.options.renumbered(workspace.numbering()).logos.positions == ends


def test_contacts_keep_i_and_j_and_gain_the_own_numbers():
    found = predict_contacts(RAS.analysis(STORE), "mi", columns=range(30))
    pairs = pd.read_csv(io.StringIO(export.format_pairs(found)), sep="\t")
    assert (
        pairs.i.min() == 1
        and pairs.number_i.equals(pairs.i + 4)
        and pairs.number_j.equals(pairs.j + 4)
    )
    assert export.format_map(found).startswith("id\t5\t6\t")
    assert f"resi {pairs.number_i[0]}, " in export.format_pymol(found, top=1)
    typed = predict_contacts(RAS.analysis(STORE), "mi", columns=range(30), first_residue=101)
    assert typed.raw is found.raw and typed.target.labels()[0] == "K101"
    assert contacts.chosen_target(work_on(RAS.with_first_residue(-3))).labels()[3] == "V0"


def test_a_typed_number_reaches_the_project_and_the_reports_tables():
    start = (
        open_example("cytochromes")
        .with_settings(model="8M")
        .choose(alignment_motif="CxxCH", contacts_method="mi")
    )
    work = work_on(open_project(save_project(start.with_first_residue(501))))
    views = {view.name: view for section in SECTIONS.values() for view in section(work)}
    wanted = {
        "columns": "reference number",
        "motif": "first number",
        "pair-map": "first number",
        "contacts": "number_i",
    }
    for name, column in wanted.items():
        (table,) = (v for k, v in render(views[name]).files.items() if k.endswith(f"/{name}.tsv"))
        assert 500 < pd.read_csv(io.BytesIO(table), sep="\t")[column].dropna().iloc[0] < 620, name
    assert render(views["alignment"]).alignment["ruler"].split()[1:3] == ["510", "520"]
    assert diagrams.cloud(work, 0).names[0][1:] == "501"


def test_a_structure_of_the_same_protein_numbers_it_with_its_insertion_codes():
    own = with_chain("trypsin", "MK" + CHAIN.sequence).numbering()
    assert [own.label(k + 2) for k in range(len(CHAIN))] == [
        CHAIN.label(k) for k in range(len(CHAIN))
    ]
    assert (own.label(0), own.label(own.position_of(195)), any(own.codes)) == ("M14", "S195", True)


def test_residues_that_a_structure_lacks_get_numbers_of_their_own():
    own = with_chain("longer", CHAIN.sequence[:100] + "WWW" + CHAIN.sequence[100:]).numbering()
    assert len(set(own.texts)) == len(own) and (np.diff(own.numbers) >= 0).all()
    assert own.label(own.position_of(195)) == "S195"


def test_a_name_a_relative_and_a_renumbered_part_are_not_overruled_unless_asked():
    part = replace(CHAIN, numbers=np.arange(len(CHAIN)) + 1, insertion_codes=" " * len(CHAIN))
    relative = "".join("A" if k % 5 == 0 else each for k, each in enumerate(CHAIN.sequence))
    cases = [
        (with_chain(f"named/24-{23 + len(CHAIN)}", CHAIN.sequence), 24, 16),
        (with_chain("relative", relative), 1, 16),
        (with_chain("whole", "MKWW" * 5 + CHAIN.sequence, part), 1, -19),
    ]
    for workspace, usual, asked in cases:
        assert workspace.numbering().numbers[0] == usual
        assert workspace.replace(numbered_by_structure=True).numbering().numbers[0] == asked
        assert workspace.with_first_residue(7).numbering().numbers[0] == 7


@pytest.mark.parametrize("first", [None, 101])
def test_a_domain_keeps_its_numbers_and_marks(first):
    whole = add_marks(
        with_chain("t", CHAIN.sequence).with_first_residue(first), "57, 195"[4 * bool(first) :]
    )
    domains = Domains(whole.sequences, (Copy("t", 1, 61, 200, 0.0),), "8M", 0.01)
    cut, before = cut_to_domain(whole, domains, 1), whole.numbering()
    assert cut.numbering().texts == before.texts[60:200]
    assert [cut.numbering().texts[each.start] for each in cut.marks] == ["195"]
    assert str(domain_table(domains, whole.numberings)["first number"][0]) == before.texts[60]


def test_a_search_shows_own_numbers_and_its_file_counts_within_the_record():
    residues = open_example("myoglobin").sequences[0].residues[10:90]
    query, database = (make_sequences({name: residues}) for name in ("q/11-90", "t/201-280"))
    result = find_homologs(query, database, model="8M", rounds=1)
    row, match = search.hits_table(result[0]).iloc[0], result[0][0].matches[0]
    assert row["In query"] == f"{match.query_start + 11}-{match.query_stop + 10}"
    assert row["In hit"] == f"{match.target_start + 201}-{match.target_stop + 200}"
    assert result.to_table(header=False).split("\t")[6] == str(match.query_start + 1)
    asked = add_marks(Workspace.of(query, "q").with_first_residue(1), 5)
    family = family_of_queries(asked.replace(search=Search.of(result, query)), result[0])
    assert (family.numbering().texts[0], family.marks) == ("1", asked.marks)
