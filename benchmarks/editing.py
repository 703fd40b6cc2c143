"""How well a block is realigned, and what an edit costs.

    python -m benchmarks.editing FOLDER [--model 8M] [--every 4]

In each reference alignment under FOLDER, the residues of the middle third of the columns are pushed
to its left edge, in one row or in all, and realigned. The score is SP within those columns.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks.references import Family, read_families
from pha_core import Alignment, Analysis, compare, edit, open_example, save_project


def spoilt(alignment: Alignment, rows: slice, block: range) -> Alignment:
    filled = alignment.filled.copy()
    cells = filled[rows, block.start : block.stop]
    cells[:] = np.arange(len(block)) < cells.sum(axis=1, keepdims=True)
    return Alignment.from_mask(alignment.sequences, filled)


def scores(family: Family, model: str | None) -> list[float]:
    reference = family.reference
    block = range(reference.width // 3, 2 * reference.width // 3)
    scored = family.scored & np.isin(np.arange(reference.width), block)
    embeddings = Analysis(reference.sequences, model=model).embeddings if model else None
    found = []
    for rows in slice(1), slice(None):
        before = spoilt(reference, rows, block)
        after = edit(before).realign(rows, block, embeddings).alignment
        found += [compare(each, reference, scored).sp for each in (before, after)]
    return found


def costs() -> None:
    workspace = open_example("ras")
    editor, started = workspace.editor(), time.process_time()
    for number in range(100):
        editor = editor.insert_gap_columns(20 + number)
        _ = editor.alignment
    print(f"Ras: {10 * (time.process_time() - started):.1f} ms of CPU for each edit")
    sizes = [len(save_project(each)) for each in (workspace, workspace.with_edits(editor.edits))]
    print(f"Its project: {sizes[0]:,} bytes, and {sizes[1]:,} with 100 inserted columns")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="8M")
    parser.add_argument("--every", type=int, default=1, help="take every Nth family")
    arguments = parser.parse_args()
    families = read_families(arguments.folder)[:: arguments.every]
    print(f"{len(families)} families: one row spoilt, realigned; all rows spoilt, realigned")
    for model in None, arguments.model:
        means = np.nanmean([scores(family, model) for family in families], axis=0)
        print(f"{model or 'letters':8}", *(f"{mean:.3f}" for mean in means))
    costs()


if __name__ == "__main__":
    main()
