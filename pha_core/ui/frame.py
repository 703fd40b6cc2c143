"""What surrounds every page: the bar, the visit, the address, the styles and the refusals."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from pha_core.errors import PhaError
from pha_core.server import links
from pha_core.server.preparation import warm_up
from pha_core.settings import Settings
from pha_core.ui import jobs, navigation, state, text, uploads, visit, widgets
from pha_core.ui.middleware import await_lull
from pha_core.ui.scripts import source
from pha_core.ui.sidebar import show_sidebar
from pha_core.version import __version__

ASSETS = Path(__file__).parent / "assets"
_ABOUT = f"**Persistent Homology Alignment** {__version__}. Free software under the MIT licence."
_cold = threading.Lock()  # taken for good by the first page that is drawn


def show_page(folder: Path) -> None:
    """The page that is asked for, of those in `folder`."""
    page = navigation.show_bar(folder)
    name = page.url_path or "sequences"
    moved = name == "logos" and links.leads_to_figure(st.query_params.to_dict())
    _begin_page(page.url_path)
    if moved:
        st.switch_page("pages/figure.py")
    show_sidebar(name)
    settings = state.workspace().settings
    try:
        with text.explained():
            page.run()
        if not (name == "sequences" and "replacing" in st.session_state):
            navigation.show_next_steps(name, state.workspace())
        jobs.end_run()
    finally:
        _warm_up_behind_page(settings)


def _begin_page(page: str) -> None:
    st.set_page_config(
        page_icon=str(ASSETS / "icon.svg"),
        layout="wide",
        initial_sidebar_state=260,
        menu_items={"About": _ABOUT},
    )
    st.logo(str(ASSETS / "logo.svg"), size="large", icon_image=str(ASSETS / "icon.svg"))
    arrival = visit.arrive()
    if arrival == "new":
        widgets.guarded(_begin_visit)(page)
    elif arrival == "returned":
        widgets.guarded(_apply_address)()
    jobs.begin_run(page)
    large = source("assets/large_text.css") if visit.current().large_text else ""
    st.html(f"<style>{source('assets/page.css')}{large}</style>")
    place = st.empty()  # always there, so that a message does not make the page's charts remount
    if (refusal := st.session_state.pop("refusal", None)) or visit.current().uploads:
        with place.container(key="refusal"):
            if refusal:
                text.show_error(refusal)
            uploads.take_waiting()
    _write_address()
    if st.session_state.pop("reload", False):
        _reload(page)


def _begin_visit(page: str) -> None:
    """From its link or, after the server was started again, from what this tab had open."""
    visitor, query = visit.current(), st.query_params.to_dict()
    place = visitor.place(query[visit.TOKEN_PARAMETER]) if visit.TOKEN_PARAMETER in query else ""
    pieces = state.SAVED.pieces() if state.SAVED and place else []
    if state.SAVED and (left := next((each for each in pieces if each.place == place), None)):
        state.load(state.SAVED.open(left.key), left.key)
        visitor.address = links.link_to(visitor.workspace).parameters
        _apply_address()
        return
    state.load(links.follow_link(query))
    visitor.start, visitor.start_queries[page] = visitor.workspace, query


def _apply_address() -> None:
    """Whatever was edited in the address bar since PHA last wrote it."""
    visitor, query = visit.current(), st.query_params.to_dict()
    if query.get("example") == visitor.workspace.example:
        if any(query.get(name) != visitor.address.get(name) for name in links.PARAMETERS):
            state.keep(links.edit_link(visitor.workspace, visitor.address, query))
    elif "example" in query:
        state.load(links.follow_link(query))


def _warm_up_behind_page(settings: Settings) -> None:
    """Once per server. Whatever goes wrong here is reported by the page that needs it."""

    def run() -> None:
        await_lull()  # importing torch would hold up the scripts that the page is still fetching
        with suppress(PhaError):
            warm_up(settings)

    if os.environ.get("PHA_WARM_UP") != "0" and _cold.acquire(blocking=False):
        threading.Thread(target=run, daemon=True).start()


def _reload(page: str) -> None:
    """With the controls that the visit's first link set, if it led to this page."""
    visitor = visit.current()
    query = visitor.start_queries.get(page, {}) | visitor.address
    query[visit.TOKEN_PARAMETER] = visitor.token
    script = f"history.replaceState(null, '', '?{urlencode(query)}'); location.reload();"
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def _write_address() -> None:
    """The address bar is always a link to this page, example and choices."""
    visitor = visit.current()
    visitor.address = links.link_to(visitor.workspace).parameters
    wanted = visitor.address | {visit.TOKEN_PARAMETER: visitor.token}
    for name in links.PARAMETERS:
        if name in st.query_params and name not in wanted:
            del st.query_params[name]
    if changed := {k: value for k, value in wanted.items() if st.query_params.get(k) != value}:
        st.query_params.update(changed)
