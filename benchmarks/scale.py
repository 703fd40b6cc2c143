"""Large families: time, memory and accuracy of `pha batch` beside MUSCLE5, in one run.

    python -m benchmarks.scale LARGE [--sizes 100] [--family NAME ...] [--keep FOLDER] [--no-peers]
    python -m benchmarks.scale LARGE --growth [--sizes 20000]

LARGE holds NAME_SIZE.fa with NAME_SIZE.ref.afa; `padding` makes such folders too. Nothing of PHA's
is cached beforehand. MUSCLE5 is slow, so `--keep` saves its results and uses them again. With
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
from typing import NamedTuple

import numpy as np
import pandas as pd
import typer

from benchmarks.alignment import calibration_table, judged_pairs
from benchmarks.held_out import HeldOut
from benchmarks.padding import padded
from benchmarks.peers import installed, recall_or_run_peer
from benchmarks.references import Family, read_family
from pha_core import read_alignment, read_sequences
from pha_core.formats import format_sequences


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return "{:.1f} s, {:.1f} processor s, {:.2f} GB".format(*self)


def run_batch(inputs: list[Path], scratch: Path) -> Cost:
    """One command; the alignments land in `scratch / "out"`."""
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
    seconds = time.perf_counter() - started
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9)


def reference_of(path: Path) -> Family:
    return read_family(path.with_suffix(".ref.afa"))


def beside_peers(
    inputs: list[Path], peers: list[str], folds: HeldOut | None, scratch: Path, kept: Path
) -> None:
    cost = run_batch(inputs, scratch)
    rows, pairs, totals = [], [], dict.fromkeys(peers, 0.0)
    for path in inputs:
        results = {"pha": read_alignment(scratch / "out" / f"{path.stem}.afa")}
        if folds:
            results["held out"] = folds.analysis(read_sequences(path), reference_of(path)).alignment
            pairs.append((path.stem, judged_pairs(reference_of(path).score(results["held out"]))))
        for name in peers:
            results[name], took = recall_or_run_peer(name, path, kept)
            totals[name] += took
        for tool, result in results.items():
            score = reference_of(path).score(result)
            rows.append((path.stem, tool, score.sp, score.tc, result.width))
    table = pd.DataFrame(rows, columns=["family", "tool", "SP", "TC", "width"])
    table = table.pivot(index="family", columns="tool").astype(float)
    table.loc["mean"] = table.mean()
    print(f"{table.round(3).to_string()}\npha: {cost}")
    if pairs:
        print(calibration_table(pairs))
    for name, total in totals.items():
        ratio = total / cost.processor_seconds
        print(f"{name}: {total:.1f} processor s, {ratio:.1f} times ours\n", flush=True)


def crossed(parents: list[str], count: int, random: np.random.Generator) -> list[str]:
    """Invented relatives: one sequence's first half and another's second, with some changes."""
    children = []
    for one, other in random.choice(parents, (count, 2)):
        letters = np.array(list(one[: len(one) // 2] + other[len(other) // 2 :]))
        changed = random.random(len(letters)) < 0.1
        children.append("".join(np.where(changed, random.permutation(letters), letters)))
    return children


def show_growth(path: Path, counts: list[int], scratch: Path) -> None:
    """Past the file's own sequences, `crossed` ones make up the count."""
    family, random = reference_of(path), np.random.default_rng(0)
    others = [each.residues for each in read_sequences(path) if each.id not in family.reference.ids]
    others = random.permutation(others).tolist()
    others += crossed(others, max(max(counts) - len(others), 0), random)
    for count in counts:
        subset = scratch.with_name(f"subset_{count}.fa")
        added = others[: count - len(family.reference)]
        subset.write_text(format_sequences(padded(family, added)))
        cost = run_batch([subset], scratch)
        score = family.score(read_alignment(scratch / "out" / f"{subset.stem}.afa"))
        print(f"{path.stem} at {count}: {cost}, SP {score.sp:.3f}")


def main(
    large: Path,
    sizes: list[int] | None = None,
    family: list[str] | None = None,
    keep: Path | None = None,
    growth: bool = False,
    peers: bool = True,
    held_out: Path | None = None,
) -> None:
    folds = HeldOut(large.with_name("alignments"), held_out, "35M") if held_out else None
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "run")
        if growth:
            return show_growth(
                next(large.glob("*_10000.fa")), sizes or [1_000, 3_000, 10_000], scratch
            )
        for size in sizes or (100, 1_000):
            names = installed(["muscle" if size <= 100 else "super5"] if peers else [])
            inputs = sorted(p for name in family or ["*"] for p in large.glob(f"{name}_{size}.fa"))
            if inputs:
                beside_peers(inputs, names, folds, scratch, keep or Path(folder, "peers"))
    return None


if __name__ == "__main__":
    typer.run(main)
