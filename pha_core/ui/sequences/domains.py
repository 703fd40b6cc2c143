"""The sequences' domains, and cutting the family down to one."""

import streamlit as st

from pha_core.curation.domains.result import Domains
from pha_core.figures.domains import domain_figure, domain_table
from pha_core.ui import charts, options, results, state, text, widgets
from pha_core.views.curation import domain_caption, shared_domains
from pha_core.workspace.cutting import cut_to_domain

_MOST_BUTTONS = 4
_CUTTING = (
    "Every copy becomes a sequence, named with its range. This work stays under Previous work."
)


def show_domains() -> None:
    st.caption(
        "A **domain** is a region that several sequences share, or that one repeats. An alignment "
        "cannot follow repeats or swapped orders, so align such proteins one domain at a time."
    )
    if not (found := shared_domains(results.work())):
        return
    st.markdown(text.plain(domain_caption(found)))
    if not found.copies:
        return
    drawing, cuts = st.columns([7, 4], gap="large")
    with drawing:
        numbers = state.workspace().numberings
        figure = state.task(domain_figure, found, numbers).result()
        charts.show_chart(
            figure,
            "domains",
            data=lambda: domain_table(found, numbers),
            on_select=state.select,
            lasso=False,
        )
    with cuts:
        for number in found.numbers[:_MOST_BUTTONS]:
            _cut_button(found, number)
        if rarer := found.numbers[_MOST_BUTTONS:]:
            with st.popover(f"{len(rarer):,} more", width="stretch"):
                for number in rarer:
                    _cut_button(found, number)
        st.caption(_CUTTING)
        options.control("curation_domains")


def _cut_button(found: Domains, number: int) -> None:
    st.button(
        f"**Cut to domain {number}**  \n{found.summary(number).capitalize()}",
        key=f"cut-{number}",
        width="stretch",
        wrap=True,
        on_click=widgets.guarded(
            lambda: state.load(cut_to_domain(state.workspace(), found, number))
        ),
    )
