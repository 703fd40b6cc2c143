"""Choose epsilon from the gaps, and watch the clusters follow."""

import streamlit as st

from pha_core.figures.cluster_tables import sweep_table
from pha_core.figures.sweep import sweep_figure
from pha_core.ui import charts, options, results, state, text, widgets
from pha_core.ui.epsilon import cards, network, panels
from pha_core.ui.epsilon_slider import epsilon_box, epsilon_slider
from pha_core.ui.frame import ASSETS
from pha_core.views.clusters import label_curve
from pha_core.wording import counted

text.header(
    "Epsilon",
    "Sequences closer than epsilon share a cluster. Choose it in a gap, where nothing changes.",
    """
Imagine epsilon growing from 0. At first every sequence is alone; each time two groups come within
reach they merge, until one is left. All four parts of the figure share this axis.

- **H0 diagram.** Every sequence is born at 0, and each dot is a death: a merge. A **gap** is a
  stretch with no dot, where the clusters hold still. The best gaps are shaded; click one, or type
  an epsilon beside the slider. ★ is the suggested one. If the set has several **levels**,
  such as superfamilies and their families, each is offered by name, with its number of clusters.
  In the grey stretch marked **chance**, unrelated proteins come as close as related ones.
- **Dendrogram.** Who merges with whom. The branches that the epsilon line cuts are the clusters.
- **Silhouette.** From −1 to 1: how much nearer a sequence is to its own cluster than to the next.
  Below 0 it would fit better elsewhere. A sequence that is alone scores 0, and noise is left out.
  It is undefined when all are in one cluster, or all are alone.
- **Agreement** with your labels, if you have any, is 1 where the clusters are just those, and 0
  for chance.
- **Network** draws each sequence as a dot, with lines to those within epsilon. Drag to select.
- **Cards** describe one cluster, and let you name it. It **lives** over the range of epsilon in
  which it has just these members. It **returns** if it is found again with a fifth of the
  sequences left out. **Nearest** is the one link, or bridging sequence, to the next cluster.
- **Outliers** lie unusually far from their cluster's centre, and are aligned last. **Noise** is in
  no cluster, which happens only when you ask for more than one minimum neighbour. A sequence that
  is **alone** has no other within epsilon, and is not counted as a cluster.
- Clusters are numbered from the largest. **In file** is their label in `clusters.tsv`, which counts
  from 0 in input order and gives each lone sequence a label too.
""",
)
run = results.analysis()
st.html(ASSETS / "topology.css")
# The settings come first, so that they stay in reach if they are what a refusal is about.
with st.sidebar:
    panels.show_settings()
sweep, clusters = results.sweep(), results.clusters()


def use_gap(middles: list[float]) -> None:
    if middles:
        use_epsilon(middles[-1])


def use_epsilon(epsilon: float | None) -> None:
    state.change_settings(epsilon=None if epsilon == sweep.suggested else epsilon)


left, right = st.columns([0.62, 0.38], gap="medium")
with left:
    counts = sweep.shared_counts
    named = len(sweep.levels) > 1
    offered = [sweep.gaps[0], *sweep.levels] if named else sweep.gaps[:3]
    names = {
        gap.epsilon: (
            f"{gap.name}: {counts[sweep.step_at(gap.low)]:,}"
            if named and gap.name
            else f"{gap.epsilon:.15g}: {counted(counts[sweep.step_at(gap.low)], 'cluster')}"
        )
        + " ★" * (gap is sweep.gaps[0])
        for gap in sorted(offered, key=lambda gap: gap.low)
    }
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="gaps"):
        st.caption("Levels" if named else "Gaps", width="content")
        widgets.linked(
            st.pills,
            "Best gaps",
            next((g.epsilon for g in offered if g.low <= clusters.epsilon < g.high), None),
            on_change=use_epsilon,
            key="gap",
            options=list(names),
            format_func=names.get,
            label_visibility="collapsed",
            width="stretch",
            wrap=True,
        )
        as_network = options.control("epsilon_network")
    with st.container(key="epsilon-slider"):
        epsilon_slider(sweep)
        epsilon_box(sweep)
    if as_network:
        network.show_network()
    else:
        labels = label_curve(results.work())
        charts.show_chart(
            sweep_figure(sweep, clusters, labels),
            "epsilon",
            data=lambda: sweep_table(sweep, labels),
            height="stretch",
            on_select=use_gap,
            lasso=False,
        )

with right:
    with st.container(horizontal=True, wrap=False):
        st.metric("Clusters", f"{clusters.shared_count:,}")
        if clusters.alone_count or not clusters.noise_count:
            st.metric("Alone", f"{clusters.alone_count:,}")
        if clusters.noise_count:
            st.metric("Noise", f"{clusters.noise_count:,}")
        st.metric("Silhouette", panels.score_text(clusters.silhouette))
    if clusters.noise_count and clusters.silhouette is not None:
        st.caption(
            "The silhouette leaves the noise out, so it can rise merely because there is more."
        )
    with st.container(horizontal=True):
        verb = "Align with these clusters" if run.aligns_by_cluster else "Align"
        verb = "View the alignment" if run.kept_alignment else verb
        widgets.page_button(verb, "alignment", primary=True)
        panels.pin_button(clusters)
    with st.container(key="gap-advice"):
        (st.caption if sweep.clear else st.warning)(sweep.advice)
    tabs = {
        "clusters": panels.show_clusters,
        "cards": cards.show_card,
        "members": panels.show_members,
        "opinion": panels.show_second_opinion,
        "pins": panels.show_pinned,
    }
    options.tabs("epsilon_tab", tabs, run, clusters)
