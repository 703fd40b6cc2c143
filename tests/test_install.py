"""What `make` does on machines other than this one. Nothing is installed."""

import subprocess
import sys
from importlib.metadata import PackageNotFoundError
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from packaging.requirements import Requirement

from pha_core import Analysis, UnavailableError, make_sequences, methods_of
from pha_core.project import provenance
from pha_core.topology.diagrams import persistence_diagram
from tools import install
from tools.install import Machine

ROOT = Path(__file__).parents[1]
LINUX = Machine("Linux", "x86_64", (2, 36), (3, 12))


@pytest.fixture
def commands(monkeypatch):
    given = []

    def run(command, **_):
        given.append(" ".join(command))
        return SimpleNamespace(returncode=0)

    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: "")
    monkeypatch.setattr(install.shutil, "which", lambda _: None)
    monkeypatch.setattr(Path, "exists", lambda *_, **__: False)
    monkeypatch.delenv("PHA_CUDA", raising=False)
    return given


def test_this_machine_is_supported():
    assert install.obstacle(install.this_machine()) is None


@pytest.mark.parametrize(
    ("machine", "words"),
    [
        (Machine("Darwin", "x86_64", (15, 1), (3, 12)), "Intel Macs"),
        (Machine("Darwin", "arm64", (13, 6), (3, 12)), "macOS 14"),
        (LINUX._replace(python=(3, 15)), "this is 3.15"),
        (LINUX._replace(python=(3, 9)), "this is 3.9"),
        (LINUX._replace(release=(2, 17)), "glibc"),
    ],
)
def test_a_machine_without_pytorch_is_told_before_any_download(machine, words, commands):
    with pytest.raises(SystemExit, match=words):
        install.install(machine)
    assert commands == []


def test_cuda_is_fetched_only_where_it_can_be_used(commands, monkeypatch):
    install.install(LINUX)
    assert f"{install.CPU_INDEX} torch==" in commands[1] and "requirements.txt" in commands[2]
    assert not install.wants_cpu_build(LINUX, "global.index-url='file:///mirror'")
    assert not install.wants_cpu_build(Machine("Darwin", "arm64", (14,), (3, 12)), "")
    monkeypatch.setattr(install.shutil, "which", lambda name: name)
    assert not install.wants_cpu_build(LINUX, "")


def test_linux_on_arm_does_without_gudhi(monkeypatch):
    (gudhi,) = (
        Requirement(line)
        for line in (ROOT / "requirements.txt").read_text().splitlines()
        if line.startswith("gudhi")
    )
    machines = ("linux", "aarch64"), ("linux", "x86_64"), ("darwin", "arm64")
    wanted = [
        gudhi.marker.evaluate({"sys_platform": s, "platform_machine": m}) for s, m in machines
    ]
    assert wanted == [False, True, True]

    def version(name):
        if name == "gudhi":
            raise PackageNotFoundError(name)
        return "1"

    monkeypatch.setitem(sys.modules, "gudhi", None)
    monkeypatch.setattr(provenance, "version", version)
    run = Analysis(make_sequences(["MKVLAAGIW", "MKVLAGIW"]), model="8M", distance="wasserstein")
    assert run.alignment.width == 9 and "2 protein sequences" in str(methods_of(run))
    with pytest.raises(UnavailableError, match="GUDHI"):
        persistence_diagram(np.eye(9), 1)
