import errno
import io
import os
from pathlib import PureWindowsPath

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pha_core.errors import OutputError
from pha_core.formats import disk, tables


@pytest.mark.parametrize("cell", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =x", "-A1"])
def test_formulas_become_text(cell):
    assert tables.format_table([cell], [[cell]]) == f"'{cell}\n'{cell}\n"


def test_ordinary_ids_and_numbers_are_untouched():
    row = ["sp|P1|A_B/1-9", -1, np.int64(-1), "-1", -2.5e-07, np.float32(0.1), "-", None, np.nan]
    expected = "sp|P1|A_B/1-9\t-1\t-1\t-1\t-2.5e-07\t0.1\t-\t\t\n"
    assert tables.format_table(row, []) == expected


def test_frames_and_matrices_read_back():
    frame = pd.DataFrame({"id": ['"a', "b\tc"], "n": pd.array([1, None], "Int64")})
    assert tables.format_frame(frame) == 'id\tn\n"""a"\t1\nb c\t\n'
    values = np.array([[0, 1 / 3], [1 / 3, 0]])
    again = pd.read_csv(io.StringIO(tables.format_matrix(["a", "=b"], values)), sep="\t")
    assert list(again.columns) == ["id", "a", "'=b"] and list(again["id"]) == ["a", "'=b"]
    assert np.allclose(again.iloc[:, 1:], values, rtol=1e-9)


@given(st.one_of(st.text(), st.sampled_from(["../../x", "C:\\x", "-rf", "nul.txt", "..", "."])))
def test_a_safe_name_is_one_harmless_part(text):
    name = tables.safe_name(text)
    assert PureWindowsPath(name).parts == (name,)
    assert name[0] not in ".-" and name.split(".")[0].lower() != "nul"


def test_a_full_disk_changes_no_file_and_leaves_nothing_behind(tmp_path, monkeypatch):
    first, second = tmp_path / "first", tmp_path / "second"
    first.write_text("old")
    outcomes = iter([None, OSError(errno.ENOSPC, "No space left on device")])

    def sync(_):
        if error := next(outcomes):
            raise error

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(OutputError, match="second: No space left"):
        disk.write_together({first: "new", second: "new"})
    assert list(tmp_path.iterdir()) == [first] and first.read_text() == "old"


def test_links_and_permissions_survive_a_rewrite(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    disk.write_together({link: "new"})
    assert link.is_symlink() and target.read_text() == "new"
    assert target.stat().st_mode & 0o777 == 0o600
