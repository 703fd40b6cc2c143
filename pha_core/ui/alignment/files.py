"""Trimming and downloading the alignment."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pha_core.alignment import trim
from pha_core.curation.annotated import Tracks
from pha_core.errors import UnavailableError
from pha_core.figures.alignment_colours import ColumnSummary
from pha_core.figures.alignment_tables import column_table
from pha_core.formats.choices import Format
from pha_core.formats.hmm import check_one_family
from pha_core.formats.tables import format_frame, format_id_map, safe_name
from pha_core.formats.writing import needs_id_map, writing_notices
from pha_core.types.alignment import Alignment
from pha_core.ui import options, results, state, text, widgets
from pha_core.views import alignment as chosen
from pha_core.views.work import Work
from pha_core.wording import counted

_USES: dict[Format, str] = {
    "afa": "Read by nearly every program.",
    "a3m": "For structure prediction. The reference comes first and sets the columns.",
    "sto": "For HMMER. Carries the tracks, and each residue's confidence.",
    "aln": "Blocks of 60 columns, for reading.",
    "phy": "For tree programs.",
}


def trimming_control(work: Work, alignment: Alignment) -> trim.Trimming | None:
    """None while no column is trimmed."""
    with widgets.Popover("Trim", icon=":material/content_cut:"):
        if alignment.confidence is not None:
            options.control("alignment_min_confidence")
        options.control("alignment_max_gaps")
        st.caption(
            "Trimmed columns are greyed in the viewer, and Download offers a trimmed file beside "
            "the whole one. Other pages keep using every column."
        )
        with text.explained():
            trimming = chosen.chosen_trimming(work, alignment)
            st.markdown(
                f"**{trimming.whole.width:,}** of {counted(alignment.width, 'column')} kept"
            )
            return None if trimming.kept.all() else trimming
    return None


def download_control(
    tracks: Tracks, summary: ColumnSummary, trimming: trim.Trimming | None
) -> None:
    workspace, alignment = state.workspace(), tracks.alignment
    with (
        widgets.Popover("Download", icon=":material/download:", type="primary"),
        st.container(width=380, gap="xsmall"),
    ):
        format = options.control("alignment_format")
        st.caption(f"{_USES[format]} Rows are whole sequences.")
        for notice in state.task(writing_notices, alignment.sequences, format).result():
            text.caution(text.plain(notice))
        if format == "sto":
            alignment = tracks.annotated
            trimming = trimming and trim.Trimming(alignment, trimming.kept)
        write = partial(chosen.file_text, format=format, reference=workspace.reference_id)
        _offer("Download alignment", format, lambda: write(alignment), True)
        rows = sorted(workspace.rows[name] for name in workspace.selected_ids)
        if rows:
            label = f"Download the {counted(len(rows), 'selected sequence')}"
            _offer(label, f"selected.{format}", lambda: write(_subset(alignment, rows)))
        if trimming:
            with text.explained():
                trimmed = (
                    results.analysis().task(trim.Trimming.for_format, trimming, format).result()
                )
                _offer(
                    "Download trimmed",
                    f"trimmed.{format}",
                    lambda: write(trimmed),
                )
                st.caption(text.plain(trimming.notice(format, workspace.reference_row)))
        if len(tracks):
            _offer("Tracks, as Jalview features", "features", tracks.to_jalview)
        if len(tracks) and trimming and format != "a3m":
            cut = partial(tracks.to_jalview, trimming)
            _offer("Jalview features of the trimmed rows", "trimmed.features", cut)
        _offer_profile(trimming.whole if trimming else alignment, rows)
        kept = trimming.kept if trimming else None
        _offer(
            "Table of columns",
            "columns.tsv",
            lambda: format_frame(
                column_table(
                    alignment, summary, workspace.reference_row, kept, workspace.numberings
                )
            ),
        )
        if needs_id_map(alignment.sequences, format):
            _offer("Map of ids", "ids.tsv", lambda: format_id_map(alignment.sequences))
            st.caption("This format needs unique names, so some differ from their headers.")


def _offer_profile(alignment: Alignment, rows: list[int]) -> None:
    """Of the selected rows, if there are several, and with trimmed columns as insertions."""
    label, name = "Profile HMM", state.workspace().name
    if len(rows) > 1:
        label, alignment = f"{label} of the {len(rows):,} selected", _subset(alignment, rows)
    try:
        check_one_family(alignment)
    except UnavailableError as error:
        st.caption(str(error))
    else:
        _offer(f"{label}, for HMMER", "hmm", lambda: chosen.profile_text(alignment, name))


def _subset(alignment: Alignment, rows: list[int]) -> Alignment:
    part = alignment.select_rows(rows)
    return part.select_columns(part.filled.sum(axis=0) > 0)


def _offer(label: str, ending: str, make: Callable[[], str], primary: bool = False) -> None:
    name = f"{safe_name(state.workspace().name)}.{ending}"
    widgets.download(label, make, name, type="primary" if primary else "secondary", width="stretch")
