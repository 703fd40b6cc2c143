"""Save and share: the project file, the report and a link."""

import streamlit as st

from pha_core.ui import state, text, widgets
from pha_core.ui.share import panel

text.header(
    "Save and share",
    "Keep your work, hand it on, or send a class to the same view.",
    """
PHA holds your work in memory, for a day or until it is stopped. To keep it, download it.

- A **project** is for going on later, here or on another machine. It opens with the same
  results, without computing them again.
- A **report** is for reading without PHA: a folder with a web page, and every figure and table
  as a file of its own.
- A **link** opens a page with an example and your settings. It never carries your own sequences.
""",
)

loaded = state.workspace().source is not None
project, report = st.columns(2)
with project, st.card("Project", icon=":material/save:"):
    if loaded:
        panel.show_project_download()
    else:
        st.markdown("Nothing is loaded yet. Open a saved project to go on where you left off.")
    panel.show_project_upload()
with report, st.card("Report", icon=":material/description:"):
    st.markdown(
        "Every table and figure, a page that opens offline, a methods paragraph with citations, "
        "and the Python that reproduces it."
    )
    if loaded:
        panel.show_report()
    else:
        widgets.page_button("Load sequences first", "sequences")
with st.card("Link", icon=":material/link:", height="content"):
    panel.show_link()
