from pathlib import Path

import pytest

from pha_core.errors import OutputError
from pha_core.report import folder
from pha_core.report.building import TOP_LEVEL


@pytest.mark.parametrize("failing", range(2 * len(TOP_LEVEL)))
def test_a_locked_file_leaves_the_old_report_whole(tmp_path, monkeypatch, failing):
    for name in TOP_LEVEL:
        (tmp_path / name).write_text("old")
    moves, rename = [], Path.rename

    def locked(source, target):
        moves.append(source)
        if len(moves) == failing + 1:
            raise PermissionError(13, "The file is in use")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", locked)
    with pytest.raises(OutputError, match="in use"):
        folder._write_folder(tmp_path, dict.fromkeys(TOP_LEVEL, b"new"))
    left = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert left == dict.fromkeys(TOP_LEVEL, "old")
