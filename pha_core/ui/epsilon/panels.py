"""The panels beside the Epsilon page's figure."""

import re
from collections.abc import Iterable
from html import escape

import pandas as pd
import streamlit as st

from pha_core.analysis import Analysis
from pha_core.analysis.second_opinion import distance_name, second_opinions
from pha_core.clustering.agreement import adjusted_rand
from pha_core.clustering.clusters import Clusters
from pha_core.clustering.hierarchy import NOISE
from pha_core.figures.cluster_tables import LABEL, cluster_table, member_table, opinion_table
from pha_core.figures.diagram import FEATURES
from pha_core.formats.tables import format_frame, format_table
from pha_core.settings import CHOICES, HELP, Settings
from pha_core.ui import charts, jobs, state, text, widgets
from pha_core.ui.commands import show_commands
from pha_core.ui.wasserstein_controls import wasserstein_controls
from pha_core.wording import counted, shorten, without_accessions

_LISTED = 40  # clusters; the Members tab has all of them
_LISTED_LETTERS = 160  # of ids, which fill the two lines of a cell
_CLUSTERERS = {"dbscan": "DBSCAN", "kmeans": "k-means", "agglomerative": "Agglomerative"}


def show_settings() -> None:
    settings = state.workspace().settings
    widgets.linked(
        st.selectbox,
        "Distance",
        settings.distance,
        on_change=lambda new: state.change_settings(distance=new, dimension=0),
        key="setting-distance",
        options=CHOICES["distance"],
        help=HELP["distance"],
    )
    if state.workspace().keeps_alignment and settings.distance == "identity":
        st.caption("Chosen for an alignment that you bring, because it needs no model.")
    if settings.distance == "wasserstein":
        widgets.setting(
            st.selectbox, "dimension", "Features", options=list(FEATURES), format_func=FEATURES.get
        )
        wasserstein_controls()
    widgets.setting(st.number_input, "min_samples", "Minimum neighbours", min_value=1)
    widgets.setting(
        st.selectbox, "clusterer", "Method", options=list(_CLUSTERERS), format_func=_CLUSTERERS.get
    )
    if settings.clusterer != "dbscan":
        widgets.setting(
            st.number_input,
            "cluster_count",
            "Number of clusters",
            min_value=1,
            placeholder="As many as DBSCAN finds",
        )
    with st.popover("As a command", icon=":material/terminal:", type="tertiary"):
        show_commands()


def show_clusters(run: Analysis, clusters: Clusters) -> None:
    outliers = jobs.maybe(Analysis.outliers.task(run), "Looking for outliers")
    if outliers is None:
        return
    table = cluster_table(clusters, outliers)
    shared, alone = table[table["Size"] > 1], table[table["Size"] == 1]
    rows = [
        _table_row(clusters.slots[label], name, size, score_text(score), members, strays, [label])
        for name, size, score, members, strays, label in shared[:_LISTED].itertuples(index=False)
    ]
    if len(shared) > _LISTED:
        rows.append(f'<tr><td colspan="6">and {len(shared) - _LISTED:,} more, no larger</td></tr>')
    noise = [clusters.ids[row] for row in (clusters.labels == NOISE).nonzero()[0]]
    for name, ids, labels in ("Alone", alone["Members"], alone[LABEL]), ("Noise", noise, [NOISE]):
        if len(ids):
            rows.append(_table_row(-1, name, len(ids), "–", ", ".join(ids), "", labels))
    in_file = f'<span title="{LABEL}, which Data downloads">In file</span>'
    _show_table([*table.columns[:-1], in_file], rows, "pha-clusters")
    pairs = list(zip(clusters.ids, clusters.labels.tolist(), strict=True))
    charts.downloads("clusters", tsv=lambda: format_table(("id", "cluster"), pairs))


def _table_row(
    slot: int, name: str, size: int, score: str, members: str, strays: str, labels: Iterable[int]
) -> str:
    lists = without_accessions(members), without_accessions(strays), ", ".join(map(str, labels))
    cells = [
        text.swatch(slot) + escape(shorten(re.sub(r"^Cluster (?=\d+$)", "", name), 18)),
        f"{size:,}",
        score,
        *(f"<div>{escape(shorten(k, _LISTED_LETTERS))}</div>" if k else "–" for k in lists),
    ]
    return _cells(cells)


def _cells(cells: Iterable[str], tag: str = "td") -> str:
    return f"<tr>{''.join(f'<{tag}>{each}</{tag}>' for each in cells)}</tr>"


def _show_table(heads: list[str], rows: list[str], kind: str = "") -> None:
    """Of HTML, which unlike a data frame fits itself to a narrow panel."""
    table = f"<table>{_cells(heads, 'th')}{''.join(rows)}</table>"
    st.html(f'<div class="pha-table {kind}">{table}</div>')


