"""Save and share: the project file, the report and a link."""

import streamlit as st

from pha_core.ui import state, text, widgets
from pha_core.ui.commands import show_commands
from pha_core.ui.share import panel

text.header(
    "Save and share",
    "Keep your work, hand it on, or send a class to the same view.",
    """
On your own machine PHA keeps your latest work by itself. A shared server holds it only in memory,
for a day or until it is stopped. To keep it for good, download it.

- A **project** is for going on later, here or on another machine. It opens with the same
  results, without computing them again.
- A **report** is for reading without PHA: a folder with a web page, and every figure and table
  as a file of its own.
- A **link** opens a page with an example and your choices. It never carries your own sequences.
- The **commands** give the same clusters and alignment in a terminal.
""",
)

loaded = state.workspace().source is not None
left, right = st.columns(2)
with left, st.card("Project", icon=":material/save:", height="content"):
    if loaded:
        panel.show_project_download()
    else:
        st.markdown("Nothing is loaded yet. Open a saved project to go on where you left off.")
    panel.show_project_upload()
    panel.show_saving()
with right, st.card("Report", icon=":material/description:", height="content"):
    st.markdown(
        "Every table and figure, a page that opens offline, a methods paragraph with citations, "
        "and the Python that reproduces it."
    )
    if loaded:
        panel.show_report()
    else:
        widgets.page_button("Load sequences first", "sequences")
with right, st.card("Link", icon=":material/link:", height="content"):
    panel.show_link()
if loaded:
    with left, st.card("Commands", icon=":material/terminal:", height="content"):
        show_commands()
