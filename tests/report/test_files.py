"""The alignment files and trees of a report, for a kept Stockholm alignment."""

import pytest

from pha_core import Settings, Workspace, open_project, parse_alignment, save_project
from pha_core.report.rendering import render
from pha_core.report.sections import alignment, family
from pha_core.views.work import Work
from pha_core.workspace.commands import repeating_commands
from tests.formats.samples import ONE, coding

SEED = f"""# STOCKHOLM 1.0
#=GF ID toy
a/1-46 {ONE}
#=GR a/1-46 SS {"H" * 46}
b/11-54 --{ONE[2:]}
c/1-45 {ONE[:20]}-U{ONE[22:]}
#=GC RF {"x" * 46}
//
"""


@pytest.fixture(scope="module")
def files():
    workspace = Workspace.of(parse_alignment(SEED), "toy", Settings(model="8M"))
    workspace = workspace.replace(reference="b/11-54").choose(alignment_max_gaps=0)
    opened = open_project(save_project(workspace))
    work, wanted = Work(opened, opened.analysis()), ("alignment", "alignment-trimmed", "tree")
    views = (*alignment.views(work), *family.views(work))
    made = [render(view) for view in views if view.name in wanted]
    files = {name: content.decode() for each in made for name, content in each.files.items()}
    return files | {"notes": " ".join(note for each in made for note in each.notes)}


def test_the_reference_leads_the_a3m(files):
    assert files["data/alignment.a3m"].split()[:4] == [
        ">b/11-54",
        ONE[2:],
        ">a/1-46",
        "ma" + ONE[2:],
    ]
    assert "keeps 43 of the 44 match columns of b/11-54" in files["notes"]


def test_annotation_lasts_through_a_project(files):
    written = parse_alignment(files["data/alignment.sto"])
    assert written.annotations == parse_alignment(SEED).annotations


def test_a_trimmed_file_has_a_tree_with_its_names(files):
    ids = parse_alignment(files["data/alignment-trimmed.phy"]).ids
    (tree,) = (text for name, text in files.items() if name.endswith(".trimmed.nwk"))
    assert ids == ("a", "b", "c/3-45") and all(f"{name}:" in tree for name in ids)
    assert "reject U, so it is written as X in c/1-45" in files["notes"]


def test_the_offered_command_does_not_translate_a_protein():
    rows = parse_alignment(f">a\n{coding(ONE)}", protein=True).sequences
    assert all("--protein" in each for each in repeating_commands(Workspace(source=rows)))
