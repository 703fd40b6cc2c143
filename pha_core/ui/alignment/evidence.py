"""The "How this was built" panel."""

import streamlit as st

from pha_core.analysis.evidence import MOST_COLUMNS, pair_evidence, window_evidence
from pha_core.errors import UnavailableError
from pha_core.figures import alignment_evidence as figures
from pha_core.figures.alignment_tables import usual_columns, usual_pair
from pha_core.settings import CHOICES
from pha_core.tasks import digest
from pha_core.types.alignment import Alignment
from pha_core.ui import charts, jobs, results, state, text, widgets

_FEWEST_COLUMNS = 10
_HITS = {"posterior": "Order-aware probabilities", "cosine": "Raw cosine similarity"}


def show_evidence(alignment: Alignment) -> None:
    with text.explained():
        if state.workspace().keeps_alignment:
            raise UnavailableError(
                "This is the alignment you brought, so PHA has no hits or guideposts for it."
            )
        _show_pair(alignment)
        if not jobs.is_updating():  # or it would trace the next alignment over this one
            _show_window(alignment)


def _show_pair(alignment: Alignment) -> None:
    run, usual = results.analysis(), usual_pair(state.workspace())
    controls, chart = st.columns([2, 3], gap="large")
    with controls:
        st.subheader("1. Hits between two sequences", anchor=False)
        st.caption(
            "The model describes each residue by 128 features. Where two sequences correspond, "
            "their map shows a diagonal. Two residues that are each other's best match are a "
            "**reciprocal best hit**. The other sequences then vote, and may overrule it."
        )
        first, second = (
            alignment.ids.index(side.selectbox(label, alignment.ids, row))
            for side, label, row in zip(st.columns(2), ("Down", "Across"), usual, strict=True)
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
            probability = False
        else:
            probability = st.toggle("Map the probabilities, not the similarities")
    with chart:
        task = run.task(pair_evidence, run.replace(epsilon=None), first, second)
        if found := jobs.maybe(task, "Comparing the two sequences"):
            charts.show_chart(
                figures.pair_figure(found, alignment, probability),
                "pair-map",
                data=lambda: figures.pair_table(found, alignment),
                height=470,
            )
            if found.step > 1:
                st.caption(f"Each cell shows the highest of {found.step} × {found.step} pairs.")


def _show_window(alignment: Alignment) -> None:
    run, workspace = results.analysis(), state.workspace()
    st.subheader("2. The network of hits", anchor=False)
    columns = _column_range(alignment)
    wanted = tuple(workspace.rows[name] for name in workspace.selected_ids)
    found = jobs.maybe(run.task(window_evidence, run, columns, wanted), "Tracing the hits")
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
        figures.network_figure(found, alignment),
        "hit-network",
        data=lambda: figures.network_table(found, alignment),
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


def _column_range(alignment: Alignment) -> range:
    """It starts from the viewer's selection, and returns there whenever that changes."""
    every, columns = range(alignment.width), usual_columns(alignment)
    if selected := state.workspace().selected_columns(alignment):
        margin = max(0, _FEWEST_COLUMNS - (selected[-1] - selected[0])) // 2
        columns = every[max(0, selected[0] - margin) : selected[-1] + margin + 1][:MOST_COLUMNS]
    if alignment.width == 1:
        return every
    key, (left, right) = digest([every, columns]), st.columns([3, 1], gap="large")
    first = left.slider(
        "First column, or select columns in the viewer",
        1,
        alignment.width,
        columns.start + 1,
        key=f"first-{key}",
    )
    count = right.slider("Columns shown", 1, MOST_COLUMNS, len(columns), key=f"count-{key}")
    return every[first - 1 :][:count]
