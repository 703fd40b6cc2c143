"""The similarity network, in place of the Epsilon page's figure."""

import streamlit as st

from pha_core.ui import charts, jobs, results, state, widgets
from pha_core.views import clusters as chosen
from pha_core.views.work import Work


def show_network() -> None:
    work = results.work()
    network = jobs.maybe(chosen.laying_out(work), "Laying out the network")
    if network is None:
        return
    plain = Work(work.workspace, work.run)  # files are made outside the page's run
    with st.container(key="chart-network", gap=None):
        charts.show_plot(
            chosen.network_of(work, network),
            "network",
            "stretch",
            "network",
            lambda ids: state.select(network.folded_with(ids)),
            lasso=True,
        )
        with st.container(horizontal=True, vertical_alignment="center", key="saves-network"):
            folded = f" Sequences within {network.folded_within:.2g} may share a dot."
            st.caption(
                "Lines join sequences within epsilon." + folded * (network.folded_within > 0),
                width="stretch",
            )
            st.html('<button class="pha-save-svg">SVG</button>', width="content")
            widgets.download(
                "GraphML", lambda: chosen.graphml(plain), "network.graphml", type="tertiary"
            )
