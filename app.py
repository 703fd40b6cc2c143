"""The PHA app: navigation and the shared sidebar. Start it with `pha app`."""

import warnings
from functools import cache
from pathlib import Path

import streamlit as st

from pha_core.errors import PhaNotice
from pha_core.server.garbage import shorten_pauses
from pha_core.ui import frame, jobs, state, text
from pha_core.ui.charts import LIBRARY_ROUTE
from pha_core.ui.middleware import MIDDLEWARE
from pha_core.ui.sidebar import show_sidebar

PAGES = Path(__file__).resolve().parent / "pages"
TITLES = {
    "sequences": "Sequences",
    "search": "Search",
    "diagrams": "Diagrams",
    "epsilon": "Epsilon",
    "alignment": "Alignment",
    "projections": "Projections",
    "tree": "Tree",
    "logos": "Logos",
    "contacts": "Contacts",
    "variants": "Variants",
    "share": "Save and share",
}
FOLLOW_EPSILON = {"diagrams", "alignment", "projections", "tree", "logos", "contacts", "variants"}


@cache
def lesson_title(path: Path) -> str:
    """The first line of the page's docstring."""
    return path.read_text("utf-8").partition("\n")[0].strip('".')


def main() -> None:
    pages = [
        st.Page(PAGES / f"{name}.py", title=title, url_path=name) for name, title in TITLES.items()
    ]
    lessons = [
        st.Page(path, title=lesson_title(path), url_path=path.stem.partition("_")[2])
        for path in sorted(PAGES.glob("learn/[0-9]*.py"))
    ]
    page = st.navigation({"": pages, "Learn": lessons}, position="top")
    st.session_state["page_titles"] = {each.url_path: each.title for each in pages + lessons}
    frame.begin_page(page.url_path)
    show_sidebar(choices=page.url_path in FOLLOW_EPSILON)
    settings = state.workspace().settings
    try:
        with text.explained():
            page.run()
        jobs.end_run()
    finally:
        frame.warm_up_behind_page(settings)


warnings.simplefilter("ignore", PhaNotice)  # the pages show notices themselves
shorten_pauses()
app = st.App(main, routes=[LIBRARY_ROUTE], middleware=MIDDLEWARE, on_script_error=frame.on_error)
