"""The loaded sequences: what was changed on the way in, their table, and exclusion."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pha_core.examples import EXAMPLES
from pha_core.formats import format_sequences
from pha_core.formats.ids import renamed
from pha_core.formats.tables import format_id_map
from pha_core.limits import check_alignable
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences
from pha_core.ui import state, text, widgets
from pha_core.ui.notices import show_notices
from pha_core.wording import counted

_PREVIEW_RESIDUES = 30
_ROW_HEIGHT = 30
_FILLING_ROWS = 11  # a longer table takes the height that the window has left


def show_summary() -> None:
    workspace = state.workspace()
    lengths = workspace.analysis(state.STORE).sequences.lengths
    shortest, longest = lengths.min(), lengths.max()
    with st.container(horizontal=True, gap="medium"):
        st.metric("Sequences", f"{len(lengths):,}", width="content")
        span = f"{shortest:,}" if shortest == longest else f"{shortest:,} to {longest:,}"
        st.metric("Residues in each" if len(lengths) > 1 else "Residues", span, width="content")
        if shortest < longest:
            st.metric("Median", f"{np.median(lengths):,.0f}", width="content")
        if isinstance(workspace.source, Alignment):
            st.metric("Columns as loaded", f"{workspace.source.width:,}", width="content")


def show_origin() -> None:
    """Where the input came from, what was changed on the way in, and whether it is kept aligned."""
    workspace = state.workspace()
    notices = workspace.sequences.notices
    show_notices(notices, "About this input", "input")
    if not workspace.keeps_alignment:
        with text.explained():
            check_alignable(len(workspace.included))
    if workspace.example:
        st.caption(f"{EXAMPLES[workspace.example].credit}.")
    elif not notices:
        st.caption("Read as it is: nothing was changed.")
    if isinstance(workspace.source, Alignment):
        widgets.linked(
            st.radio,
            "This input is already an alignment",
            workspace.realign,
            on_change=state.set_realign,
            key="realign",
            options=(False, True),
            format_func=lambda realign: "Realign it with PHA" if realign else "Keep it",
            horizontal=True,
            help="Logos, trees and projections of a kept alignment need no model.",
        )


def show_table() -> None:
    workspace = state.workspace()
    every = state.task(_listing, workspace.sequences).result()
    left_out = every["Id"].isin(workspace.excluded)
    included, excluded = every[~left_out], every[left_out]
    selected = workspace.selected_ids
    rows = sorted(workspace.rows[name] for name in selected)
    st.session_state["included-table"] = {"selection": {"rows": rows}}
    is_long = len(included) > _FILLING_ROWS
    with st.container(key="every-sequence" if is_long else None):
        _table(
            included,
            "included-table",
            None if is_long else _FILLING_ROWS,
            lambda: state.select(_ticked(included, "included-table")),
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        others = workspace.rows.keys() - set(selected) if selected else ()
        _exclusion_button("Exclude selected", selected, enabled=bool(selected and others))
        _exclusion_button("Keep only selected", others, enabled=bool(others))
        st.space("stretch")
        _downloads(workspace.analysis(state.STORE).sequences)
    if workspace.excluded:
        with st.expander(
            f"{counted(len(excluded), 'sequence')} excluded", expanded=not workspace.cleanings
        ):
            key = f"excluded-table-{hash(workspace.excluded)}"
            if reasons := {k: f"{v.reason}: {v.detail}" for k, v in workspace.reasons.items()}:
                excluded.insert(1, "Reason", [reasons.get(k, "by hand") for k in excluded["Id"]])
            _table(excluded, key, 5, lambda: None)
            ticked = _ticked(excluded, key)
            with st.container(horizontal=True):
                st.button(
                    "Include selected",
                    disabled=not ticked,
                    on_click=lambda: state.update(excluded=workspace.excluded - set(ticked)),
                )
                st.button("Include all", on_click=lambda: state.update(excluded=frozenset()))


def _exclusion_button(label: str, ids: Iterable[str], enabled: bool) -> None:
    st.button(
        label,
        disabled=not enabled,
        help=None if enabled else "Tick some rows first. Excluded sequences can be included again.",
        on_click=widgets.guarded(
            lambda: state.update(excluded=state.workspace().excluded | {*ids})
        ),
    )


def _downloads(sequences: Sequences) -> None:
    files = {"FASTA": ("sequences.fa", lambda: format_sequences(sequences))}
    if sequences.notices and renamed(sequences):
        files["Ids and headers"] = "ids.tsv", lambda: format_id_map(sequences)
    with st.container(horizontal=True, width="content", key="saves-sequences"):
        for label, (name, make) in files.items():
            widgets.download(label, make, name, type="tertiary")


def _table(
    table: pd.DataFrame, key: str, most_rows: int | None, on_select: Callable[[], None]
) -> None:
    longest = int(table["Length"].max())
    bars = st.column_config.ProgressColumn(format="%d", max_value=longest, width=130)
    ids = st.column_config.TextColumn(width=min(50 + 9 * int(table["Id"].str.len().max()), 280))
    st.dataframe(
        table,
        key=key,
        hide_index=True,
        column_config={"Id": ids, "Length": bars},
        on_select=on_select,
        selection_mode="multi-row",
        **height_for(table, most_rows),
    )


def height_for(table: pd.DataFrame, most_rows: int | None) -> dict[str, Any]:
    height = 38 + _ROW_HEIGHT * min(len(table), most_rows) if most_rows else "stretch"
    return {"height": height, "row_height": _ROW_HEIGHT}


def _ticked(table: pd.DataFrame, key: str) -> list[str]:
    return list(table["Id"].iloc[st.session_state[key]["selection"]["rows"]])


def _listing(sequences: Sequences) -> pd.DataFrame:
    descriptions = [
        header.removeprefix(name).strip() if header.split()[:1] == [name] else header
        for name, header in zip(sequences.ids, sequences.headers, strict=True)
    ]
    return pd.DataFrame(
        {"Id": sequences.ids, "Length": sequences.lengths}
        | ({"Description": descriptions} if any(descriptions) else {})
        | {"Begins with": [residues[:_PREVIEW_RESIDUES] for residues in sequences.residues]}
    )
