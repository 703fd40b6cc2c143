"""Logos of the family and its groups, and the positions that tell the groups apart."""

import streamlit as st

from pha_core.ui import options, results, text
from pha_core.ui.alignment.families import show_families
from pha_core.ui.alignment.tracks import show_hidden_marks
from pha_core.ui.logos import panel
from pha_core.ui.logos.controls import logo_controls
from pha_core.views.logos import Family

text.header(
    "Logos",
    "What each group conserves, and the positions that tell the groups apart.",
    """
Each stack is one column of the alignment. Its height is the column's **information**: 4.32 bits if
every sequence has the same residue, 0 if all twenty are equally common. Each letter takes its share
of the stack. Gaps shorten it, and so does having few sequences. The **PSSM** (position-specific
scoring matrix) holds the same counts as a table.

A **subfamily position** is alike within each group and different between groups. Its score is the
chance that two sequences of one group share the residue, less that chance for two groups, times
the share without a gap. The best ten that score over 0.25 are shaded. Clusters come from these same
sequences, so a high score is a lead, not proof of function.

Numbers are the reference's own: `64+2` is the second column after its residue 64. Click a column
to select it on every page. Add **tracks**, such as structure or your marks, on the Alignment page.
""",
)
work = results.work()
grouping = work.grouping()
show_families(work.alignment(), "Each column is counted within its own group.")

controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    view = options.buttons("logos_tab", label="View", label_visibility="collapsed")
    if view == "logos":
        logo_controls(work, grouping)
    else:
        options.control("logos_weighted")

family = Family.of(work)
if view == "logos":
    show_hidden_marks(work.workspace)
    left, right = st.columns([5, 2], gap="medium")
    with left:
        panel.show_logos(family, controls)
    with right:
        panel.show_positions(family)
else:
    panel.show_pssm(family)
