"""The worker, with a stand-in for UMAP: unpatched, the real one takes a minute to import."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

STAND_IN = """
import numba
patched = numba.njit.__name__ != "njit"
assert not (patched and {on_import}), "A new numba has no use for the patch."

class UMAP:
    def __init__(self, init, **_):
        self.init = init

    def fit_transform(self, distances):
        assert not (patched and {on_call})
        return self.init * 0 + patched
"""
SCRIPT = """
import numpy as np
from pha_core.runtime.umap_process import umap_layout
print(umap_layout(1 - np.eye(5), np.ones((5, 2)), 3, 0).max(), flush=True)
input()
"""


@pytest.mark.parametrize(
    ("on_import", "on_call", "ending"),
    [(False, False, signal.SIGTERM), (True, False, signal.SIGKILL), (False, True, signal.SIGTERM)],
)
def test_a_failing_patch_is_dropped_and_no_worker_outlives_us(on_import, on_call, ending, tmp_path):
    (tmp_path / "umap.py").write_text(STAND_IN.format(on_import=on_import, on_call=on_call))
    env = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{Path(__file__).parents[2]}"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SCRIPT], env=env, **pipes) as process:
        assert float(process.stdout.readline()) == (not on_import and not on_call)
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(ending)
        process.wait()
        # They all hold our output, so it ends only when they have.
        assert workers and process.stdout.read() == ""
