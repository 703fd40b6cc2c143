"""Clustering accuracy against known superfamilies, and the speed of distances.

    python -m benchmarks.clusters DATA_FOLDER [--model 35M] [--parts PART ...]

DATA_FOLDER holds `clusters/*.fa`, where a header's second word is the true superfamily, and
`large/*.fa`. Embeddings go to a temporary cache, so none is recalled from an earlier run.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

import numpy as np

from pha_core import Analysis, Sequences, read_sequences
from pha_core.clustering.agreement import adjusted_rand, length_correlation
from pha_core.clustering.sweep import Sweep
from pha_core.distances.all_pairs import all_pairs
from pha_core.distances.measures import wasserstein_h0
from pha_core.runtime.arrays import Floats, Ints
from pha_core.settings import CHOICES

_HERA_PAIRS = 300


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def first_of(path: Path, count: int) -> Sequences:
    sequences = read_sequences(path)
    return sequences.select(range(min(count, len(sequences))))


def truth_of(run: Analysis) -> Ints:
    names = [header.split()[1] for header in run.sequences.headers]
    return np.unique(names, return_inverse=True)[1]


def ari_at_each_step(sweep: Sweep, truth: Ints) -> Floats:
    return np.array([adjusted_rand(sweep.hierarchy.labels_at(e), truth) for e in sweep.epsilons])


def scores(run: Analysis) -> list[float]:
    truth, sweep = truth_of(run), run.sweep
    nearest = (run.distances.values + np.diag(np.full(len(truth), np.inf))).argmin(axis=1)
    steps = ari_at_each_step(sweep, truth)
    return [
        adjusted_rand(run.clusters.labels, truth),
        steps[np.nanargmax(sweep.silhouettes)],
        max(steps),
        np.mean(truth[nearest] == truth),
        length_correlation(run.distances, run.sequences.lengths) or 0.0,
    ]


def accuracy(folder: Path, model: str) -> None:
    paths = sorted(folder.glob("clusters/*.fa"))
    runs = [Analysis(read_sequences(path), model=model) for path in paths]
    print("distance     ARI: suggested  best silhouette  best epsilon  nearest right  length")
    for distance in CHOICES["distance"]:
        table = np.array([scores(run.replace(distance=distance)) for run in runs])
        print("{:<12}{:15.3f}{:17.3f}{:14.3f}{:15.3f}{:8.2f}".format(distance, *table.mean(axis=0)))
        if distance == runs[0].settings.distance:
            print("  each set: " + " ".join(f"{each:.2f}" for each in table[:, 0]))


def h0(folder: Path, model: str) -> None:
    """The product never calls hera, which can hang; these real, distinct diagrams are safe."""
    from gudhi.hera import wasserstein_distance

    run = Analysis(read_sequences(min(folder.glob("clusters/*.fa"))), model=model)
    deaths = run.embeddings.deaths

    def our_matrix() -> None:
        all_pairs(run.sequences, wasserstein_h0(deaths, 1.0, np.inf))

    ours = float(np.median([seconds(our_matrix) for _ in range(9)]))
    pairs = list(combinations(run.diagrams, 2))
    sample = pairs[:: len(pairs) // _HERA_PAIRS]
    hera = seconds(lambda: [wasserstein_distance(a, b, order=1) for a, b in sample])
    hera *= len(pairs) / len(sample)
    print(
        f"H0 matrix of {len(run.sequences)}: {ours * 1e3:.0f} ms; a loop over hera {hera:.1f} s "
        f"(scaled from {len(sample)} pairs): {hera / ours:.0f} times faster"
    )


def matrix(folder: Path, model: str) -> None:
    sequences = first_of(folder / "large/PF00970_1000.fa", 1_000)
    _ = Analysis(sequences.select(range(20)), model=model).distances  # loads and compiles
    run = Analysis(sequences, model=model)
    embedding, comparing = seconds(lambda: run.embeddings), seconds(lambda: run.distances)
    print(
        f"labelled matrix of {len(sequences):,} x {sequences.lengths.mean():.0f} residues: "
        f"{comparing:.1f} s, {comparing / embedding:.2f} of embedding them ({embedding:.1f} s)"
    )


def main() -> None:
    parts = {part.__name__: part for part in (accuracy, h0, matrix)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="35M")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["PHA_CACHE_DIR"] = cache
        for name in arguments.parts:
            parts[name](arguments.folder, arguments.model)


if __name__ == "__main__":
    main()
