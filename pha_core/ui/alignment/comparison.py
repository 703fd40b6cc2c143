"""Comparing the alignment with an uploaded one."""

import streamlit as st

from pha_core.alignment.compare import Comparison
from pha_core.errors import PhaError
from pha_core.figures.alignment_colours import DISAGREEMENT
from pha_core.figures.alignment_tables import dispute_table
from pha_core.formats.tables import format_frame
from pha_core.types.alignment import Alignment
from pha_core.ui import charts, results, state, text
from pha_core.ui.notices import show_notices
from pha_core.ui.uploads import upload_checked
from pha_core.views import alignment as chosen
from pha_core.views.work import Work
from pha_core.workspace import UploadedFile


def current_comparison(work: Work, alignment: Alignment) -> Comparison | None:
    """None without a usable upload. The panel gives the reason."""
    try:
        return chosen.chosen_comparison(work, alignment)[0]
    except PhaError:
        return None


def show_comparison(alignment: Alignment) -> None:
    file = state.workspace().compared
    if not file:
        upload_checked(
            "Upload another alignment of these sequences to see where the two disagree",
            "compared",
            chosen.counterpart_task,
            _keep,
            help="From structures or another program, in any alignment format that PHA reads.",
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Compared with {text.literal(file.name)}", width="content")
        st.button(
            "Remove",
            icon=":material/close:",
            type="tertiary",
            on_click=lambda: state.update(compared=None),
        )
    with text.explained():
        comparison, notices = chosen.chosen_comparison(results.work(), alignment)
        assert comparison
        show_notices(notices, "About the other alignment", "comparison")
        scores, disputes = st.columns([1, 2], gap="medium")
        with scores:
            _show_scores(comparison)
        with disputes:
            _show_disputes(comparison)


def _show_scores(comparison: Comparison) -> None:
    for name, value, meaning in (
        ("SP", comparison.sp, "Share of the file's residue pairs that are paired here"),
        ("TC", comparison.tc, "Share of the file's columns that are reproduced whole"),
        ("Reverse SP", comparison.precision, "Share of the pairs here that are in the file"),
    ):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.metric(name, f"{value:.3f}", width=90)
            st.caption(meaning)


def _show_disputes(comparison: Comparison) -> None:
    workspace = state.workspace()
    table = dispute_table(comparison, workspace.reference_row, workspace.numberings)
    if table.empty:
        st.success("No column has less than 80% agreement.", icon=":material/check:")
        return

    def select() -> None:
        picked = table.iloc[st.session_state["disputes"]["selection"]["rows"]]
        stretches = map(range, picked["From column"] - 1, picked["To column"])
        state.select_columns(comparison.test, [column for each in stretches for column in each])

    st.caption(
        "Stretches with under 80% agreement, with their positions in the reference sequence. "
        "Tick one to select it in the viewer."
    )
    share = st.column_config.ProgressColumn(format="%.2f", min_value=0, max_value=1, width=115)
    st.dataframe(
        table,
        hide_index=True,
        height=250 if len(table) > 6 else "content",
        column_config={"Agreement": share, "Confidence": share},
        key="disputes",
        on_select=select,
        selection_mode="single-row",
    )
    charts.downloads("disagreements", tsv=lambda: format_frame(table.round(4)))


def _keep(file: UploadedFile, _: Alignment) -> None:
    state.update(compared=file)
    state.choose(alignment_colours=DISAGREEMENT)
