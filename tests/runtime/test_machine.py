"""Limits of containers and SLURM, from files and variables laid out as they leave them."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from pha_core import LimitError, SettingsError, Store
from pha_core.limits import check_memory
from pha_core.runtime import machine

MB = 10**6
VERSION_2 = {
    "memory.max": 300 * MB,
    "memory.current": 250 * MB,
    "memory.stat": f"anon {200 * MB}\nactive_file {20 * MB}\ninactive_file {30 * MB}",
}
VERSION_1 = {
    "memory.limit_in_bytes": 300 * MB,
    "memory.usage_in_bytes": 250 * MB,
    "memory.stat": f"inactive_file 0\ntotal_inactive_file {50 * MB}",
}


@pytest.fixture
def lay_out(tmp_path, monkeypatch):
    def write(own, folders):
        (tmp_path / "own").write_text(own)
        for folder, files in folders.items():
            (tmp_path / folder).mkdir(parents=True, exist_ok=True)
            for name, value in files.items():
                (tmp_path / folder / name).write_text(f"{value}\n")

    monkeypatch.setattr(machine, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(machine, "_GROUPS", tmp_path)
    return write


@pytest.mark.parametrize(
    ("own", "folders"),
    [
        ("0::/", {".": VERSION_2}),
        (
            "0::/job_7/step_0",
            {"job_7": VERSION_2, "job_7/step_0": VERSION_2 | {"memory.max": "max"}},
        ),
        ("5:cpu:/\n4:memory:/slurm/job_7\n0::/", {"memory/slurm/job_7": VERSION_1}),
        ("4:memory:/docker/abc", {"memory": VERSION_1}),
    ],
    ids=["container", "slurm", "slurm, version 1", "container, version 1"],
)
def test_a_groups_memory_limit_is_heeded(own, folders, lay_out):
    lay_out(own, folders)
    assert Store().capacity == 150 * MB
    check_memory(90 * MB, "This")
    with pytest.raises(LimitError, match="100 MB is free"):
        check_memory(110 * MB, "This")


def test_without_a_limit_the_memory_is_the_machines(lay_out):
    assert machine.total_memory() == psutil.virtual_memory().total
    lay_out("0::/", {".": VERSION_2 | {"memory.max": "max"}})
    assert machine.total_memory() == psutil.virtual_memory().total


def test_threads_follow_slurm_unless_they_are_chosen(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert machine.thread_count() == 1
    monkeypatch.setenv("PHA_THREADS", "7")
    assert machine.thread_count() == 7
    monkeypatch.setenv("PHA_THREADS", "all")
    with pytest.raises(SettingsError, match="PHA_THREADS"):
        machine.thread_count()


def test_the_option_holds_our_threads_and_the_libraries(tmp_path):
    script = """
import contextlib, threadpoolctl
from pha_core.cli.main import main
with contextlib.suppress(SystemExit):
    main(["cluster", "-", "--distance", "length", "--threads", "1"])
from pha_core.runtime.machine import thread_count
print({thread_count(), *(pool["num_threads"] for pool in threadpoolctl.threadpool_info())})
"""
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    command, fasta = [sys.executable, "-c", script], ">a\nMKVLA\n>b\nMKLA\n"
    lines = subprocess.check_output(command, input=fasta, env=env, text=True).splitlines()
    assert (lines[0], lines[-1]) == ("id\tcluster", "{1}")
