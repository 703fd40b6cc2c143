"""Search: from one sequence to its relatives in a database."""

import streamlit as st

from pha_core.ui import library, state, text
from pha_core.ui.search import asking, desk, hits
from pha_core.wording import shorten

EXPLANATION = """
A **homolog** is a relative by descent. PHA compares your **query** with each protein of a
**database** by what ESM-2 sees in their residues, so it finds relatives whose letters have drifted
apart. A protein that matches is a **hit**.

- Its score is in **bits**, and each further bit is half as likely by chance.
- Its **E-value** is how many unrelated proteins of this database would score as well. Under 0.01,
  a hit is very likely a relative. Near 1, it may be luck.
- **Identity** is the share of aligned letters that agree. Under about 25% it proves nothing.
- A **dot plot** scores every residue of the query against every one of the hit. A relative shows as
  a diagonal.

Add the hits to your family, and every other page works on them. The search runs on the machine that
runs PHA. Lesson 11, under Learn, explains E-values.
"""

text.header(
    "Search", "Find a protein's relatives, even those with few letters in common.", EXPLANATION
)
search = state.workspace().search
if search is None:
    asking.show_form()
else:
    title = text.plain(f"{search.subject} in {shorten(search.result.database)}")
    # Under a new key it starts folded, so that each search ends on its hits.
    key = f"search-form-{st.session_state.get('searches-done', 0)}"
    form = st.expander(f"**Search again** · this one: {title}", key=key, on_change="rerun")
    if form.open:
        with form:
            asking.show_form()
with st.container():
    if desk.attend():
        st.rerun()
    hits.show_way_on()
if search:
    hits.show_hits(search)
library.load_library()
