"""Variant scores against deep mutational scans, and their cost.

    python -m benchmarks.variants DATA [--model 35M] [--shallow] [--speed]

DATA holds `variants/` (PABP and DLG4, each a sequence and a scan) and `contacts/` (deep families).
"""

import argparse
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pha_core import (
    Alignment,
    PhaNotice,
    add_to_alignment,
    compare_variants,
    parse_alignment,
    predict_variants,
    read_alignment,
    read_sequences,
)
from pha_core.variants.choices import EVIDENCE_NAMES

SPEED_ROWS, SPEED_RESIDUES = 5_000, 300


def cases(data: Path, model: str, shallow: bool) -> Iterator[tuple[str, str, Alignment]]:
    """A title, the scan, and an alignment whose last row is the scanned protein."""
    alone = {name: read_alignment(data / "variants" / f"{name}.fa") for name in ("DLG4", "PABP")}
    yield from ((f"{name} alone", name, each) for name, each in alone.items())
    family = read_alignment(data / "contacts" / "2X1B_A.afa")
    whole = add_to_alignment(family, read_sequences(data / "variants" / "PABP.fa"), model=model)
    yield f"PABP with {len(family):,} rows", "PABP", whole
    if not shallow:
        return
    codes, filled = whole.codes[:-1], whole.filled[:-1] & whole.filled[-1]
    identity = (filled & (codes == whole.codes[-1])).sum(axis=1) / filled.sum(axis=1)
    order, random = np.argsort(-identity, kind="stable"), np.random.default_rng(0)
    subsets = {f"the closest {count}": order[:count] for count in (5, 30)}
    subsets |= {f"{count} at random": random.permutation(order)[:count] for count in (5, 30, 700)}
    for title, rows in (subsets | {"the farthest 50": order[-50:]}).items():
        yield f"PABP with {title}", "PABP", whole.select_rows([*rows, len(family)])


def fused_family(data: Path) -> Alignment:
    """Domains end to end, their rows drawn at random, so that the rows are all distinct."""
    paths = sorted((data / "contacts").glob("*.afa"), key=lambda path: -path.stat().st_size)
    random, rows = np.random.default_rng(0), [""] * SPEED_ROWS
    for family in map(read_alignment, paths[:4]):
        letters = family.letters[:, family.filled[0]]
        drawn = letters[[0, *random.integers(len(family), size=SPEED_ROWS - 1)]]
        rows = [row + more.tobytes().decode() for row, more in zip(rows, drawn, strict=True)]
    return parse_alignment("".join(f">r{k}\n{r[:SPEED_RESIDUES]}\n" for k, r in enumerate(rows)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="35M")
    parser.add_argument("--shallow", action="store_true", help="Also thin out PABP's family.")
    parser.add_argument("--speed", action="store_true", help="Also time a large alignment.")
    options = parser.parse_args()
    warnings.simplefilter("ignore", PhaNotice)
    print("Spearman", *EVIDENCE_NAMES.values(), sep="\t")
    for title, scan, alignment in cases(options.data, options.model, options.shallow):
        found = predict_variants(alignment, reference=len(alignment) - 1, model=options.model)
        spearman = compare_variants(found, options.data / "variants" / f"{scan}.csv").spearman
        print(
            title,
            *(f"{spearman[k]:.3f}" if k in spearman else "" for k in EVIDENCE_NAMES),
            sep="\t",
        )
    if options.speed:
        alignment = fused_family(options.data)
        wall, cpu = time.perf_counter(), time.process_time()
        predict_variants(alignment, model=options.model).to_frame()
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(f"{alignment}: {wall:.0f} s, and {cpu:.0f} s of processor time")


if __name__ == "__main__":
    main()
