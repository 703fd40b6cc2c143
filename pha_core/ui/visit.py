"""One tab's place on the server, which outlives a reload and is closed to everyone else.

It is found by two random values together: a token in the address, which tells tabs apart, and a
cookie, so that an address that is copied or read off a projector opens nothing.
"""

import secrets
import threading
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import streamlit as st
from cachetools import TTLCache
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pha_core.server.scheduler import Job
from pha_core.tasks import digest
from pha_core.ui.middleware import COOKIE
from pha_core.workspace import Workspace

TOKEN_PARAMETER = "visit"
_KEPT_SECONDS = 24 * 3600


def new_key() -> str:
    return secrets.token_hex(8)


@dataclass
class Watch:
    """A job that the visitor waits for, and the page that last asked for it."""

    job: Job
    label: str
    page: str


@dataclass(eq=False)
class Visit:
    """`work_key` names the piece of work that is open, and `previous` those that it replaced, the
    latest last. Reset returns to `start`. `address` is the link that was last written into the
    address bar. Jobs are by task key."""

    browser: str
    session: str = ""
    token: str = field(default_factory=new_key)
    workspace: Workspace = field(default_factory=Workspace)
    work_key: str = field(default_factory=new_key)
    previous: dict[str, Workspace] = field(default_factory=dict)
    start: Workspace = field(default_factory=Workspace)
    start_queries: dict[str, dict[str, str]] = field(default_factory=dict)  # by page
    address: dict[str, str] = field(default_factory=dict)
    jobs: dict[str, Watch] = field(default_factory=dict)
    cancelled: set[str] = field(default_factory=set)
    uploads: dict[str, Any] = field(default_factory=dict)  # still being read: see uploads.py
    large_text: bool = False
    search_desk: Any = None  # see search/desk.py

    @property
    def is_open(self) -> bool:
        return runtime.exists() and runtime.get_instance().is_active_session(self.session)

    def place(self, token: str | None = None) -> str:
        """Names this tab on disk, without giving away what would open it."""
        return digest([self.browser, token or self.token]) if self.browser else ""

    def copy(self) -> "Visit":
        """For a second tab: the same work, to go on with separately."""
        separate = replace(self, previous=dict(self.previous), jobs={}, cancelled=set())
        return replace(separate, token=new_key(), work_key=new_key(), uploads={})


_visits: TTLCache[tuple[str, str], Visit] = TTLCache(2_000, _KEPT_SECONDS)
_guard = threading.Lock()


def current() -> Visit:
    visit: Visit = st.session_state["visit"]
    return visit


def arrive() -> Literal["stayed", "returned", "new"]:
    """Find this tab's visit or begin one. A reload, or a second tab, has `returned`."""
    browser, token = st.context.cookies.get(COOKIE, ""), st.query_params.get(TOKEN_PARAMETER, "")
    context = get_script_run_ctx()
    session = context.session_id if context else ""
    with _guard:
        own: Visit | None = st.session_state.get("visit")
        known = own or _visits.get((browser, token))
        visit = known or Visit(browser, previous=_latest_own_work(browser))
        if known and known.session != session and (own or known.is_open):
            visit = known.copy()
        visit.session = session
        st.session_state["visit"] = visit
        if browser:  # without a cookie, the address alone would open the visit
            _visits[browser, visit.token] = visit
    return "stayed" if own else "returned" if known else "new"


def open_elsewhere() -> list[Visit]:
    with _guard:
        return [each for each in _visits.values() if each is not current() and each.is_open]


def _latest_own_work(browser: str) -> dict[str, Workspace]:
    """What this browser last had open, so that closing a tab by mistake loses nothing."""
    theirs = [each for (owner, _), each in _visits.items() if browser and owner == browser]
    own = [each for each in theirs if each.workspace.holds_own_input]
    return {each.work_key: each.workspace for each in own[-1:]}
