"""Walks every option through the project, the link, the report, its methods and its script."""

import re
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from pha_core import find_homologs, make_sequences
from pha_core.errors import SettingsError
from pha_core.examples import open_example
from pha_core.formats import parse_alignment
from pha_core.methods import methods_of
from pha_core.project import open_project, save_project
from pha_core.report.rendering import render
from pha_core.report.script import reproducing_script
from pha_core.report.sections import SECTIONS
from pha_core.server.links import follow_link, link_to
from pha_core.tasks import Store
from pha_core.views.alignment import chosen_trimming
from pha_core.views.logos import Family
from pha_core.views.tree import chosen_phylogeny
from pha_core.views.work import Work
from pha_core.workspace import OPTIONS, Members, Options, UploadedFile, Workspace
from pha_core.workspace.held_groups import groups_of
from pha_core.workspace.pages import title_of
from pha_core.workspace.search import Search

ROOT = Path(__file__).parents[2]
EXAMPLE = open_example("cytochromes").with_settings(model="8M")
IDS = EXAMPLE.sequences.ids
SOME = Members("Some", IDS[2:5])
# A value for each option whose definition does not suggest one.
SAMPLES = {
    "search_sequence": IDS[1],
    "search_together": False,
    "search_database": "proteome.phx",
    "search_rounds": 3,
    "search_evalue": 10.0,
    "search_hits_of": IDS[1],
    "search_hit": IDS[6],
    "search_ticked": IDS[1:3],
    "diagrams_protein": IDS[4],
    "diagrams_other": IDS[5],
    "diagrams_features": (0, 1),
    "diagrams_dimension": 1,
    "diagrams_group": SOME,
    "epsilon_card": SOME,
    "alignment_colours": "Confidence",
    "alignment_hidden_tracks": ("Burial",),
    "alignment_motif": "CxxCH",
    "alignment_fade": "Unlike the consensus",
    "alignment_down": IDS[3],
    "alignment_across": IDS[2],
    "alignment_window_start": (IDS[0], 30),
    "alignment_min_confidence": 0.9,
    "projections_methods": ("MDS", "t-SNE"),
    "projections_colour": "length",
    "projections_neighbours": 2,
    "tree_outgroup": IDS[:2],
    "logos_groups": (SOME, Members("Others", IDS[6:9])),
    "pssm_group": SOME,
    "logos_columns": "selected",
    "pssm_columns": "selected",
    "figure_columns": "selected",
    "figure_width": 85,
    "contacts_method": "mi",
    "contacts_below": "mi",
    "variants_chosen": "14",
    "variants_listed": "C14A, H18W",
    "variants_measure": "second",
}
# The views of a report in which each page's options must show.
VIEWS = {
    "search": ["hits", "hit-scores", "hit-pair"],
    "curation": ["domains", "classes"],
    "diagrams": ["diagram", "matching", "mean-diagram", "matrix"],
    "alignment": ["alignment", "alignment-trimmed", "pair-map", "hit-network"],
    "projections": ["pca", "t-sne"],
    "tree": ["tree", "dendrogram"],
    "logos": ["logos"],
    "pssm": ["pssm"],
    "figure": ["publication-figure"],
    "contacts": ["contacts"],
    "variants": ["variants", "variant", "variant-list", "variant-measurements"],
}
STORE = Store()


def sample(name):
    option = OPTIONS[name]
    if name in SAMPLES:
        return SAMPLES[name]
    if option.of_reference:
        return (5, 25)
    if option.kind is bool:
        return not option.default
    values = option.names or (option.limits[0], option.limits[0] + (option.step or 1))
    return next(each for each in values if each != option.default)


def work_on(workspace):
    return Work(workspace, workspace.analysis(STORE))


def where(wanted):
    return pytest.mark.parametrize("name", [name for name, each in OPTIONS.items() if wanted(each)])


@where(lambda option: True)
def test_a_project_keeps_it(name):
    chosen = EXAMPLE.choose(**{name: sample(name)})
    assert chosen.options.changed == {name: sample(name)}
    assert open_project(save_project(chosen)).options == chosen.options


@where(lambda option: True)
def test_a_link_carries_it_or_says_that_it_does_not(name):
    option, chosen = OPTIONS[name], EXAMPLE.choose(**{name: sample(name)})
    own = chosen.replace(example=None)
    for workspace, travels in (
        (chosen, option.in_link),
        (own, option.in_link and not option.names_input),
    ):
        link = link_to(workspace)
        assert follow_link(link.parameters).options == (chosen.options if travels else Options())
        assert (title_of(option) in link.left_out) != travels


