"""Set up .venv for `make`, or say beforehand why this machine cannot have one.

It runs before anything is installed, on whatever Python it is given, however old.
"""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

CPU_INDEX = "https://download.pytorch.org/whl/cpu"
_CONTAINER = "Run PHA in a Linux container: see docs/machines.md."


class Machine(NamedTuple):
    """`release` is that of macOS, or on Linux that of glibc."""

    system: str
    processor: str
    release: tuple[int, ...]
    python: tuple[int, ...]


def this_machine() -> Machine:
    release = platform.mac_ver()[0] or platform.libc_ver()[1]
    numbers = tuple(int(part) for part in release.split(".") if part.isdecimal())
    return Machine(platform.system(), platform.machine(), numbers, sys.version_info[:2])


def obstacle(machine: Machine) -> str | None:
    """Why the PyTorch that PHA needs has no build for this machine."""
    if machine.system == "Darwin" and machine.processor != "arm64":
        return (
            "PyTorch is no longer built for Intel Macs. On Apple Silicon, use a Python for arm64. "
            f"Otherwise: {_CONTAINER}"
        )
    if machine.system == "Darwin" and machine.release < (14,):
        return f"PyTorch needs macOS 14 or later. Update macOS. Otherwise: {_CONTAINER}"
    if machine.system == "Linux" and machine.release < (2, 28):
        return f"PyTorch needs a Linux with glibc 2.28 or later. {_CONTAINER}"
    if not (3, 11) <= machine.python <= (3, 14):
        return (
            f"PHA needs Python 3.11 to 3.14, and this is {'.'.join(map(str, machine.python))}. "
            "Name another, as in: make run PYTHON=python3.13"
        )
    return None


def wants_cpu_build(machine: Machine, pip_settings: str) -> bool:
    """On Linux, the usual build brings gigabytes of CUDA. A source that pip was given is kept."""
    own_source = "index-url" in pip_settings or "find-links" in pip_settings
    has_gpu = shutil.which("nvidia-smi") or Path("/dev/nvidiactl").exists()
    return machine.system == "Linux" and not (own_source or has_gpu or os.environ.get("PHA_CUDA"))


def install(machine: Machine) -> None:
    if reason := obstacle(machine):
        sys.exit(reason)
    if (machine.system, machine.processor) == ("Linux", "aarch64"):
        print("GUDHI has no build for Linux on ARM, so diagrams of loops and voids are left out.")
    subprocess.run([sys.executable, "-m", "venv", ".venv"], check=True)
    pip = [".venv/bin/python", "-m", "pip"]
    if wants_cpu_build(machine, subprocess.check_output([*pip, "config", "list"], text=True)):
        lines = Path("requirements.txt").read_text().splitlines()
        torch = next(line for line in lines if line.startswith("torch"))
        if subprocess.run(
            [*pip, "install", "--no-deps", "--index-url", CPU_INDEX, torch]
        ).returncode:
            sys.exit(
                f"PyTorch's build for processors could not be fetched from {CPU_INDEX}. To take "
                "the usual build, with several gigabytes of CUDA, run again with PHA_CUDA=1."
            )
    subprocess.run([*pip, "install", "-r", "requirements.txt"], check=True)
    subprocess.run([*pip, "install", "--no-deps", "--editable", "."], check=True)


if __name__ == "__main__":
    try:
        install(this_machine())
    except subprocess.CalledProcessError as error:  # it has said why
        sys.exit(error.returncode)
