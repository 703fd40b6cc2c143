"""The parts of the Logos page."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import get_args

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pha_core.alignment.alignment import Alignment
from pha_core.arrays import Ints
from pha_core.family.divergence import units_of
from pha_core.family.logo import STACKED, LogoStyle, Numbering, Units, main_columns
from pha_core.family.subfamilies import Subfamilies, subfamilies
from pha_core.figures import family_tables as tables
from pha_core.figures.drawing import Drawing
from pha_core.figures.logo import PER_LINE, LogoStack
from pha_core.figures.publication import COLUMNS, MOST_ROWS, REPRESENTATIVES, publication_figure
from pha_core.formats.tables import format_frame
from pha_core.formats.text import counted
from pha_core.grouping import Grouping
from pha_core.ui import charts, jobs, results, state, text
from pha_core.ui.drawing import show_drawing
from pha_core.ui.tree_panel import chosen_tree, tree_controls

_COLUMN_SETS = ("Main columns", "All columns", "Subfamily positions", "Selected columns")
_UNITS: tuple[Units, ...] = get_args(Units)
_WINDOW = 300
_RANKED = 50


@dataclass(frozen=True)
class LogoChoices:
    style: LogoStyle
    weighted: bool
    only: tuple[int, ...]
    per_line: int


@dataclass(frozen=True)
class Family:
    """What every view of the page draws on."""

    alignment: Alignment
    grouping: Grouping
    choices: LogoChoices
    found: Subfamilies
    stack: LogoStack

    @classmethod
    def of(cls, alignment: Alignment, grouping: Grouping, choices: LogoChoices) -> "Family":
        workspace, run = state.workspace(), results.analysis()
        task = run.task(subfamilies, alignment, grouping, choices.weighted, choices.only)
        found = jobs.need(task, "Counting residues")
        numbering = Numbering.of(alignment, workspace.reference_row)
        selected = workspace.selected_columns(alignment)
        stack = LogoStack(found.logos, numbering, choices.style, found.marked, selected)
        return cls(alignment, grouping, choices, found, stack)

    def toggle(self, column: int) -> None:
        state.select_columns(self.alignment, sorted({*self.stack.selected} ^ {column}))


def logo_controls(grouping: Grouping) -> LogoChoices:
    units = st.selectbox(
        "Height",
        _UNITS,
        format_func=str.title,
        key="logo-units",
        persist_state="session",
        width=125,
    )
    names = st.multiselect(
        "Groups",
        grouping.names,
        placeholder=f"The {STACKED} largest" if len(grouping.names) > STACKED else "All",
        key="logo-groups",
        persist_state="session",
        width=190,
        help="Draw and compare only these groups.",
    )
    with st.popover("More"):
        toggle = partial(st.toggle, value=True, persist_state="session")
        weighted = toggle(
            "Sequence weights",
            key="logo-weighted",
            help="Sequences that are 80% identical or more share one vote.",
        )
        corrected = toggle(
            "Small-sample correction",
            key="logo-corrected",
            help="Subtract the bits that as few random sequences would show by chance.",
        )
        scaled = toggle(
            "Scale by occupancy",
            key="logo-scaled",
            help="Shorten each stack by the share of sequences that have a gap there.",
        )
        per_line = st.slider(
            "Columns per line", 20, 100, PER_LINE, 10, key="logo-line", persist_state="session"
        )
    style = LogoStyle(units=units, corrected=corrected, scaled=scaled)
    only = tuple(grouping.names.index(name) for name in names)
    return LogoChoices(style, weighted, only, per_line)


def show_logos(family: Family, controls: DeltaGenerator) -> None:
    stack = family.stack
    with controls:
        columns = _choose_columns(family, "logo", "Main columns", _WINDOW)
    if not len(columns):
        _explain_no_columns()
        return
    drawing = stack.drawing(columns, family.choices.per_line)
    facts = [f"{len(columns):,} of {counted(family.alignment.width, 'column')}."]
    if len(family.grouping.names) > (drawn := len(stack.logos) - 1) and drawn:
        rule = "" if family.choices.only else "; choose others under Groups"
        facts.append(f"{drawn} of {len(family.grouping.names):,} groups drawn{rule}.")
    if stack.style.corrected and any(logo.size == 1 for logo in stack.logos):
        facts.append("A lone sequence has bits only if the correction, under More, is off.")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption(" ".join(facts))
        makers = _makers(drawing)
        charts.downloads(
            "logos", **makers, tsv=lambda: format_frame(tables.heights_table(stack, columns))
        )
    show_drawing(drawing, "logos", family.toggle)


def show_positions(family: Family) -> None:
    st.markdown("**Subfamily positions**")
    positions = family.found.positions
    if positions is None:
        advice = "Move epsilon, or choose other groups in the sidebar."
        st.info(f"{family.found.reason} {advice}", icon=":material/info:")
        return
    table = tables.positions_table(positions, family.stack, _RANKED)
    table.insert(0, "Selected", np.isin(positions.ranking[:_RANKED], [*family.stack.selected]))
    # A new key forgets earlier ticks, which the shared selection now holds.
    key = f"positions-{hash((family.stack.selected, *table['Column']))}"

    def ticked() -> None:
        rows = st.session_state[key]["edited_rows"]
        changed = {int(positions.ranking[int(row)]) for row in rows}
        state.select_columns(family.alignment, sorted({*family.stack.selected} ^ changed))

    st.data_editor(
        table,
        key=key,
        on_change=ticked,
        hide_index=True,
        height=458,
        disabled=list(table.columns[1:]),
        column_order=["Selected", "Position", "Score", "Residues"],  # the download has the rest
        column_config={
            "Selected": st.column_config.CheckboxColumn("", width=32, help="Select this column."),
            "Residues": st.column_config.TextColumn(
                help="The commonest in each group's logo, in order."
            ),
            "Score": st.column_config.NumberColumn(format="%.2f"),
        },
    )
    whole = partial(tables.positions_table, positions, family.stack)
    charts.downloads("subfamily-positions", tsv=lambda: format_frame(whole()))


def show_pssm(family: Family) -> None:
    logos = family.found.logos
    with st.container(horizontal=True, vertical_alignment="bottom"):
        place = st.selectbox(
            "Of", range(len(logos)), format_func=lambda place: logos[place].name, width=200
        )
        values = st.selectbox("Values", ["Log-odds", "Probabilities"], key="pssm-values", width=160)
        columns = _choose_columns(family, "pssm", "All columns", family.alignment.width)
    logo, odds = logos[place], values == "Log-odds"
    matrix = logo.profile.pssm() if odds else logo.profile.probabilities()
    table = tables.pssm_table(logo, family.stack.numbering, matrix, columns)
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
    st.dataframe(table, hide_index=True, height=460, column_config=config)


def show_publication(family: Family) -> None:
    workspace, grouping = state.workspace(), family.grouping
    with st.container(horizontal=True, vertical_alignment="bottom"):
        selected = [
            workspace.rows[name] for name in workspace.selected_ids if name in workspace.rows
        ]
        which = st.selectbox(
            "Sequences",
            ["Representatives", "Selected sequences"],
            key="figure-rows",
            persist_state="session",
            width=190,
            help="Representatives are spread over the groups and the tree.",
        )
        count = 0
        if which == "Representatives":
            count = st.number_input(
                "How many",
                2,
                MOST_ROWS,
                REPRESENTATIVES,
                key="figure-count",
                persist_state="session",
                width=130,
            )
        start = "Subfamily positions" if family.found.marked else "Main columns"
        columns = _choose_columns(family, "figure", start, COLUMNS)
    with st.expander("Tree settings"), st.container(horizontal=True, vertical_alignment="bottom"):
        choices = tree_controls(grouping)
    if not len(columns):
        _explain_no_columns()
        return
    tree = chosen_tree(family.alignment, choices)
    rows = tree.representatives(grouping.labels, count) if count else selected
    stack = replace(family.stack, selected=())
    with text.explained():
        units = units_of(choices.correction)
        drawing = publication_figure(tree, family.alignment, grouping, stack, rows, columns, units)
        caption = choices.describe()
        if len(rows) < len(tree):
            caption = replace(choices, replicates=0).describe()
            caption += f" Pruned to {len(rows)} of {len(tree):,} sequences; the logos count all."
            caption += " Support is drawn only on the whole tree." if choices.replicates else ""
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.caption(f"{caption} Text stays editable in SVG and PDF.")
            charts.downloads("figure", **_makers(drawing))
        show_drawing(drawing, "figure")


def _choose_columns(family: Family, key: str, start: str, window: int) -> Ints:
    numbering = family.stack.numbering
    chosen = st.selectbox(
        "Columns",
        _COLUMN_SETS,
        _COLUMN_SETS.index(start),
        key=f"{key}-columns",
        persist_state="session",
        width=175,
        help="Main columns are the reference's, and those that are half filled in any logo.",
    )
    if chosen == "Selected columns":
        return np.array(family.stack.selected, int)
    if chosen == "Subfamily positions":
        return np.sort(family.found.top(COLUMNS))
    first, last = 1, max(int(numbering.positions[-1]), 1)
    if (length := last) > 1:
        first, last = st.slider(
            "Positions in the reference",
            1,
            length,
            (1, min(length, window)),
            key=f"{key}-window-{length}",
            persist_state="session",
        )
    columns = numbering.between(first, last)
    if chosen == "All columns":
        return columns
    return np.intersect1d(columns, main_columns(numbering, family.found.logos))


def _explain_no_columns() -> None:
    st.info(
        "There are no such columns yet. Select columns by clicking them in a logo or the "
        "alignment; subfamily positions need two groups that differ.",
        icon=":material/info:",
    )


def _makers(drawing: Drawing) -> dict[str, Callable[[], str | bytes]]:
    return {"svg": drawing.svg, "pdf": drawing.pdf, "png": drawing.png}
