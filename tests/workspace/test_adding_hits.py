import runpy
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from pha_core import find_homologs, format_sequences, make_sequences, open_example, parse_alignment
from pha_core.embedding import loading
from pha_core.errors import InputError, UnavailableError
from pha_core.methods import methods_of
from pha_core.project import open_project, save_project
from pha_core.report import script
from pha_core.report.rendering import render
from pha_core.report.sections.search import views
from pha_core.settings import Settings
from pha_core.types.numbering import Numbering
from pha_core.views.work import Work
from pha_core.workspace import Workspace
from pha_core.workspace.adding_hits import add_hits, family_of_queries
from pha_core.workspace.search import Search

GLOBINS, KINASE = open_example("globins").sequences, open_example("kinases").sequences.residues[0]
QUERY, SMALL = GLOBINS[:1], Settings(model="8M")
DATABASE = make_sequences(
    {
        "itself": GLOBINS.residues[0],
        "close <b>one</b>": GLOBINS.residues[1],
        "fused": KINASE + GLOBINS.residues[2],
        "twice": GLOBINS.residues[3] + KINASE[:90] + GLOBINS.residues[4],
        "stranger": KINASE,
    }
)


@pytest.fixture(scope="module")
def search():
    return Search.of(find_homologs(QUERY, DATABASE, model="8M", max_evalue=10), QUERY)


def grown(source, search, **how):
    workspace = source if isinstance(source, Workspace) else Workspace.of(source, "mine", SMALL)
    found = search.result[0].below(1e-6)
    return add_hits(workspace.replace(search=search), found, list(found), **how)


def pairing(alignment, ids):
    index = alignment[list(ids)].index
    return index[:, (index >= 0).any(axis=0)].tolist()


def test_whole_hits_join_once_and_the_query_stays_the_reference(search):
    family = grown(QUERY, search)
    assert set(family.sequences.ids) == {QUERY.ids[0], "close", "fused", "twice"}
    assert all(each == DATABASE[each.id] for each in family.sequences[1:])
    assert family.reference_id == QUERY.ids[0]
    for cut in False, True:
        with pytest.raises(UnavailableError):
            grown(family, search, cut=cut)


def test_cut_hits_are_named_by_their_true_ranges(search):
    family = grown(QUERY, search, cut=True)
    names = []
    for each in family.sequences[1:]:
        name, _, span = each.id.partition("/")
        first, last = map(int, span.split("-"))
        assert each.residues == DATABASE[name].residues[first - 1 : last] and len(each) < 200
        names.append(name)
    assert sorted(names) == ["close", "fused", "twice", "twice"]
    assert "cut to 4 matching regions" in family.sequences.notices[-1]


def test_a_hit_under_a_taken_id_gets_another(search):
    family = grown(make_sequences({"close": KINASE}), search)
    assert family.sequences["close"].residues == KINASE
    assert family.sequences["close_2"].residues == GLOBINS.residues[1]
    assert "close_2" in family.sequences.notices[-1]


def test_a_kept_alignment_keeps_its_pairing_its_edits_and_its_exclusions(search):
    rows = {
        "q": GLOBINS.residues[0] + "--",
        "a": GLOBINS.residues[5] + "--",
        "b": "M".ljust(155, "-"),
    }
    kept = Workspace.of(
        parse_alignment("".join(f">{k}\n{v}\n" for k, v in rows.items())), "x", SMALL
    )
    kept = kept.with_edits(kept.editor().slide("b", None, by=4).edits)
    before = kept.analysis().alignment
    family = grown(kept.replace(excluded=frozenset("b")), search, cut=True)
    assert family.keeps_alignment and family.excluded == {"b"}
    assert pairing(family.source, rows) == pairing(before, rows)
    letters = family.source.letters
    assert (letters[3:] == letters[0])[:, family.source.filled[0]].mean() > 0.7
    paragraph = methods_of(family.analysis(), (), None, family.steps, family.origin).paragraph
    assert "by hand" in paragraph and "was not changed" not in paragraph


