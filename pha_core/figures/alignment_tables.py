"""The Alignment page's tables, and the pair and the columns that it first explains."""

import numpy as np
import pandas as pd

from pha_core.alignment.compare import Comparison
from pha_core.alignment.motif import Matches
from pha_core.errors import UnavailableError
from pha_core.figures.alignment_colours import ColumnSummary
from pha_core.runtime.arrays import Bools, Ints
from pha_core.types.alignment import Alignment
from pha_core.types.numbering import BY_NAME, Numberings
from pha_core.workspace import Workspace

USUAL_COLUMNS = 20


def column_table(
    alignment: Alignment,
    summary: ColumnSummary,
    reference_row: int,
    kept: Bools | None = None,
    numbers: Numberings = BY_NAME,
) -> pd.DataFrame:
    """What the viewer's tracks show and, with `kept`, where trimming puts each column."""
    index = alignment.index[reference_row]
    own = pd.Series(numbers(alignment.sequences[reference_row]).cells(index)).convert_dtypes()
    positions = pd.Series(index + 1, dtype="Int64")
    table = pd.DataFrame(
        {
            "column": np.arange(alignment.width) + 1,
            "reference position": positions.mask(positions == 0),
            "consensus": list(summary.consensus),
            "gaps": 1 - alignment.filled.mean(axis=0),
            "conservation": summary.conservation,
        }
    )
    if alignment.column_confidence is not None:
        table["confidence"] = alignment.column_confidence
    if alignment.guideposts is not None:
        table["guidepost"] = alignment.guideposts
    if kept is not None:
        table["trimmed column"] = pd.Series(kept.cumsum(), dtype="Int64").mask(~kept)
    table["reference number"] = own.mask(index < 0)
    return table.round(4)


def dispute_table(
    comparison: Comparison, reference_row: int, numbers: Numberings = BY_NAME
) -> pd.DataFrame:
    """The stretches on which two alignments disagree, those with most at stake first."""
    alignment, rows = comparison.test, []
    own = numbers(alignment.sequences[reference_row])
    for start, stop, agreement in comparison.disputed():
        positions = alignment.index[reference_row, start:stop]
        held = positions[positions >= 0]
        confidence = alignment.column_confidence
        rows.append(
            (
                start + 1,
                stop,
                own.span(held[0], held[-1] + 1, "–") if len(held) else "",
                int(alignment.filled[:, start:stop].sum()),
                agreement,
                None if confidence is None else float(confidence[start:stop].mean()),
            )
        )
    names = [
        "From column",
        "To column",
        "Positions",
        "Residues",
        "Agreement",
        "Confidence",
    ]
    table = pd.DataFrame(rows, columns=names)
    table = table.drop(columns="Confidence") if alignment.confidence is None else table
    return table.sort_values("Residues", ascending=False, kind="stable", ignore_index=True)


def match_table(
    matches: Matches, alignment: Alignment, numbers: Numberings = BY_NAME
) -> pd.DataFrame:
    """Each occurrence of a motif: from 1 within its record, then in the protein's own numbers."""
    sequences = alignment.sequences
    starts, stops = (
        ends - sequences.offsets[matches.rows] for ends in (matches.starts, matches.stops)
    )
    owns = {row: numbers(sequences[row]) for row in np.unique(matches.rows).tolist()}
    rows = [
        (
            sequences.ids[row],
            start + 1,
            stop,
            sequences.residues[row][start:stop],
            *owns[row].cells(np.array([start, stop - 1])).tolist(),
        )
        for row, start, stop in zip(matches.rows, starts, stops, strict=True)
    ]
    return pd.DataFrame(
        rows, columns=["id", "start", "end", "residues", "first number", "last number"]
    )


def usual_pair(workspace: Workspace) -> tuple[int, int]:
    """The first two selected sequences, filled up from the reference and the last rows."""
    last = len(workspace.rows) - 1
    if not last:
        raise UnavailableError("Hits join two sequences, and there is only one.")
    selected = [workspace.rows[name] for name in workspace.selected_ids]
    first, second, *_ = dict.fromkeys([*selected, workspace.reference_row, last, last - 1])
    return first, second


def usual_columns(alignment: Alignment, guidepost_sizes: Ints) -> range:
    """The stretch with most to show: guideposts, and both sure and doubtful residues."""
    filled, confidence = alignment.filled.mean(axis=0), alignment.column_confidence
    window = np.ones(min(USUAL_COLUMNS, alignment.width))
    shares = (1, 1) if confidence is None else (confidence, 1 - confidence)
    sure, doubtful = (np.convolve(filled * share, window, "valid") for share in shares)
    posts = np.convolve(guidepost_sizes, window, "valid")
    start = int(np.where(posts >= posts.max() / 2, sure**2 * doubtful, -1).argmax())
    return range(start, start + len(window))
