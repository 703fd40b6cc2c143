"""The cores and memory that this process may use: in a container or a SLURM job, not all."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from pha_core.errors import SettingsError

THREADS_VARIABLE = "PHA_THREADS"
_SLURM_VARIABLE = "SLURM_CPUS_PER_TASK"
_LIBRARY_THREADS = [f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")]
_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By the controller that a group is listed under, which is none in version 2 of control groups:
# its limit, its use, and the name of the cached files in that use, which give way when needed.
_MEMORY_FILES = {
    "": ("memory.max", "memory.current", "{}_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_{}_file"),
}


def thread_count() -> int:
    """`PHA_THREADS`, or else one for each physical core that this process is given."""
    if chosen := os.environ.get(THREADS_VARIABLE):
        if not chosen.isdecimal() or int(chosen) < 1:
            raise SettingsError(f"{THREADS_VARIABLE} must be 1 or more, not {chosen!r}.")
        return int(chosen)
    # SLURM does not always hold a job to the cores that it asked for.
    asked = os.environ.get(_SLURM_VARIABLE, "")
    return min(_cores(), max(int(asked), 1)) if asked.isdecimal() else _cores()


def use_threads(count: int | None) -> None:
    """For a whole command, its workers and its libraries. They read this once, as they load."""
    if count is not None:
        os.environ[THREADS_VARIABLE] = str(count)
    if os.environ.get(THREADS_VARIABLE):
        os.environ.update({name: str(thread_count()) for name in _LIBRARY_THREADS})
    elif (asked := os.environ.get(_SLURM_VARIABLE, "")).isdecimal():
        os.environ.update({name: os.environ.get(name, asked) for name in _LIBRARY_THREADS})


@cache
def _cores() -> int:
    from joblib import cpu_count  # it heeds affinity and a container's quota, but loads NumPy

    return int(cpu_count(only_physical_cores=True))


def free_memory() -> int:
    """The bytes that can still be taken without swapping or being killed."""
    rooms = (max(limit - used, 0) for limit, used in _memory_limits())
    return min([int(psutil.virtual_memory().available), *rooms])


def total_memory() -> int:
    return min([int(psutil.virtual_memory().total), *(limit for limit, _ in _memory_limits())])


def _memory_limits() -> Iterator[tuple[int, int]]:
    """The limit and use of this process's control group, and of each group above it."""
    lines = _OWN_GROUPS.read_text().splitlines() if os.access(_OWN_GROUPS, os.R_OK) else []
    for _, controller, own in (line.split(":", 2) for line in lines):
        if controller not in _MEMORY_FILES:
            continue
        limit, use, cached = _MEMORY_FILES[controller]
        group = Path(own.lstrip("/"))
        # A container sees only the top of this path, and "max" stands for no limit.
        for folder in (_GROUPS / controller / each for each in (group, *group.parents)):
            with suppress(OSError, ValueError):
                most, used = (int((folder / name).read_text()) for name in (limit, use))
                parts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                files = sum(int(parts.get(cached.format(k), 0)) for k in ("active", "inactive"))
                yield most, used - files
