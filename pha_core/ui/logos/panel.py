"""The logos, their subfamily positions and the PSSM."""

from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pha_core.figures import family_tables as tables
from pha_core.formats.tables import format_frame
from pha_core.ui import charts, options, state
from pha_core.ui.drawing import save_drawing, show_drawing
from pha_core.ui.logos.controls import choose_columns, explain_no_columns
from pha_core.views.logos import Family
from pha_core.wording import counted

_RANKED = 50


def show_logos(family: Family, controls: DeltaGenerator) -> None:
    stack, chosen = family.stack, family.work.options.logos
    with controls:
        columns = choose_columns(family, "logos")
    if not len(columns):
        explain_no_columns()
        return
    drawing = family.drawing(columns)
    facts = [f"{len(columns):,} of {counted(family.alignment.width, 'column')}."]
    if family.grouping.shared_count > (drawn := len(stack.logos) - 1) and drawn:
        rule = "" if chosen.groups else "; choose others under Groups"
        facts.append(f"{drawn} of {family.grouping.shared_count:,} groups drawn{rule}.")
    if stack.style.corrected and any(logo.size == 1 for logo in stack.logos):
        facts.append("A lone sequence has bits only if the correction, under More, is off.")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption(" ".join(facts))
        save_drawing(drawing, "logos", partial(tables.heights_table, stack, columns))

    def toggle(column: int) -> None:
        state.select_columns(family.alignment, sorted({*stack.selected} ^ {column}))

    show_drawing(drawing, "logos", toggle)


def show_positions(family: Family) -> None:
    st.markdown("**Subfamily positions**")
    positions = family.found.positions
    if positions is None:
        advice = "Move epsilon, or choose other groups in the sidebar."
        st.info(f"{family.found.reason} {advice}", icon=":material/info:")
        return
    table = tables.positions_table(positions, family.stack, _RANKED)
    listed, selected = positions.ranking[:_RANKED], {*family.stack.selected}
    rows = np.flatnonzero(np.isin(listed, [*selected])).tolist()
    st.session_state["positions"] = {"selection": {"rows": rows}}

    def select() -> None:
        ticked = listed[st.session_state["positions"]["selection"]["rows"]].tolist()
        state.select_columns(family.alignment, sorted(selected - {*listed.tolist()} | {*ticked}))

    st.dataframe(
        table[["Position", "Score", "Residues"]],  # the download has the rest
        key="positions",
        on_select=select,
        selection_mode="multi-row",
        hide_index=True,
        height=458,
        column_config={
            "Residues": st.column_config.TextColumn(
                help="The commonest in each group's logo, in order."
            ),
            "Score": st.column_config.NumberColumn(format="%.2f"),
        },
    )
    whole = partial(tables.positions_table, positions, family.stack)
    charts.downloads("subfamily-positions", tsv=lambda: format_frame(whole()))


def show_pssm(family: Family) -> None:
    held = family.work.options.pssm.group
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options.groups(
            "pssm_group",
            family.grouping,
            [held] if held else [],
            nothing="All sequences",
            width=240,
        )
        odds = options.control("pssm_values", width=160) == "log-odds"
        columns = choose_columns(family, "pssm")
    table = family.pssm(columns)
    meaning = (
        "how much likelier each residue is here than in proteins at large, in bits: 1 is twice"
        if odds
        else "the chance of each residue in each column"
    )
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption(
            f"The position-specific scoring matrix gives {meaning}. One sequence's worth of "
            "background is added, so that no residue is impossible."
        )
        charts.downloads("pssm", tsv=lambda: format_frame(table))
    number = st.column_config.NumberColumn(format="%.1f" if odds else "%.2f")
    config = dict.fromkeys(table.columns[4:], number)
    config["Occupancy"] = st.column_config.NumberColumn(
        format="%.2f", help="The share of sequences with a residue here."
    )
    st.dataframe(table, hide_index=True, height=460, column_config=config)
