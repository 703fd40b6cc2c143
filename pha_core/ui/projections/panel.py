"""The parts of the Projections page."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from pha_core.family.labels import agreement
from pha_core.family.logo import ColumnNumbering
from pha_core.family.projection import Projection
from pha_core.family.space import Space
from pha_core.figures import family_tables as tables
from pha_core.figures import projection as figures
from pha_core.figures.points import Shading
from pha_core.grouping import Grouping
from pha_core.ui import charts, jobs, options, results, state, text
from pha_core.ui.groups_panel import show_labels
from pha_core.workspace.labels import own_groups

_CHECK_HEIGHT = 300


def explain_colouring(colouring: Grouping | Shading) -> None:
    by_silhouette = state.workspace().options.projections.colour == "silhouette"
    if by_silhouette and isinstance(colouring, Shading) and np.isnan(colouring.values).all():
        st.caption("Silhouettes are undefined: they need two clusters or more, not all single.")


def show_projection(
    projection: Projection, colouring: Grouping | Shading, grouping: Grouping, *, alone: bool
) -> None:
    figure = figures.projection_figure(projection, colouring, state.workspace().selected_ids)
    charts.show_chart(
        figure,
        projection.method,
        data=lambda: tables.coordinates_table(projection, grouping),
        height="stretch" if alone else 380,
        on_select=state.select,
    )
    facts = [
        f"Stress **{projection.stress:.2f}**",
        f"trustworthiness **{projection.trustworthiness:.2f}**",
    ]
    if projection.components:
        shown = projection.components.explained[: projection.coordinates.shape[1]]
        facts.append(f"**{shown.sum():.0%}** of the variance")
    if projection.neighbours:
        facts.append(f"{projection.neighbours} neighbours")
    if projection.coordinates.shape[1] == 3:
        facts.append("drag to turn; the lasso needs 2-D")
    st.caption(" · ".join(facts))


def show_checks(projections: Sequence[Projection]) -> None:
    """A Shepard plot for each picture, and the scree plot of PCA."""
    checks = {f"Shepard {each.method}": figures.shepard_figure(each) for each in projections}
    for each in projections:
        if each.components:
            dimensions = each.coordinates.shape[1]
            checks["scree"] = figures.scree_figure(each.components.explained, dimensions)
    across = 3 if len(checks) in (3, 5) else 2
    places = [place for _ in range(0, len(checks), across) for place in st.columns(across)]
    for (name, figure), place in zip(checks.items(), places, strict=False):
        with place:
            charts.show_chart(figure, name, height=_CHECK_HEIGHT)
    if checks:
        st.caption("Shepard plot: each dot is a pair, drawn too close if below the line.")


def show_loadings(space: Space, projection: Projection) -> None:
    """Only PCA of the alignment has loadings that belong to positions."""
    loadings, cells = projection.components.loadings if projection.components else None, space.cells
    if loadings is None or cells is None:
        return
    alignment = results.alignment()
    workspace = state.workspace()
    numbering = ColumnNumbering.of(alignment, workspace.reference_row, workspace.numberings)
    st.subheader("What each axis is made of", anchor=False)
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption(
            "A residue above the line moves the sequences that have it up this axis, and one "
            "below moves them down. Drag over letters to select their columns."
        )
        axis = options.buttons("projections_axis", label_visibility="collapsed") - 1
    charts.show_chart(
        figures.loadings_figure(loadings, cells, numbering, axis),
        "loadings",
        data=lambda: tables.loadings_table(loadings, cells, numbering),
        height=_CHECK_HEIGHT,
        on_select=lambda columns: state.select_columns(alignment, set(map(int, columns))),
    )


def show_agreement() -> None:
    st.subheader("Your labels against the clusters", anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        show_labels()
    groups = own_groups(state.workspace())
    if groups is None:
        right.caption("Upload labels, or name a selection, to see how well the clusters match.")
        return
    with right:
        clusters = Grouping.of_clusters(results.clusters())
        found = jobs.need(results.analysis().task(agreement, groups, clusters), "Comparing labels")
        st.markdown(
            f"{text.plain(groups.title)}: adjusted Rand index **{found.adjusted_rand:.2f}**, "
            f"purity **{found.purity:.0%}**",
            help="Over the labelled sequences. The index is 1 for the same groups and about 0 by "
            "chance. Purity is the share whose label is the commonest in their cluster.",
        )
        table = tables.agreement_table(found, groups, clusters)
        st.dataframe(table, hide_index=True, height=min(len(table), 6) * 35 + 38)
