"""The four views of the Diagrams page."""

import streamlit as st

from pha_core.analysis.second_opinion import distance_name
from pha_core.figures.cluster_tables import bar_table, matrix_table
from pha_core.figures.diagram import barcode_figure, diagram_figure
from pha_core.figures.heatmap import residue_map_figure
from pha_core.topology.wasserstein import DIAGONAL
from pha_core.ui import charts, options, text
from pha_core.ui.wasserstein_controls import wasserstein_controls
from pha_core.views import diagrams as chosen
from pha_core.views.work import Work
from pha_core.wording import counted


def show_protein(work: Work) -> None:
    row = chosen.chosen_rows(work)[0]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _choose_protein(work, "diagrams_protein", row)
        options.control("diagrams_features", st.segmented_control, selection_mode="multi")
    cloud, diagrams = chosen.cloud(work, row), chosen.protein_diagrams(work)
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


def show_pair(work: Work) -> None:
    controls, chart = st.columns([0.3, 0.7], gap="medium")
    with controls:
        first, second = chosen.chosen_rows(work)
        _choose_protein(work, "diagrams_protein", first)
        _choose_protein(work, "diagrams_other", second)
        dimension = _choose_comparison(work)
    with chart:
        matching, figure = chosen.chosen_matching(work)
        charts.show_chart(figure, "matching", height="stretch")
    with controls:
        st.metric(f"Wasserstein distance in H{dimension}", f"{matching.distance:.4g}")
        lone = int((matching.pairs == DIAGONAL).any(axis=1).sum())
        st.caption(
            f"{counted(len(matching.pairs) - lone, 'pair')} of bars matched, and {lone:,} sent to "
            "the diagonal. No other matching costs less."
        )


def show_matrix(work: Work) -> None:
    controls, chart = st.columns([0.3, 0.7], gap="medium")
    with controls:
        shown = work.run
        names = {
            "clustered": f"{distance_name(shown.settings)}, as used for the clusters",
            "wasserstein": "wasserstein, with features of your choice",
        }
        if options.control("diagrams_matrix", st.radio, offered=names) == "wasserstein":
            _choose_comparison(work)
            shown = chosen.plain_wasserstein(work)
        st.caption(
            "Each cell compares two proteins, and bright squares on the diagonal are groups of "
            "similar ones. The stripe shows the groups chosen in the sidebar."
        )
    with chart:
        figure, distances = chosen.matrix_of(work, shown), shown.distances
        charts.show_chart(
            figure,
            chosen.matrix_name(shown.settings),
            data=lambda: matrix_table(distances),
            height="stretch",
            key="matrix",
        )


def show_mean(work: Work) -> None:
    group = chosen.averaged_group(work)
    controls, chart = st.columns([0.3, 0.7], gap="medium")
    with controls:
        options.groups("diagrams_group", work.grouping(), [group])
        _choose_dimension(work)
    with chart:
        figure, members = chosen.chosen_mean(work)
        charts.show_chart(figure, "mean diagram", height="stretch")
    with controls:
        st.dataframe(
            members,
            hide_index=True,
            height=min(35 * len(members) + 38, 283),
            column_config={"From the mean": st.column_config.NumberColumn(format="%.3g")},
        )
        st.caption("Wasserstein distance of order 2, which the mean minimises.")


def _choose_protein(work: Work, name: str, row: int) -> None:
    ids = work.run.sequences.ids
    options.control(name, shown=ids[row], offered=ids, width=340)


def _choose_dimension(work: Work) -> int:
    return int(options.buttons("diagrams_dimension", shown=chosen.chosen_dimension(work)))


def _choose_comparison(work: Work) -> int:
    dimension = _choose_dimension(work)
    with st.container(horizontal=True, wrap=False):
        wasserstein_controls()
    return dimension
