"""All lessons."""

import streamlit as st

from pha_core.ui import text
from pha_core.ui.frame import ASSETS
from pha_core.ui.learn import lesson

GROUPS = {
    "From sequences to an alignment": ("shape", "gaps", "hits"),
    "What an alignment tells you": ("conservation", "trees", "axes", "neighbours"),
    "From an alignment to a structure": ("covariation", "autoencoders", "maps"),
    "Before all that: finding the family": ("chance",),
}

st.html(ASSETS / "lesson.css")
text.header("Learn", "Eleven lessons on the whole method, all computed as you move the controls.")
with st.container(key="lesson-cards"):
    for heading, names in GROUPS.items():
        st.subheader(heading, anchor=False)
        for column, name in zip(st.columns(len(names), border=True), names, strict=True):
            with column:
                lesson.link_to(name)
                st.markdown(lesson.IDEAS[name])
st.caption(
    "Only the three parts marked ESM-2 need the language model. The address of a lesson carries "
    "its settings, so you can share exactly what you see. For a projector, turn on Large text."
)
