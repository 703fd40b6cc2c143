"""Fragments, unrelated groups and adding to an alignment, beside MAFFT.

    python -m benchmarks.untidy DATA [--only peptides --only thirds ...] [--seed 0]

The parts are the keys of `CUTS` and `PARTS`. For the former, `--held-out WORK` (see `fit_head`)
gives each family a head that never saw it.
"""

import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import typer

from benchmarks.held_out import HeldOut
from benchmarks.peers import add_by_mafft, run_peer
from benchmarks.references import Family, read_families
from benchmarks.untidy_cases import (
    PEPTIDE,
    cut_to_thirds,
    pairs_of_strangers,
    with_peptides,
    with_ragged_ends,
)
from pha_core import (
    Alignment,
    Analysis,
    PhaNotice,
    Sequences,
    add_to_alignment,
    read_sequences,
)

Aligner = Callable[[Sequences], Alignment]
ALIGNERS: dict[str, Aligner] = {
    "pha": lambda sequences: Analysis(sequences).alignment,
    "linsi": lambda sequences: run_peer("linsi", sequences)[0],
}
CUTS = {"thirds": cut_to_thirds, "ragged": with_ragged_ends}
_PROTEINS, _MIXTURES = 5, 150


def peptides(data: Path, seed: int) -> None:
    domains = read_sequences(data / "search/scop40.fa")
    middling = np.flatnonzero((domains.lengths > 100) & (domains.lengths < 200))
    chosen = np.random.default_rng(seed).choice(middling, _PROTEINS, replace=False)
    cases = [with_peptides(domains.residues[row], step=3) for row in chosen]
    for tool, align in ALIGNERS.items():
        landed, gaps = list[bool](), 0
        for sequences, starts in cases:
            found = align(sequences)
            gaps += found.rows[0].count("-")
            for row, start in enumerate(starts, 1):
                under = found.index[0, found.filled[row]].tolist()
                landed.append(under == list(range(start, start + PEPTIDE)))
        print(f"peptides, {tool}: {sum(landed)} of {len(landed)} in place, {gaps} gaps in parents")


def cut_rows(name: str, data: Path, seed: int, held_out: Path | None) -> None:
    folds = HeldOut(data / "alignments", held_out, "35M") if held_out else None
    scores: dict[str, list[float]] = {tool: [] for tool in ALIGNERS}
    for whole in read_families(data / "alignments/homstrad"):
        family = CUTS[name](whole, seed)
        sequences = family.reference.sequences
        for tool, align in ALIGNERS.items():
            ours = folds.analysis(sequences, whole) if folds and tool == "pha" else None
            scores[tool].append(family.score(ours.alignment if ours else align(sequences)).sp)
    for tool, each in scores.items():
        print(f"{name}, {tool}: SP {np.nanmean(each):.4f} over {len(each)} families")


def strangers(data: Path, seed: int) -> None:
    mixtures = list(pairs_of_strangers(data / "search/scop40.fa", _MIXTURES, seed))
    for tool, align in ALIGNERS.items():
        cells = [align(each).filled for each in mixtures]
        apart = [not (each[:3].any(axis=0) & each[3:].any(axis=0)).any() for each in cells]
        print(f"strangers, {tool}: {np.mean(apart):.1%} of {len(apart)} share no column")


def cost(data: Path, seed: int) -> None:
    """What keeping groups apart costs on references, all of whose rows are related."""
    scores: dict[str, list[tuple[float, float]]] = {}
    for family in read_families(data / "alignments"):
        run = Analysis(family.reference.sequences)
        split = run.alignment.coverage.family_count > 1
        both = run.alignment, run.replace(one_family=split).alignment
        first, second = (family.score(each).sp for each in both)
        scores.setdefault(family.collection, []).append((first, second))
    for name, pairs in scores.items():
        default, overlaid = np.mean(pairs, axis=0)
        print(f"cost, {name}: SP {default:.4f}, and {overlaid:.4f} as one family")


def placed_right(family: Family, row: int, grown: Alignment) -> float:
    """The share of the row's scored residues that are back in their own column."""
    old = np.delete(family.reference.index, row, axis=0)
    scored = family.scored & family.reference.filled[row] & (old >= 0).any(axis=0)
    columns = np.flatnonzero(grown.filled[-1])[family.reference.index[row, scored]]
    return float((grown.index[:-1, columns] == old[:, scored]).all(axis=0).mean())


def add_back(data: Path, seed: int) -> None:
    scores: dict[str, list[float]] = {"pha": [], "mafft --add": []}
    random = np.random.default_rng(seed)
    for family in read_families(data / "alignments/twilight"):
        whole = family.reference
        row = int(random.integers(len(whole)))
        old, new = whole[np.arange(len(whole)) != row], whole.sequences[[row]]
        old = old.select_columns(old.filled.sum(axis=0) > 0)
        scores["pha"].append(placed_right(family, row, add_to_alignment(old, new)))
        scores["mafft --add"].append(placed_right(family, row, add_by_mafft(old, new)))
    for tool, shares in scores.items():
        print(f"add back, {tool}: {np.nanmean(shares):.1%} placed right in {len(shares)} families")


PARTS = {each.__name__: each for each in (peptides, strangers, cost, add_back)}


def main(
    data: Path, only: list[str] | None = None, seed: int = 0, held_out: Path | None = None
) -> None:
    warnings.simplefilter("ignore", PhaNotice)
    for name in only or [*CUTS, *PARTS]:
        if name in CUTS:
            cut_rows(name, data, seed, held_out)
        else:
            PARTS[name](data, seed)


if __name__ == "__main__":
    typer.run(main)
