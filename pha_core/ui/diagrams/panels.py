"""The four views of the Diagrams page."""

from typing import cast

import numpy as np
import pandas as pd
import streamlit as st

from pha_core.analysis import Analysis
from pha_core.analysis.second_opinion import distance_name
from pha_core.analysis.single_proteins import alone, cloud_of, diagram_of, match
from pha_core.embedding.diagrams import estimate_seconds
from pha_core.errors import UnavailableError
from pha_core.figures import theme
from pha_core.figures.cluster_tables import bar_table, matrix_table
from pha_core.figures.diagram import (
    FEATURES,
    barcode_figure,
    diagram_figure,
    matching_figure,
    mean_figure,
)
from pha_core.figures.heatmap import matrix_figure, residue_map_figure
from pha_core.settings import Dimension
from pha_core.topology.protein import ResidueCloud
from pha_core.topology.wasserstein import DIAGONAL
from pha_core.ui import charts, jobs, results, state, text, widgets
from pha_core.ui.wasserstein_controls import wasserstein_controls
from pha_core.wording import counted, describe_seconds


def show_protein(run: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        row = _choose_protein(run, "Protein", state.workspace().reference_row)
        dimensions = st.segmented_control(
            "Features",
            list(FEATURES),
            selection_mode="multi",
            default=[0],
            format_func=FEATURES.__getitem__,
            key="diagram-features",
            persist_state="session",
        )
    cloud = _cloud(run, row, "Reading the protein with ESM-2")
    if not len(cloud.h0):
        raise UnavailableError("A single residue is a single point, so its diagram is empty.")
    diagrams = {}
    for dimension in sorted(dimensions) or [0]:
        protein, label = alone(run, row, dimension), f"Finding {FEATURES[dimension]}"
        bars = jobs.maybe(run.task(diagram_of, protein), label, note=_cost(protein))
        if bars is not None:
            diagrams[dimension] = bars
    if not diagrams:
        return
    names = cloud.bar_names
    diagram, barcode, distances = st.columns([1, 0.8, 1.1])
    for column, title, draw in (
        (diagram, "Diagram", diagram_figure),
        (barcode, "Barcode", barcode_figure),
    ):
        with column:
            st.markdown(f"**{title}**")
            figure = draw(diagrams, names)
            charts.show_chart(
                figure, title.lower(), data=lambda: bar_table(diagrams, names), height="stretch"
            )
    with distances:
        st.markdown("**Distances between residues**")
        charts.show_chart(residue_map_figure(cloud), "residue distances", height="stretch")
    counts = ", ".join(f"{len(bars):,} in H{dimension}" for dimension, bars in diagrams.items())
    longest = ", ".join(cloud.names[owner] for owner in cloud.owners[::-1][:5])
    st.caption(
        f"Bars: {counts}. The one component that never dies is left out. "
        f"The longest H0 bars belong to {text.plain(longest)}."
    )


def show_pair(run: Analysis) -> None:
    if len(run.sequences) < 2:
        raise UnavailableError("Comparing diagrams needs two sequences, and there is one.")
    controls, chart = st.columns([0.3, 0.7], gap="medium")
    with controls:
        reference = state.workspace().reference_row
        rows = [
            _choose_protein(run, "Protein", reference),
            _choose_protein(run, "Compared with", (reference + 1) % len(run.sequences)),
        ]
        dimension = _choose_comparison(run)
    with chart:
        first, second = (alone(run, row, dimension) for row in rows)
        task = run.task(match, first, second, run.settings.order, run.settings.norm)
        matching = jobs.need(task, "Matching the diagrams", note=_cost(first))
        bar_names = [
            _cloud(run, row, f"Naming the bars of protein {side}").bar_names
            if dimension == 0
            else []
            for side, row in enumerate(rows, 1)
        ]
        figure = matching_figure(matching, [run.sequences.ids[row] for row in rows], bar_names)
        charts.show_chart(figure, "matching", height="stretch")
    with controls:
        st.metric(f"Wasserstein distance in H{dimension}", f"{matching.distance:.4g}")
        lone = int((matching.pairs == DIAGONAL).any(axis=1).sum())
        st.caption(
            f"{counted(len(matching.pairs) - lone, 'pair')} of bars matched, and {lone:,} sent to "
            "the diagonal. No other matching costs less."
        )


def show_matrix(run: Analysis) -> None:
    controls, chart = st.columns([0.3, 0.7], gap="medium")
    with controls:
        shown = run
        distance = st.radio(
            "Distance",
            list(dict.fromkeys(["wasserstein", run.settings.distance])),
            format_func=lambda each: each + " (used for the clusters)" * (each != "wasserstein"),
            key="matrix-distance",
            persist_state="session",
        )
        if distance == "wasserstein":
            shown = run.replace(distance="wasserstein", dimension=_choose_comparison(run))
        st.caption(
            "Each cell compares two proteins, and bright squares on the diagonal are groups of "
            "similar ones. The stripe shows the groups chosen in the sidebar."
        )
    with chart:
        grouping = results.grouping()
        sweep = jobs.need(Analysis.sweep.task(shown), "Comparing every pair", note=_cost(shown))
        distances, title = shown.distances, f"Distance ({distance_name(shown.settings)})"
        figure = matrix_figure(distances, sweep.hierarchy.leaf_order, title, grouping)
        charts.show_chart(figure, "matrix", data=lambda: matrix_table(distances), height="stretch")


def show_mean(run: Analysis) -> None:
    grouping = results.grouping()
    if not grouping.names:
        raise UnavailableError("There is no cluster to average. Choose a larger epsilon.")
    controls, chart = st.columns([0.3, 0.7], gap="medium")
    with controls:
        sizes = grouping.sizes
        label = st.selectbox(
            "Group",
            np.argsort(-sizes, kind="stable").tolist(),
            format_func=lambda k: f"{grouping.names[k]} ({counted(int(sizes[k]), 'sequence')})",
        )
        shown = run.replace(distance="wasserstein", dimension=_choose_dimension(run), epsilon=None)
    rows = grouping.members(label)
    with chart:
        diagrams = jobs.need(Analysis.diagrams.task(shown), "Making diagrams", note=_cost(shown))
        mean = jobs.need(run.task(Analysis.mean_diagram, shown, rows), "Averaging the diagrams")
        ranked = np.argsort(-mean.distances, kind="stable")
        members = {grouping.ids[row]: diagrams[row] for row in rows[ranked]}
        figure = mean_figure(mean.diagram, members, theme.group_colour(grouping.slots[label]))
        charts.show_chart(figure, "mean diagram", height="stretch")
    with controls:
        ids = [grouping.ids[row] for row in rows[ranked]]
        st.dataframe(
            pd.DataFrame({"Member": ids, "From the mean": mean.distances[ranked]}),
            hide_index=True,
            height=min(35 * len(rows) + 38, 283),
            column_config={"From the mean": st.column_config.NumberColumn(format="%.3g")},
        )
        st.caption("Wasserstein distance of order 2, which the mean minimises.")


def _choose_protein(run: Analysis, label: str, default: int) -> int:
    ids = run.sequences.ids
    return ids.index(widgets.choice(label, ids, f"diagram-{label}", index=default, width=340))


def _choose_dimension(run: Analysis) -> Dimension:
    chosen = st.segmented_control(
        "Features",
        list(FEATURES),
        default=run.settings.dimension,
        required=True,
        format_func=lambda dimension: f"H{dimension}",
        key="diagram-dimension",
        help="H0 components, H1 loops or H2 voids.",
        persist_state="session",
    )
    return cast(Dimension, int(chosen))


def _choose_comparison(run: Analysis) -> Dimension:
    dimension = _choose_dimension(run)
    with st.container(horizontal=True, wrap=False):
        wasserstein_controls()
    return dimension


def _cloud(run: Analysis, row: int, label: str) -> ResidueCloud:
    return jobs.need(run.task(cloud_of, alone(run, row)), label)


def _cost(run: Analysis) -> str:
    seconds = estimate_seconds(run.sequences, run.settings.dimension)
    return f"the diagrams take {describe_seconds(seconds)}" if run.settings.dimension else ""
