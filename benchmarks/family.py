"""Speed of projections, trees and logos, each beside the usual library for the same job.

python -m benchmarks.family DATA_FOLDER [--rows 1000] [--no-baselines]

The rows are those of the deepest alignment in DATA_FOLDER/contacts. Each of our times is a
second call, since compiled code is loaded once; the first logo is timed in a fresh process.
"""

import argparse
import io
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from pha_core.family.divergence import divergence
from pha_core.family.joining import join_all
from pha_core.family.logo import ColumnNumbering, LogoStyle, family_logo
from pha_core.family.phylogeny import bootstrap, phylogeny
from pha_core.family.projection import project
from pha_core.family.space import alignment_space
from pha_core.family.weights import sequence_weights
from pha_core.figures.logo import LogoStack
from pha_core.formats import parse_alignment, read_alignment
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import AMINO_ACIDS

LOGO_COLUMNS = 300
BIOPYTHON_ROWS = 200
Work = Callable[[], Any]


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def logo_codes(alignment: Alignment) -> Ints:
    return alignment.codes[:, np.arange(LOGO_COLUMNS) % alignment.width]


def our_logo(codes: Ints) -> str:
    numbering = ColumnNumbering.of(parse_alignment(">reference\n" + "W" * LOGO_COLUMNS))
    stack = LogoStack([family_logo(codes, sequence_weights(codes))], numbering)
    return stack.drawing().svg(on_screen=True)


def stock_logo(codes: Ints) -> None:
    import logomaker
    import pandas as pd
    from matplotlib.figure import Figure

    heights, figure = LogoStyle().heights(family_logo(codes).profile), Figure(figsize=(40, 2))
    logomaker.Logo(pd.DataFrame(heights, columns=list(AMINO_ACIDS)), ax=figure.add_subplot())
    figure.savefig(io.StringIO(), format="svg")


def biopython_joining(distances: Floats, ids: tuple[str, ...]) -> None:
    from Bio.Phylo.TreeConstruction import DistanceMatrix, DistanceTreeConstructor

    lower = [row[: place + 1] for place, row in enumerate(distances.tolist())]
    DistanceTreeConstructor().nj(DistanceMatrix(list(ids), lower))


def first_logo(data: Path, rows: int) -> float:
    """With logomaker and matplotlib still to be imported, and compiled code to be loaded."""
    command = [sys.executable, "-m", "benchmarks.family", str(data), f"--rows={rows}", "--first"]
    return float(subprocess.run(command, capture_output=True, check=True, text=True).stdout)


def cases(alignment: Alignment) -> dict[str, tuple[Work, str, Work | None]]:
    """For each job: our way, and the name and the way of the baseline."""
    from sklearn.decomposition import PCA
    from sklearn.manifold import MDS

    space, codes = alignment_space(alignment), logo_codes(alignment)
    few = alignment.select_rows(range(min(BIOPYTHON_ROWS, len(alignment))))
    distances = divergence(few.codes).values
    mds = MDS(metric="precomputed", init="classical_mds", n_init=1)
    return {
        "PCA, from the alignment": (
            lambda: project(alignment_space(alignment), "PCA"),
            "scikit-learn, exact",
            lambda: PCA(10, svd_solver="full").fit(space.features),
        ),
        "MDS": (partial(project, space, "MDS"), "scikit-learn", lambda: mds.fit(space.distances)),
        "t-SNE": (partial(project, space, "t-SNE"), "", None),
        "UMAP": (partial(project, space, "UMAP"), "", None),
        "Neighbour joining, from the alignment": (partial(phylogeny, alignment), "", None),
        f"Neighbour joining, {len(few)} given distances": (
            partial(join_all, distances, few.ids),
            "Biopython",
            partial(biopython_joining, distances, few.ids),
        ),
        f"100 bootstrap trees of {len(few)}": (partial(bootstrap, few), "", None),
        "Logo of 300 columns": (partial(our_logo, codes), "logomaker", partial(stock_logo, codes)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--no-baselines", action="store_true")
    parser.add_argument("--first", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    files = [path for path in (options.data / "contacts").iterdir() if ".afa" in path.suffixes]
    path = max(files, key=lambda path: path.stat().st_size)
    whole = read_alignment(path)
    alignment = whole.select_rows(range(min(options.rows, len(whole))))
    if options.first:
        print(seconds(partial(our_logo, logo_codes(alignment))))
        return

    print(f"{path.name}: {len(alignment):,} rows, {alignment.width} columns")
    print(f"{'Job':<42}{'first s':>9}{'again s':>9}  baseline")
    for name, (ours, other, theirs) in cases(alignment).items():
        first, again, against = seconds(ours), seconds(ours), ""
        if theirs and not options.no_baselines:
            slow = seconds(theirs)
            against = f"{other}: {slow:.2f} s, {slow / again:.1f} times ours"
        print(f"{name:<42}{first:>9.3f}{again:>9.3f}  {against}", flush=True)
    print(f"{'First logo of a fresh process':<42}{first_logo(options.data, options.rows):>9.3f}")


if __name__ == "__main__":
    main()
