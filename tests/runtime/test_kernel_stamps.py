import os
import subprocess
import sys
from pathlib import Path

KERNEL = "from pha_core.runtime.compute import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"
SCRIPT = "from outer import outer; print(outer(), len(outer.stats.cache_hits))"


def test_a_kernel_is_compiled_again_only_when_something_in_it_changes(tmp_path):
    def write_inner(value):
        source = KERNEL.format("from constants import STEP", "inner", f"{value} + STEP")
        (tmp_path / "inner.py").write_text(source)

    def result_and_hits():
        env = {"PYTHONPATH": str(Path(__file__).parents[2]), "NUMBA_CACHE_DIR": str(tmp_path / "c")}
        command = [sys.executable, "-B", "-c", SCRIPT]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | env).split()

    (tmp_path / "outer.py").write_text(KERNEL.format("from inner import inner", "outer", "inner()"))
    (tmp_path / "constants.py").write_text("STEP = 1")
    write_inner(10)
    assert [result_and_hits(), result_and_hits()] == [[b"11", b"0"], [b"11", b"1"]]
    write_inner(20)
    assert result_and_hits() == [b"21", b"0"]
    (tmp_path / "constants.py").write_text("STEP = 2")
    assert result_and_hits() == [b"22", b"0"]
