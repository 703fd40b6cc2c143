"""What the three views of the Logos page share: the style, the groups and the columns."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from pha_core.family.logo import STACKED, LogoStyle, Numbering, Units, main_columns
from pha_core.family.subfamilies import Subfamilies, subfamilies
from pha_core.figures.logo import PER_LINE, LogoStack
from pha_core.figures.publication import COLUMNS
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Ints
from pha_core.types.alignment import Alignment
from pha_core.ui import jobs, results, state, widgets

_COLUMN_SETS = ("Main columns", "All columns", "Subfamily positions", "Selected columns")
_UNITS: dict[Units, str] = {"bits": "Bits", "probability": "Probability"}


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
    units = widgets.choice("Height", _UNITS, "logo-units", width=125)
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


def choose_columns(family: Family, key: str, start: str, window: int) -> Ints:
    numbering = family.stack.numbering
    chosen = widgets.choice(
        "Columns",
        _COLUMN_SETS,
        f"{key}-columns",
        index=_COLUMN_SETS.index(start),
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


def explain_no_columns() -> None:
    st.info(
        "There are no such columns yet. Select columns by clicking them in a logo or the "
        "alignment; subfamily positions need two groups that differ.",
        icon=":material/info:",
    )
