"""The Alignment page's tables, and its part of the report."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pha_core.alignment.alignment import Alignment
from pha_core.alignment.compare import Comparison
from pha_core.alignment.evidence import pair_evidence, window_evidence
from pha_core.analysis import Analysis
from pha_core.arrays import Bools
from pha_core.errors import UnavailableError
from pha_core.figures import alignment_evidence as evidence
from pha_core.figures import theme
from pha_core.figures.alignment_scene import ColumnSummary, summarise_columns
from pha_core.figures.views import View
from pha_core.workspace import Workspace

USUAL_COLUMNS = 20


def column_table(
    alignment: Alignment, summary: ColumnSummary, reference_row: int, kept: Bools | None = None
) -> pd.DataFrame:
    """What the viewer's tracks show and, with `kept`, where trimming puts each column."""
    positions = pd.Series(alignment.index[reference_row] + 1, dtype="Int64")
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
    return table.round(4)


def dispute_table(comparison: Comparison, reference_row: int) -> pd.DataFrame:
    """The stretches on which two alignments disagree, those with most at stake first."""
    alignment, rows = comparison.test, []
    for start, stop, agreement in comparison.disputed():
        positions = alignment.index[reference_row, start:stop]
        held = positions[positions >= 0] + 1
        confidence = alignment.column_confidence
        rows.append(
            (
                start + 1,
                stop,
                "–".join(map(str, sorted({*held[:1], *held[-1:]}))),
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


def track_figure(table: pd.DataFrame) -> go.Figure:
    figure = theme.new_figure("Alignment column", "From 0 to 1", yaxis_range=[0, 1.02])
    for name, colour in ("conservation", theme.MUTED), ("confidence", theme.ACCENT):
        if name in table:
            line = {"color": colour, "shape": "hvh"}
            figure.add_scatter(x=table["column"], y=table[name], name=name, line=line, mode="lines")
    return figure


def usual_pair(workspace: Workspace) -> tuple[int, int]:
    """The first two selected sequences, filled up from the reference and the last rows."""
    last = len(workspace.rows) - 1
    if not last:
        raise UnavailableError("Hits join two sequences, and there is only one.")
    selected = [workspace.rows[name] for name in workspace.selected_ids]
    first, second, *_ = dict.fromkeys([*selected, workspace.reference_row, last, last - 1])
    return first, second


def usual_columns(alignment: Alignment) -> range:
    """The stretch with most to show: one that has both sure and doubtful residues."""
    filled, confidence = alignment.filled.mean(axis=0), alignment.column_confidence
    window = np.ones(min(USUAL_COLUMNS, alignment.width))
    shares = (1, 1) if confidence is None else (confidence, 1 - confidence)
    sure, doubtful = (np.convolve(filled * share, window, "valid") for share in shares)
    start = int((sure**2 * doubtful).argmax())
    return range(start, start + len(window))


def views(workspace: Workspace, run: Analysis) -> list[View]:
    def columns() -> tuple[go.Figure, pd.DataFrame]:
        summary = run.task(summarise_columns, run.alignment).result()
        table = column_table(run.alignment, summary, workspace.reference_row)
        return track_figure(table), table

    def pair() -> tuple[go.Figure, pd.DataFrame]:
        found = run.task(pair_evidence, run.replace(epsilon=None), *usual_pair(workspace)).result()
        return evidence.pair_figure(found, run.alignment), evidence.pair_table(found, run.alignment)

    def network() -> tuple[go.Figure, pd.DataFrame]:
        found = run.task(window_evidence, run, usual_columns(run.alignment), ()).result()
        return evidence.network_figure(found, run.alignment), evidence.network_table(
            found, run.alignment
        )

    def dag() -> tuple[go.Figure, pd.DataFrame]:
        found = run.task(window_evidence, run, usual_columns(run.alignment), ()).result()
        return evidence.dag_figure(found), evidence.dag_table(found)

    always = View("columns", "Alignment columns", "How conserved and how sure each is.", columns)
    built = [
        View("pair-map", "Similarity map", "One pair, with its reciprocal best hits.", pair),
        View("hit-network", "Hit network", "The best hits in one stretch of columns.", network),
        View("guideposts", "Guidepost DAG", "The order of the guideposts there.", dag),
    ]
    return [always] if run.kept_alignment else [always, *built]
