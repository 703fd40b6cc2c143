import stat

import pytest

from pha_core import make_sequences
from pha_core.examples import open_example
from pha_core.server import saved_work
from pha_core.server.saved_work import SavedWork
from pha_core.tasks import Store
from pha_core.workspace import Workspace

MINE = Workspace.of(make_sequences(["MKVLA", "MKLA"]), "mine").choose(tree_method="upgma")


@pytest.fixture
def saved(tmp_path):
    return SavedWork(Store(), tmp_path)


def keep(saved, key, workspace, place=""):
    saved.keep(key, workspace, place)
    saved.flush()


def test_work_is_private_and_another_server_finds_it(saved, tmp_path):
    keep(saved, "a", MINE, "tab")
    later = SavedWork(Store(), tmp_path)
    assert [(p.key, p.name, p.count, p.place) for p in later.pieces()] == [("a", "mine", 2, "tab")]
    assert later.open("a").options == MINE.options
    for path in saved.folder, *saved.folder.iterdir():
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077
    saved.leave("a")
    assert later.pieces()[0].place == ""
    saved.forget()
    assert not list(saved.folder.iterdir())


def test_an_example_is_kept_only_while_it_is_changed(saved):
    keep(saved, "a", open_example("globins").choose(tree_shape="radial"))
    assert len(saved.pieces()) == 1
    keep(saved, "a", open_example("globins").choose(tree_shape="rectangular"))
    assert not saved.pieces()


def test_the_oldest_give_way(saved, monkeypatch):
    keep(saved, "a", MINE)
    monkeypatch.setattr(saved_work, "MOST_BYTES", 2.5 * (saved.folder / "a.pha").stat().st_size)
    for key in "bcd":
        keep(saved, key, MINE)
    assert [each.key for each in saved.pieces()] == ["d", "c"]
    assert len(list(saved.folder.iterdir())) == 4


def test_examples_give_way_before_own_work(saved, monkeypatch):
    monkeypatch.setattr(saved_work, "MOST_PIECES", 2)
    keep(saved, "own", MINE)
    for key in "abc":
        keep(saved, key, open_example("myoglobin").choose(tree_shape="radial"))
    assert [each.key for each in saved.pieces()] == ["c", "own"]


def test_a_disk_that_refuses_is_reported(saved):
    saved.folder.write_text("in the way")
    keep(saved, "a", MINE)
    assert "work" in saved.failure
