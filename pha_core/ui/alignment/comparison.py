"""Comparing the alignment with an uploaded one."""

from dataclasses import dataclass

import streamlit as st

from pha_core.alignment.compare import Comparison, compare
from pha_core.errors import PhaError
from pha_core.figures.alignment_cells import DISAGREEMENT
from pha_core.figures.alignment_tables import dispute_table
from pha_core.formats.other_alignment import parse_counterpart
from pha_core.formats.tables import format_frame
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences
from pha_core.ui import charts, results, state, text
from pha_core.ui.alignment.view import COLOURING_KEY
from pha_core.ui.sequences import input_panel

_UPLOAD = "compared-upload"


@dataclass(frozen=True)
class _Upload:
    """A file, and the loaded sequences that it was meant for."""

    name: str
    data: bytes
    sequences: Sequences


def current_comparison(alignment: Alignment) -> Comparison | None:
    """None without a usable upload. The panel gives the reason."""
    try:
        return _compare(alignment, upload)[0] if (upload := _upload()) else None
    except PhaError:
        return None


def show_comparison(alignment: Alignment) -> None:
    upload = _upload()
    if not upload:
        input_panel.upload(
            "Upload another alignment of these sequences to see where the two disagree",
            "compared",
            _receive,
            help="From structures or another program, in any alignment format that PHA reads.",
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Compared with {text.literal(upload.name)}", width="content")
        st.button("Remove", icon=":material/close:", type="tertiary", on_click=_remove)
    with text.explained():
        comparison, notices = _compare(alignment, upload)
        for notice in notices:
            st.warning(text.plain(notice), icon=":material/warning:")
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
    table = dispute_table(comparison, state.workspace().reference_row)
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


def _compare(alignment: Alignment, upload: _Upload) -> tuple[Comparison, tuple[str, ...]]:
    run = results.analysis()
    other = run.task(_parse, upload, alignment.sequences).result()
    return run.task(compare, alignment, other).result(), other.sequences.notices


def _parse(upload: _Upload, sequences: Sequences) -> Alignment:
    return parse_counterpart(upload.data, sequences)


def _upload() -> _Upload | None:
    upload: _Upload | None = st.session_state.get(_UPLOAD)
    return upload if upload and upload.sequences is state.workspace().sequences else None


def _receive(data: bytes, name: str) -> None:
    st.session_state[_UPLOAD] = _Upload(name, data, state.workspace().sequences)
    st.session_state[COLOURING_KEY] = DISAGREEMENT


def _remove() -> None:
    del st.session_state[_UPLOAD]
