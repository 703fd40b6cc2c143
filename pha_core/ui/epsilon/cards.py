"""One cluster's card, with its name and its files."""

from html import escape

import streamlit as st

from pha_core.analysis import Analysis
from pha_core.clustering.clusters import Clusters
from pha_core.figures.cards import card_facts
from pha_core.formats.tables import format_frame, safe_name
from pha_core.ui import jobs, results, state, text, widgets
from pha_core.views import clusters as chosen
from pha_core.views.work import Work
from pha_core.workspace import Members


def show_card(run: Analysis, clusters: Clusters) -> None:
    work = Work(state.workspace(), run)  # files are made outside the page's run
    with text.explained():
        label = chosen.chosen_label(results.work())
        _show_choice(clusters, label)
        if cards := jobs.maybe(chosen.describing(work, label), "Describing the cluster"):
            facts = card_facts(cards[0], clusters, chosen.label_groupings(work.workspace))
            rows = "".join(f"<dt>{escape(a)}</dt><dd>{escape(b)}</dd>" for a, b in facts)
            st.html(f'<dl class="pha-card">{rows}</dl>')
        _show_files(work, clusters, label)


def _show_choice(clusters: Clusters, label: int) -> None:
    def choose(new: int) -> None:
        state.choose(epsilon_card=Members(clusters.names[new], clusters.ids_in(new)))

    def rename(name: str) -> None:
        state.keep(state.workspace().with_cluster_name(name, clusters.ids_in(label)))
        choose(label)

    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        widgets.linked(
            st.selectbox,
            "Cluster to describe",
            label,
            on_change=choose,
            key="epsilon-card",
            options=chosen.shared_labels(clusters),
            format_func=lambda each: clusters.names[each],
            label_visibility="collapsed",
        )
        widgets.linked(
            st.text_input,
            "Name this cluster",
            dict(clusters.given).get(label, ""),
            on_change=rename,
            key="cluster-name",
            placeholder="Give it a name",
            label_visibility="collapsed",
        )
        st.button("Select", on_click=state.select, args=(clusters.ids_in(label),))


def _show_files(work: Work, clusters: Clusters, label: int) -> None:
    rows, name = (clusters.labels == label).nonzero()[0], safe_name(clusters.names[label])
    with st.container(horizontal=True, horizontal_alignment="right", key="saves-row-cards"):
        for words, make, file_name in (
            ("FASTA", lambda: chosen.fasta_of(work, rows), f"{name}.fa"),
            ("Representatives", lambda: chosen.representatives(work), "representatives.fa"),
            ("All clusters", lambda: chosen.cluster_archive(work), "clusters.zip"),
            ("Data", lambda: format_frame(chosen.all_cards(work)), "cluster-cards.tsv"),
        ):
            widgets.download(words, make, file_name, key=f"card-{words}", type="tertiary")
