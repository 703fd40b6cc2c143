"""The "How this was built" panel."""

import streamlit as st

from pha_core.errors import UnavailableError
from pha_core.figures import alignment_evidence as figures
from pha_core.settings import CHOICES
from pha_core.types.alignment import Alignment
from pha_core.ui import charts, jobs, options, results, state, text, widgets
from pha_core.views import alignment as chosen
from pha_core.views.work import Work

_HITS = {"posterior": "Order-aware probabilities", "cosine": "Raw cosine similarity"}


def show_evidence(alignment: Alignment) -> None:
    with text.explained():
        if state.workspace().keeps_alignment:
            raise UnavailableError(
                "This is the alignment you brought, so PHA has no hits or guideposts for it."
            )
        _show_pair(results.work(), alignment)
        if not jobs.is_updating():  # or it would trace the next alignment over this one
            _show_window(results.work(), alignment)


def _show_pair(work: Work, alignment: Alignment) -> None:
    run, rows = work.run, chosen.chosen_pair(work)
    controls, chart = st.columns([2, 3], gap="large")
    with controls:
        st.subheader("1. Hits between two sequences", anchor=False)
        st.caption(
            "The model describes each residue by 128 features. Where two sequences correspond, "
            "their map shows a diagonal. Two residues that are each other's best match are a "
            "**reciprocal best hit**. The other sequences then vote, and may overrule it."
        )
        for side, name, row in zip(st.columns(2), ("down", "across"), rows, strict=True):
            with side:
                options.control(
                    f"alignment_{name}", shown=alignment.ids[row], offered=alignment.ids
                )
        widgets.setting(
            st.radio,
            "hits",
            "Build the alignment from",
            options=CHOICES["hits"],
            format_func=_HITS.get,
        )
        if run.settings.hits == "cosine":
            widgets.setting(
                st.slider,
                "cosine_threshold",
                "Lowest cosine of a hit",
                min_value=-1.0,
                max_value=1.0,
            )
        else:
            options.control("alignment_probabilities")
    with chart:
        if found := jobs.maybe(chosen.pairing(work), "Comparing the two sequences"):
            charts.show_chart(
                figures.pair_figure(
                    found, alignment, chosen.maps_probabilities(work), work.workspace.numberings
                ),
                "pair-map",
                data=lambda: figures.pair_table(found, alignment, work.workspace.numberings),
                height=470,
            )
            if found.step > 1:
                st.caption(f"Each cell shows the highest of {found.step} × {found.step} pairs.")


def _show_window(work: Work, alignment: Alignment) -> None:
    st.subheader("2. The network of hits", anchor=False)
    if alignment.width > 1:
        _choose_window(work, alignment)
    found = jobs.maybe(chosen.tracing(work, alignment), "Tracing the hits")
    if not found:
        return
    voting = f"{found.voters:,} distinct sequences that represent the family"
    st.caption(
        "Each line is a reciprocal best hit after the vote; faint ones are weak. Residues that "
        "strong hits tie together, one from each sequence at most, form a **guidepost**."
        + (
            f" Shown are {len(found.rows)} of the {voting}; select two or more of them in the "
            "viewer to choose."
            if len(found.rows) < len(alignment)
            else ""
        )
    )
    charts.show_chart(
        figures.network_figure(found, alignment, work.workspace.numberings),
        "hit-network",
        data=lambda: figures.network_table(found, alignment, work.workspace.numberings),
    )
    st.subheader("3. The order of the guideposts", anchor=False)
    st.caption(
        "An arrow leads from each guidepost to the next along a sequence. Columns can follow the "
        "arrows only if these never run in a circle (a directed acyclic graph, or **DAG**), so "
        "the weakest guidepost of any cycle is refused. The viewer marks the largest."
    )
    charts.show_chart(
        figures.dag_figure(found), "guideposts", data=lambda: figures.dag_table(found)
    )


def _choose_window(work: Work, alignment: Alignment) -> None:
    first, count = chosen.traced_columns(work, alignment)
    left, right = st.columns([3, 1], gap="large")
    with left:
        options.control(
            "alignment_window_start",
            st.slider,
            shown=first + 1,
            to_option=lambda new: work.workspace.anchors_of(alignment, [new - 1])[0],
            min_value=1,
            max_value=alignment.width,
        )
    with right:
        options.control("alignment_window_width", shown=count)
