import gzip
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from pha_core import Analysis, Settings, read_alignment, read_sequences
from pha_core.batch import align_folder
from pha_core.errors import ModelError, SettingsError
from pha_core.examples import FOLDER
from pha_core.formats import format_sequences

SMALL = Settings(model="8M")


@pytest.fixture
def families(tmp_path):
    folder, fifteen = tmp_path / "in", read_sequences(FOLDER / "fifteen.fa")
    folder.mkdir()
    for k, name in enumerate("abcde"):
        family = fifteen.select(range(3 * k, 3 * k + 3))
        (folder / f"{name}.fa").write_text(format_sequences(family))
    return folder


def statuses(folder, settings=SMALL, **options):
    outcomes = align_folder(folder, folder.parent / "out", settings, **options)
    return {outcome.path.name: outcome.status for outcome in outcomes}


def assert_aligned_as_one_by_one(folder):
    for name in "abcde":
        expected = Analysis(read_sequences(folder / f"{name}.fa"), SMALL).alignment.rows
        assert read_alignment(folder.parent / "out" / f"{name}.afa").rows == expected


def test_it_carries_on_past_bad_files_and_name_clashes(families):
    (families / "b2.fa").write_text("not sequences at all")
    (families / "f.fa.gz").write_bytes(gzip.compress(b">x\nMKVLA\n"))
    for name in ("g.fa", "g.fasta", "notes.txt"):
        (families / name).write_text(">x\nMKVLA\n")
    found = statuses(families)
    assert [name for name in found if found[name] == "failed"] == ["b2.fa", "g.fa", "g.fasta"]
    assert sorted(p.stem for p in families.parent.glob("out/[!.]*")) == list("abcdef")
    assert_aligned_as_one_by_one(families)


def test_only_what_is_really_finished_is_skipped(families):
    statuses(families)
    out = families.parent / "out"
    (out / "a.afa").unlink()
    (out / "b.afa").write_text((out / "b.afa").read_text()[:-30])
    (families / "c.fa").write_text((families / "c.fa").read_text() + "W\n")
    untouched = (out / "d.afa").stat().st_ino
    assert list(statuses(families).values()) == ["aligned"] * 3 + ["skipped"] * 2
    assert (out / "d.afa").stat().st_ino == untouched
    assert set(statuses(families, SMALL.replace(hits="cosine")).values()) == {"aligned"}


def test_a_fault_that_every_family_would_meet_stops_the_run(families):
    with pytest.raises(ModelError):
        statuses(families, Settings(model="no such model"))


def test_a_bad_scheduler_address_is_explained(families):
    with pytest.raises(SettingsError, match="dask scheduler"):
        statuses(families, scheduler="nonsense://127.0.0.1")


def test_a_cluster_finishes_the_work_of_a_worker_that_is_killed(families):
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    with ExitStack() as stack:
        cluster = stack.enter_context(LocalCluster(n_workers=0, processes=False, **local))
        address, workers = cluster.scheduler_address, {}
        for name in ("first", "second"):
            command = [sys.executable, "-m", "dask", "worker", address, "--name", name]
            command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
            workers[name] = stack.enter_context(subprocess.Popen(command))
            stack.callback(workers[name].kill)
        while len(cluster.scheduler.workers) < 2:
            assert all(worker.poll() is None for worker in workers.values())
            time.sleep(0.05)
        outcomes = align_folder(families, families.parent / "out", SMALL, scheduler=address)
        first = next(outcomes)
        busiest = max(cluster.scheduler.workers.values(), key=lambda each: len(each.processing))
        assert busiest.processing
        workers[busiest.name].kill()
        assert [each.status for each in (first, *outcomes)] == ["aligned"] * 5
        assert len(cluster.scheduler.workers) == 1
    assert_aligned_as_one_by_one(families)
