"""Large families: time, memory and accuracy of `pha batch` beside MUSCLE5, in one run.

    python -m benchmarks.scale LARGE [--sizes 100 --sizes 1000] [--growth] [--no-peers]

LARGE holds NAME_SIZE.fa with NAME_SIZE.ref.afa. Nothing is cached beforehand. With
`--held-out WORK` (see `fit_head`), each family is also scored with the head that saw least of it;
the training families must then be in a folder `alignments` beside LARGE.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from benchmarks.alignment import calibration_table, judged_pairs
from benchmarks.held_out import HeldOut
from benchmarks.peers import installed, run_peer
from benchmarks.references import Family, read_family
from pha_core import read_alignment, read_sequences
from pha_core.formats import format_sequences


def run_batch(inputs: list[Path], scratch: Path) -> tuple[float, float]:
    """Seconds and peak gigabytes of one command; the alignments land in `scratch / "out"`."""
    shutil.rmtree(scratch, ignore_errors=True)
    (scratch / "in").mkdir(parents=True)
    for path in inputs:
        shutil.copy(path, scratch / "in")
    command = [sys.executable, "-m", "pha_core", "batch", f"{scratch}/in", "-o", f"{scratch}/out"]
    environment = os.environ | {"PHA_CACHE_DIR": str(scratch / "cache")}
    started = time.perf_counter()
    process = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed.")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9


def reference_of(path: Path) -> Family:
    return read_family(path.with_suffix(".ref.afa"))


def beside_peers(
    inputs: list[Path], peers: list[str], folds: HeldOut | None, scratch: Path
) -> None:
    seconds, gigabytes = run_batch(inputs, scratch)
    rows, pairs, totals = [], [], dict.fromkeys(peers, 0.0)
    for path in inputs:
        results = {"pha": read_alignment(scratch / "out" / f"{path.stem}.afa")}
        if folds:
            results["held out"] = folds.analysis(read_sequences(path), reference_of(path)).alignment
            pairs.append((path.stem, judged_pairs(reference_of(path).score(results["held out"]))))
        for name in peers:
            results[name], took = run_peer(name, read_sequences(path))
            totals[name] += took
        for tool, result in results.items():
            score = reference_of(path).score(result)
            rows.append((path.stem, tool, score.sp, score.tc, result.width))
    table = pd.DataFrame(rows, columns=["family", "tool", "SP", "TC", "width"])
    table = table.pivot(index="family", columns="tool").astype(float)
    table.loc["mean"] = table.mean()
    print(f"{table.round(3).to_string()}\npha: {seconds:.1f} s, {gigabytes:.2f} GB")
    if pairs:
        print(calibration_table(pairs))
    for name, total in totals.items():
        print(f"{name}: {total:.1f} s, {total / seconds:.1f} times ours\n", flush=True)


def show_growth(path: Path, scratch: Path) -> None:
    sequences, family = read_sequences(path), reference_of(path)
    others = [row for row, name in enumerate(sequences.ids) if name not in family.reference.ids]
    others = np.random.default_rng(0).permutation(others).tolist()
    for count in 1_000, 3_000, 10_000:
        subset = scratch.with_name(f"subset_{count}.fa")
        dropped = set(others[count:])
        kept = (row for row in range(len(sequences)) if row not in dropped)
        subset.write_text(format_sequences(sequences.select(kept)))
        seconds, gigabytes = run_batch([subset], scratch)
        score = family.score(read_alignment(scratch / "out" / f"{subset.stem}.afa"))
        print(f"{path.stem} at {count}: {seconds:.1f} s, {gigabytes:.2f} GB, SP {score.sp:.3f}")


def main(
    large: Path,
    sizes: list[int] | None = None,
    growth: bool = False,
    peers: bool = True,
    held_out: Path | None = None,
) -> None:
    folds = HeldOut(large.with_name("alignments"), held_out, "35M") if held_out else None
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "run")
        if growth:
            return show_growth(next(large.glob("*_10000.fa")), scratch)
        for size in sizes or (100, 1_000):
            names = installed(["muscle" if size <= 100 else "super5"] if peers else [])
            beside_peers(sorted(large.glob(f"*_{size}.fa")), names, folds, scratch)
    return None


if __name__ == "__main__":
    typer.run(main)
