import io
import json
import runpy
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from pha_core import (
    InputError,
    Settings,
    Store,
    Workspace,
    compare,
    make_sequences,
    methods_of,
    open_example,
    open_project,
    read_alignment,
    save_project,
    write_report,
)
from pha_core.project.archive import zip_of
from pha_core.report.sections import SECTIONS
from pha_core.server.links import link_to
from pha_core.views.work import Work

STORE = Store()
FAMILY = open_example("globins").sequences[::6]


def edited(workspace):
    editor = workspace.editor(STORE).insert_gap_columns(40, 2).slide(1, range(30, 40), 2)
    return workspace.with_edits(editor.edits)


def rows(workspace, store=STORE):
    return workspace.analysis(store).alignment.rows


@pytest.fixture(params=["own", "kept"])
def plain(request):
    own = Workspace.of(FAMILY, "globins", Settings(model="8M"))
    if request.param == "own":
        return own
    made = replace(own.analysis(STORE).alignment, confidence=None, guideposts=None)
    return Workspace.of(made, "globins", own.settings)


def test_edits_outlive_epsilon_the_model_and_a_project(plain):
    workspace = edited(plain)
    wanted = rows(workspace)
    assert wanted[0] == f"{rows(plain)[0][:40]}--{rows(plain)[0][40:]}" and wanted != rows(plain)
    assert rows(workspace.with_settings(epsilon=0.01)) == wanted
    modelless = workspace.with_settings(model="/no/such/model")
    assert rows(modelless, Store()) == wanted
    assert Work(workspace, workspace.analysis().replace(epsilon=5)).alignment().rows == wanted

    store, undone = Store(), workspace.with_edits(workspace.editor().undo().edits)
    opened = open_project(save_project(undone, STORE), store)
    assert opened.editor(store).redo().alignment.rows == wanted
    assert opened.editor(store).undo().alignment.rows == rows(plain)
    assert "hand edits" in link_to(workspace).left_out


def test_discarded_edits_can_be_redone(plain):
    workspace = edited(plain)
    discarded = workspace.with_edits(workspace.editor().discard().edits)
    assert discarded.edited is None and rows(discarded) == rows(plain)
    assert "by hand" not in methods_of(discarded.analysis(STORE)).paragraph
    assert discarded.editor(STORE).redo(2).alignment.rows == rows(workspace)


def test_excluding_and_including_loses_nothing(plain):
    workspace = edited(plain)
    fewer = workspace.replace(excluded=frozenset(FAMILY.ids[1:3]))
    whole = workspace.analysis(STORE).alignment
    assert compare(fewer.analysis(STORE).alignment, whole[[0, *range(3, len(whole))]]).sp == 1
    assert rows(fewer.replace(excluded=frozenset())) == whole.rows


def test_a_sequence_that_was_excluded_at_first_joins_the_edited_alignment(plain):
    fewer = edited(plain.replace(excluded=frozenset(FAMILY.ids[-2:])))
    everyone = fewer.replace(excluded=frozenset())
    grown = everyone.analysis(STORE).alignment
    assert compare(grown[:-2], fewer.analysis(STORE).alignment).tc == 1
    assert compare(grown[[0, -2, -1]], plain.analysis(STORE).alignment[[0, -2, -1]]).sp > 0.9
    assert grown.filled.sum() == FAMILY.lengths.sum()
    further = everyone.with_edits(everyone.editor(STORE).insert_gap_columns(0).edits)
    assert rows(further, Store()) == tuple(f"-{row}" for row in grown.rows)
    alone = fewer.replace(excluded=frozenset(FAMILY.ids[:-1]))
    assert rows(alone)[0].replace("-", "") == FAMILY.residues[-1]


def test_an_unrelated_group_that_is_included_later_is_not_overlaid():
    cytochromes = open_example("cytochromes").sequences[:3]
    mixed = make_sequences({each.id: each.residues for each in [*cytochromes, *FAMILY[:4]]})
    workspace = Workspace.of(mixed, "mixed", Settings(model="8M"))
    globins = edited(workspace.replace(excluded=frozenset(cytochromes.ids)))
    grown = globins.replace(excluded=frozenset()).analysis(STORE).alignment
    width = len(rows(globins)[0])
    assert grown[3:, :width].rows == rows(globins) and not grown.filled[:3, :width].any()
    assert compare(grown[:3], workspace.analysis(STORE).alignment[:3]).sp > 0.9


@pytest.mark.parametrize("plain", ["kept"], indirect=True)
def test_the_kept_and_the_realigned_have_their_own_edits(plain):
    kept = edited(plain)
    assert (kept.analysis().distances.values != plain.analysis().distances.values).any()
    own = kept.replace(realign=True)
    assert own.edited is None
    own = own.with_edits(own.editor(STORE).insert_gap_columns(0).edits)
    assert rows(own.replace(realign=False)) == rows(kept)
    assert rows(own.replace(realign=False).replace(realign=True)) == rows(own)


@pytest.mark.parametrize("plain", ["own"], indirect=True)
def test_methods_name_what_made_the_alignment_that_was_edited(plain):
    said = methods_of(edited(plain).with_settings(model="35M").analysis(STORE)).paragraph
    assert "edited by hand (2 edits)" in said and "had been made with model 8M" in said
    assert "first within clusters" in said


@pytest.mark.parametrize("plain", ["own"], indirect=True)
def test_the_report_and_its_script_hold_the_edits(plain, tmp_path, monkeypatch):
    monkeypatch.setattr("pha_core.report.building.start_umap", lambda: None)
    monkeypatch.setattr("pha_core.report.building.SECTIONS", {"Alignment": SECTIONS["Alignment"]})
    workspace = edited(plain)
    write_report(workspace, tmp_path / "report", STORE)
    monkeypatch.chdir(tmp_path / "report")
    runpy.run_path("reproduce.py")
    for path in "reproduced.afa", *tmp_path.glob("report/**/alignment.afa"):
        assert read_alignment(path).rows == rows(workspace)
    assert "edited by hand" in (tmp_path / "report/methods.txt").read_text()
    assert "insert 2 gap columns" in next(tmp_path.glob("report/tables/edits.*")).read_text()


@pytest.mark.parametrize("plain", ["kept"], indirect=True)
@pytest.mark.parametrize("damage", ["done", "swap", "order"])
def test_damaged_edits_are_refused(plain, damage):
    with zipfile.ZipFile(io.BytesIO(save_project(edited(plain)))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(files["project.json"])
    edits = manifest["kept_edits"]
    if damage == "done":
        edits["done"] = 3
    elif damage == "swap":
        edits["columns"] = edits["open"]
    else:
        np.save(buffer := io.BytesIO(), np.array([[20, 21], [-5, 5]], np.int32))
        files[edits["steps"][0]["shifts"]] = buffer.getvalue()
    with pytest.raises(InputError, match="damaged"):
        open_project(zip_of(files | {"project.json": json.dumps(manifest).encode()}))
