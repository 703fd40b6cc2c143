"""Logos of the family and its groups, and the positions that tell the groups apart."""

import streamlit as st

from pha_core.ui import results, text
from pha_core.ui.logos import panel
from pha_core.ui.logos.choices import Family, logo_controls
from pha_core.ui.logos.publication import show_publication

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

Positions follow the reference sequence: `64+2` is the second column after its residue 64. Click a
column to select it on every page.
""",
)
grouping, alignment = results.grouping(), results.alignment()

controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    view = st.segmented_control(
        "View",
        ["Logos", "PSSM", "Publication figure"],
        default="Logos",
        required=True,
        key="logo-view",
        persist_state="session",
        label_visibility="collapsed",
    )
    choices = logo_controls(grouping)

family = Family.of(alignment, grouping, choices)
if view == "Logos":
    left, right = st.columns([5, 2], gap="medium")
    with left:
        panel.show_logos(family, controls)
    with right:
        panel.show_positions(family)
elif view == "PSSM":
    panel.show_pssm(family)
else:
    show_publication(family)
