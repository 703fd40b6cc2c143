"""What the logos, the PSSM and the figure share: the style, the groups and the columns."""

import streamlit as st

from pha_core.family.logo import STACKED
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Ints
from pha_core.ui import options, widgets
from pha_core.ui.alignment.tracks import choose_tracks
from pha_core.views.logos import NO_COLUMNS, Family
from pha_core.views.tracks import all_tracks
from pha_core.views.work import Work


def logo_controls(work: Work, grouping: Grouping) -> None:
    options.control("logos_units", width=125)
    usual = f"The {STACKED} largest" if grouping.shared_count > STACKED else "All"
    options.groups(
        "logos_groups", grouping, work.options.logos.groups, placeholder=usual, width=190
    )
    with widgets.Popover("More"):
        for name in "weighted", "corrected", "scaled", "per_line":
            options.control(f"logos_{name}")
        choose_tracks(work, all_tracks(work, work.alignment()))


def choose_columns(family: Family, view: str) -> Ints:
    if options.control(f"{view}_columns", shown=family.column_set(view), width=175) in (
        "main",
        "all",
    ):
        options.positions(f"{view}_positions", family.positions(view), family.reference_length)
    return family.columns(view)


def explain_no_columns() -> None:
    st.info(NO_COLUMNS, icon=":material/info:")