def show_members(run: Analysis, clusters: Clusters) -> None:
    outliers = jobs.maybe(Analysis.outliers.task(run), "Looking for outliers")
    if outliers is None:
        return
    table = member_table(clusters, outliers)
    st.dataframe(
        table,
        hide_index=True,
        height=min(35 * len(table) + 38, 320),
        placeholder="undefined",
        column_config={
            "id": "Id",
            "shown as": "Cluster",
            "cluster": st.column_config.NumberColumn("In file", help=f"{LABEL}."),
            "silhouette": st.column_config.NumberColumn("Silhouette", format="%.2f"),
            "distance from centre": st.column_config.NumberColumn("From centre", format="%.3g"),
            "outlier": "Outlier",
        },
        column_order=("id", "shown as", "silhouette", "distance from centre", "outlier", "cluster"),
    )
    strays = [name for name, stray in zip(clusters.ids, outliers.mask, strict=True) if stray]
    if strays:
        label = f"Select {counted(len(strays), 'outlier')}"
        st.button(label, type="tertiary", on_click=state.select, args=(strays,))
    charts.downloads("members", tsv=lambda: format_frame(table))


def show_second_opinion(run: Analysis, clusters: Clusters) -> None:
    task = run.task(second_opinions, run.replace(epsilon=None))
    opinions = jobs.maybe(task, "Clustering with the other distances")
    if opinions is None:
        return
    table = opinion_table(opinions, clusters)
    rows = [
        _cells([escape(name), f"{shared:,}", f"{alone:,}", *map(score_text, scores)])
        for name, shared, alone, *scores in table.itertuples(index=False)
    ]
    _show_table([*table.columns[:-1], "Length"], rows)
    st.caption(
        "Each distance clusters at its own suggested epsilon. **Agreement** with your clusters is "
        "the adjusted Rand index: 1 is the same, 0 is chance. **Length** is its rank "
        "correlation with the difference in sequence length."
    )
    if (follows := opinions[0].length_correlation) is not None:
        share = "closely" if follows >= 0.7 else "in part" if follows >= 0.4 else "very little"
        st.markdown(
            f"Here, the {opinions[0].distance} distance follows length **{share}**."
            + " Relatives often have like lengths, so compare with `identity`." * (follows >= 0.7)
        )
    charts.downloads("second opinion", tsv=lambda: format_frame(table))


def pin_button(clusters: Clusters) -> None:
    workspace = state.workspace()
    current = workspace.settings.replace(epsilon=clusters.epsilon)
    st.button(
        "Pinned" if current in workspace.pinned else "Pin",
        icon=":material/push_pin:",
        key="pin",
        disabled=current in workspace.pinned,
        on_click=lambda: state.update(pinned=(*workspace.pinned, current)),
    )


def show_pinned(run: Analysis, clusters: Clusters) -> None:
    pinned = state.workspace().pinned
    if not pinned:
        st.caption("**Pin** these settings, change them, and see here how the clusters compare.")
    for number, settings in enumerate(pinned):
        with st.container(border=True, gap="xxsmall"):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.markdown(_describe(settings), width="stretch")
                restore = widgets.guarded(lambda chosen: state.update(settings=chosen))
                st.button(
                    "Use", f"use-{number}", type="tertiary", on_click=restore, args=(settings,)
                )
                st.button(
                    "Remove", f"unpin-{number}", type="tertiary", on_click=_unpin, args=(settings,)
                )
            other = Analysis(run.kept_alignment or run.sequences, settings, store=run.store)
            if found := jobs.maybe(Analysis.clusters.task(other), f"Clustering pin {number + 1}"):
                st.caption(
                    f"{found.describe()} · silhouette {score_text(found.silhouette)}"
                    f" · agreement (ARI) {adjusted_rand(found.labels, clusters.labels):.2f}"
                )


def _unpin(settings: Settings) -> None:
    state.update(pinned=tuple(each for each in state.workspace().pinned if each != settings))


def _describe(settings: Settings) -> str:
    parts = [distance_name(settings), text.plain(settings.model)]
    for name in ("layer", "order", "norm", "min_samples", "clusterer", "cluster_count"):
        if getattr(settings, name) != getattr(Settings, name):
            parts.append(f"{name.replace('_', ' ')} {getattr(settings, name)}")
    epsilon = f"{settings.epsilon:.4g}" if settings.epsilon else "as suggested"
    return " · ".join([f"**ε {epsilon}**", *parts])


def score_text(value: float | None) -> str:
    return "undefined" if pd.isna(value) else f"{value:.2f}"