@where(lambda option: not option.screen_only)
def test_the_report_shows_it(name):
    def drawn(workspace, wanted):
        views = (view for section in SECTIONS.values() for view in section(work_on(workspace)))
        items = [render(view) for view in views if view.name == wanted]
        assert not any(each.reason for each in items)
        return [(each.files, each.alignment) for each in items]

    start = EXAMPLE.replace(selected_ids=IDS[:4], column_anchors=((IDS[0], 7), (IDS[0], 9)))
    start = start.replace(newcomers=open_example("myoglobin").sequences)
    start = start.replace(reference=IDS[EXAMPLE.sequences.lengths.argmin()]).choose(
        figure_columns="all"
    )
    if OPTIONS[name].page == "search":
        query = EXAMPLE.sequences[:1]
        found = find_homologs(query, EXAMPLE.sequences, model="8M", max_evalue=10)
        start = start.replace(search=Search.of(found, query))
    if name == "variants_measure":
        table = b"position,mutant,first,second\n14,A,1,3\n18,W,2,2\n"
        start = start.replace(measurements=UploadedFile("scan.csv", table))
    chosen = start.choose(**{name: sample(name)})
    assert any(drawn(chosen, view) != drawn(start, view) for view in VIEWS[OPTIONS[name].page])


@where(lambda option: option.says)
def test_the_methods_state_it(name):
    run, views = EXAMPLE.analysis(STORE), [view for each in VIEWS.values() for view in each]
    chosen = EXAMPLE.choose(**{name: sample(name)}).options
    paragraph = methods_of(run, views, chosen).paragraph
    assert paragraph != methods_of(run, views).paragraph
    assert not re.search(r"\[[a-z]+\]", paragraph)


@where(lambda option: not option.screen_only)
def test_the_script_repeats_it_and_spells_out_no_id(name):
    chosen = EXAMPLE.choose(**{name: sample(name)})
    script = reproducing_script(chosen)
    call = re.search(r"workspace = workspace.choose\(.*?\n\)", script, re.DOTALL)
    assert not any(each in script for each in IDS)
    if not OPTIONS[name].names_input:
        names = {"workspace": EXAMPLE}
        exec(call[0], names)
        assert names["workspace"].options == chosen.options


def test_no_page_keeps_a_choice_outside_the_workspace():
    """Only the pasted text and the page that a link opens on are not choices about the work."""
    sources = [*ROOT.glob("pages/*.py"), *ROOT.glob("pha_core/ui/**/*.py")]
    keeping = {path.parent.name for path in sources if "persist_state" in path.read_text("utf-8")}
    assert keeping <= {"sequences", "share"}


def test_every_field_of_the_workspace_is_carried_by_a_link_or_named_when_left_out():
    small = {"example", "name", "settings", "options", "realign", "reference", "colour_by"}
    assert {each.name for each in fields(Workspace) if "noun" not in each.metadata} == small


@pytest.mark.parametrize(
    "values", [{"tree_method": "ml"}, {"tree_replicates": 7}, {"logos_per_line": 5}, {"tree": 1}]
)
def test_a_bad_value_is_refused_by_name(values):
    with pytest.raises(SettingsError, match=next(iter(values))):
        Workspace().choose(**values)


def test_an_outgroup_and_chosen_logos_keep_their_sequences_when_epsilon_moves():
    globins = open_example("globins").with_settings(model="8M")
    first, second = sorted(groups_of(work_on(globins).grouping()), key=lambda g: -len(g.ids))[:2]
    chosen = globins.choose(tree_outgroup=first.ids, logos_groups=(first, second))
    for epsilon in None, 0.1, 0.9:
        work = work_on(chosen.with_settings(epsilon=epsilon))
        logos, tree = Family.of(work).found.logos[1:], chosen_phylogeny(work).tree
        assert [logo.size for logo in logos] == [len(first.ids), len(second.ids)]
        assert (logos[0].name == first.name) == (epsilon is None)
        sides = [{tree.ids[leaf] for leaf in tree.leaves(node)} for node in tree.joins[-1]]
        assert set(first.ids) in sides


def test_positions_are_forgotten_with_the_reference_that_they_counted_in():
    chosen = EXAMPLE.choose(contacts_residues=(5, 60), tree_method="upgma")
    assert chosen.replace(reference=IDS[0]).options == chosen.options
    for moved in chosen.replace(reference=IDS[3]), chosen.replace(excluded=frozenset(IDS[:1])):
        assert moved.options.changed == {"tree_method": "upgma"}


def test_a_choice_that_a_kept_alignment_cannot_show_waits_for_one_that_can():
    kept = Workspace.of(parse_alignment(">a\nMKVLAG\n>b\nMK-LAG\n"), "two")
    work = work_on(kept.choose(alignment_min_confidence=0.9, alignment_max_gaps=0))
    assert np.array_equal(chosen_trimming(work, work.alignment()).kept, [1, 1, 0, 1, 1, 1])
    assert work.options.alignment.fade == "Low confidence"


def test_a_link_for_own_sequences_applies_once_they_are_loaded():
    linked = follow_link({"epsilon": "0.3", "colour_by": "none", "tree_method": "upgma"})
    loaded = linked.filled_with(make_sequences(["MKV", "MKL"]), "mine")
    assert (loaded.settings.epsilon, loaded.colouring) == (0.3, "none")
    assert loaded.options.tree.method == "upgma"
