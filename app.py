"""The PHA app: what surrounds every page. Start it with `pha app`."""

import warnings
from pathlib import Path

import streamlit as st

from pha_core.errors import PhaNotice
from pha_core.server.garbage import shorten_pauses
from pha_core.server.links import leads_to_figure
from pha_core.ui import frame, jobs, navigation, state, text
from pha_core.ui.charts import LIBRARY_ROUTE
from pha_core.ui.middleware import MIDDLEWARE
from pha_core.ui.sidebar import show_sidebar

PAGES = Path(__file__).resolve().parent / "pages"


def main() -> None:
    page = navigation.show_bar(PAGES)
    name = page.url_path or "sequences"
    moved = name == "logos" and leads_to_figure(st.query_params.to_dict())
    frame.begin_page(page.url_path)
    if moved:
        st.switch_page("pages/figure.py")
    show_sidebar(choices=name in navigation.STOPS and navigation.STOPS[name].choices)
    settings = state.workspace().settings
    try:
        with text.explained():
            page.run()
        if not (name == "sequences" and "replacing" in st.session_state):
            navigation.show_next_steps(name, state.workspace())
        jobs.end_run()
    finally:
        frame.warm_up_behind_page(settings)


warnings.simplefilter("ignore", PhaNotice)  # the pages show notices themselves
shorten_pauses()
app = st.App(main, routes=[LIBRARY_ROUTE], middleware=MIDDLEWARE, on_script_error=frame.on_error)