def test_hand_edits_of_a_computed_alignment_stay_and_can_still_be_undone(search):
    plain = Workspace.of(GLOBINS[[0, 10, 30]], "mine", SMALL)
    editor = plain.editor().insert_gap_columns(20, 3).slide(2, range(23, 40), by=-3)
    family = open_project(save_project(grown(plain.with_edits(editor.edits), search, cut=True)))
    ids, after = plain.sequences.ids, family.editor()
    assert pairing(after.alignment, ids) == pairing(editor.alignment, ids)
    assert after.alignment.filled.sum(axis=1).min() > 100
    undone = family.with_edits(after.discard().redo().edits).analysis().alignment
    assert pairing(undone, ids) == pairing(plain.analysis().alignment, ids)


def test_a_new_family_takes_nothing_of_the_old_but_the_search(search):
    old = open_example("cytochromes").replace(search=search)
    new = family_of_queries(old, search.result[0])
    assert (new.sequences, new.structure, new.search.result) == (QUERY, None, search.result)


def test_a_project_shows_its_search_without_the_database_or_the_model(search, monkeypatch):
    opened = open_project(save_project(grown(QUERY, search)))
    assert opened.search.result == search.result
    monkeypatch.setattr(loading, "_local_folder", lambda _: None)
    monkeypatch.delattr(loading, "_download")
    items = [render(view) for view in views(Work(opened, opened.analysis()))]
    assert [each.reason for each in items] == [""] * 3
    assert "BLOSUM62" in items[2].notes[0]
    assert not any(b"<b>one" in data for name, data in items[1].files.items() if ".html" in name)
    assert [each.split()[:2] for each in opened.steps] == [["We", "searched"], ["The", "family"]]


def test_a_saved_hit_that_does_not_fit_its_sequence_is_refused(search):
    found = search.result[0]
    wrong = replace(found, hits=(replace(found[0], target=DATABASE["stranger"]),))
    damaged = replace(search, result=replace(search.result, queries=(wrong,)))
    with pytest.raises(InputError, match="damaged"):
        open_project(save_project(Workspace(source=QUERY, search=damaged)))


def test_the_script_searches_again_when_it_is_given_the_database(search, tmp_path, monkeypatch):
    family = grown(QUERY, search).choose(search_evalue=1e-4)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("pha_core.report.write_report", lambda *_: None)
    monkeypatch.setattr(sys, "argv", ["reproduce.py", "database.fa"])
    Path("data").mkdir()
    Path("data/sequences.fa").write_text(format_sequences(family.sequences))
    Path("database.fa").write_text(format_sequences(DATABASE))
    Path("project.pha").write_bytes(save_project(family))
    Path("reproduce.py").write_text(script.reproducing_script(family))
    runpy.run_path("reproduce.py")
    assert Path("reproduced-hits.m8").read_text() == search.result.below(1e-4).to_table(
        header=False
    )


def test_each_bar_and_block_of_text_is_where_its_match_is(search):
    from pha_core.figures.search import bars_figure, chance_figure, pair_text

    found = search.result[0].below(1e-6)
    bars = [
        (name, base + 0.5, base + size - 0.5)
        for trace in bars_figure(found).data
        for name, base, size in zip(trace.customdata, trace.base, trace.x, strict=True)
    ]
    assert sorted(bars) == sorted((row[1], row[6], row[7]) for row in found.rows())
    both = map(Numbering.of, (found.query, found["fused"].target))
    for line in pair_text(found["fused"].matches[0], *both).splitlines()[2::4]:
        _, first, letters, last = line.split()
        assert DATABASE["fused"].residues[int(first) - 1 : int(last)] == letters.replace("-", "")
    assert np.sum(chance_figure(search.result[0], 1e-6, 5).data[1].y) == len(found)
