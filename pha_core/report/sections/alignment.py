"""The Alignment page's part of the report."""

import pandas as pd
import plotly.graph_objects as go

from pha_core.analysis import Analysis
from pha_core.analysis.evidence import WindowEvidence, pair_evidence, window_evidence
from pha_core.figures import alignment_evidence as evidence
from pha_core.figures import theme
from pha_core.figures.alignment_scene import summarise_columns
from pha_core.figures.alignment_tables import column_table, usual_columns, usual_pair
from pha_core.formats import format_alignment
from pha_core.formats.choices import FORMAT_NAMES
from pha_core.report.views import Text, View
from pha_core.types.alignment import Alignment
from pha_core.workspace import Workspace


def views(workspace: Workspace, run: Analysis) -> list[View]:
    def files() -> tuple[Alignment | Text, ...]:
        texts = (Text(f".{each}", format_alignment(run.alignment, each)) for each in FORMAT_NAMES)
        return run.alignment, *texts

    def window() -> WindowEvidence:
        return run.task(window_evidence, run, usual_columns(run.alignment), ()).result()

    def columns() -> tuple[go.Figure, pd.DataFrame]:
        summary = run.task(summarise_columns, run.alignment).result()
        table = column_table(run.alignment, summary, workspace.reference_row)
        return _track_figure(table), table

    def pair() -> tuple[go.Figure, pd.DataFrame]:
        found = run.task(pair_evidence, run.replace(epsilon=None), *usual_pair(workspace)).result()
        return evidence.pair_figure(found, run.alignment), evidence.pair_table(found, run.alignment)

    def network() -> tuple[go.Figure, pd.DataFrame]:
        found = window(), run.alignment
        return evidence.network_figure(*found), evidence.network_table(*found)

    def dag() -> tuple[go.Figure, pd.DataFrame]:
        return evidence.dag_figure(window()), evidence.dag_table(window())

    formats = ", ".join(FORMAT_NAMES.values())
    always = [
        View("alignment", "The alignment", f"In input order. The files are {formats}.", files),
        View("columns", "Alignment columns", "How conserved and how sure each is.", columns),
    ]
    built = [
        View("pair-map", "Similarity map", "One pair, with its reciprocal best hits.", pair),
        View("hit-network", "Hit network", "The best hits in one stretch of columns.", network),
        View("guideposts", "Guidepost DAG", "The order of the guideposts there.", dag),
    ]
    return always if run.kept_alignment else always + built


def _track_figure(table: pd.DataFrame) -> go.Figure:
    figure = theme.new_figure("Alignment column", "From 0 to 1", yaxis_range=[0, 1.02])
    for name, colour in ("conservation", theme.MUTED), ("confidence", theme.ACCENT):
        if name in table:
            line = {"color": colour, "shape": "hvh"}
            figure.add_scatter(x=table["column"], y=table[name], name=name, line=line, mode="lines")
    return figure
