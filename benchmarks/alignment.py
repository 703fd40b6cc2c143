"""SP, TC and calibration on a folder of reference alignments, beside MUSCLE5 and MAFFT.

    python -m benchmarks.alignment ALIGNMENTS [--model 35M] [--only twilight] [--no-peers]

On the families that the heads were fitted to, add `--held-out WORK` (see `fit_head`), so that each
is aligned with a head that never saw it. `--changes NAME` adds a row with one change from the
defaults; the names are those of `CHANGES`, and `headless`.
"""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer

from benchmarks.held_out import HeldOut, with_head
from benchmarks.peers import installed, run_peer
from benchmarks.references import read_families
from pha_core import Analysis
from pha_core.alignment.compare import Comparison
from pha_core.embedding.head import plain_head

_BINS = [0, 0.3, 0.5, 0.7, 0.9, 1.001]
CHANGES: dict[str, dict[str, Any]] = {
    "float32": {"precision": "float32"},
    "cosine": {"hits": "cosine"},
    "wasserstein": {"distance": "wasserstein"},
    "one-cluster": {"epsilon": 2},
    "one-family": {"one_family": True},
}


def judged_pairs(score: Comparison) -> pd.DataFrame:
    """For each residue of a scored column: its marks, its pairs and how many are right."""
    test = score.test
    assert test.confidence is not None and test.column_confidence is not None
    table = {
        "residue": test.confidence,
        "column": test.column_confidence[test.residue_columns],
        "pairs": score.test_partners,
        "right": score.shared_partners,
    }
    return pd.DataFrame(table)[score.test_partners > 0]


def calibration_table(pairs: list[tuple[str, pd.DataFrame]]) -> str:
    """The share of pairs that are right, by the confidence of their residue and their column."""
    table = pd.concat([each.assign(collection=name) for name, each in pairs])
    table, parts = pd.concat([table, table.assign(collection="all")]), []
    for mark in ("residue", "column"):
        bins = pd.cut(table[mark].to_numpy(), _BINS, right=False)
        sums = table.groupby(["collection", bins], observed=False)[["pairs", "right"]].sum()
        shares, counts = (sums.right / sums.pairs).unstack(), sums.pairs.unstack()
        shares["pairs in the top bin"] = counts.iloc[:, -1] / counts.sum(axis=1)
        parts.append(f"Pairs right, by {mark} confidence\n{shares.round(3).to_string()}")
    return "\n\n".join(parts)


def main(
    alignments: Path,
    model: str = "35M",
    only: list[str] | None = None,
    peers: bool = True,
    held_out: Path | None = None,
    changes: list[str] | None = None,
) -> None:
    folds = HeldOut(alignments, held_out, model) if held_out else None
    rows, pairs = [], []
    for family in read_families(alignments):
        if only and family.collection not in only:
            continue
        sequences = family.reference.sequences
        start = partial(folds.analysis, family=family) if folds else partial(Analysis, model=model)
        run = start(sequences)
        results = {f"pha {model}": run.alignment}
        for name in changes or []:
            if name == "headless":
                results[name] = with_head(run, plain_head(run.embedder.checkpoint)).alignment
            else:
                results[name] = start(sequences, **CHANGES[name]).alignment
        for name in installed(["muscle", "linsi"] if peers else []):
            results[name] = run_peer(name, sequences)[0]
        for tool, result in results.items():
            score, width = family.score(result), result.width / np.max(sequences.lengths)
            rows.append((family.collection, tool, score.sp, score.tc, width))
        pairs.append((family.collection, judged_pairs(family.score(run.alignment))))
    table = pd.DataFrame(rows, columns=["collection", "tool", "SP", "TC", "width / longest"])
    print(table.groupby(["collection", "tool"]).mean().round(4).to_string(), end="\n\n")
    print(table.drop(columns="collection").groupby("tool").mean().round(4), end="\n\n")
    print(calibration_table(pairs))


if __name__ == "__main__":
    typer.run(main)
