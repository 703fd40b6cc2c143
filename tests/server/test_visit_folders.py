import subprocess
import sys
from pathlib import Path

from pha_core.server.visit_folders import clear_abandoned

SERVER = """
from pha_core.server.visit_folders import new_folder
folder = new_folder()
print(folder.name, flush=True)
input()
"""


def test_a_killed_servers_uploads_are_cleared_and_a_running_ones_stay(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SERVER], **pipes) as server:
        (upload := Path(server.stdout.readline().strip(), "upload")).write_text(">a\nMKV\n")
        clear_abandoned()
        server.kill()
    assert upload.exists()
    clear_abandoned()
    assert not [*tmp_path.iterdir()]
