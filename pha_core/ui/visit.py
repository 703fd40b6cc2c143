"""One visitor's place on the server, which outlives a reload and is closed to everyone else.

It is found by two random values together: a token in the address, which tells tabs apart, and a
cookie, so that an address that is copied or read off a projector opens nothing.
"""

import secrets
import threading
from dataclasses import dataclass, field

import streamlit as st
from cachetools import TTLCache

from pha_core.server.scheduler import Job
from pha_core.ui.middleware import COOKIE
from pha_core.workspace import Workspace

TOKEN_PARAMETER = "visit"
_KEPT_SECONDS = 24 * 3600


@dataclass
class Watch:
    """A job that the visitor waits for, and the page that last asked for it."""

    job: Job
    label: str
    page: str


@dataclass(eq=False)
class Visit:
    """Reset returns to `start`, and `previous` can be brought back. Jobs are by task key."""

    token: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    workspace: Workspace = field(default_factory=Workspace)
    start: Workspace = field(default_factory=Workspace)
    start_queries: dict[str, dict[str, str]] = field(default_factory=dict)  # by page
    previous: Workspace | None = None
    jobs: dict[str, Watch] = field(default_factory=dict)
    cancelled: set[str] = field(default_factory=set)
    large_text: bool = False


_visits: TTLCache[tuple[str, str], Visit] = TTLCache(2_000, _KEPT_SECONDS)
_guard = threading.Lock()


def current() -> Visit:
    visit: Visit = st.session_state["visit"]
    return visit


def arrive() -> bool:
    """Find this tab's visit or begin one, and say whether it is new."""
    browser, token = st.context.cookies.get(COOKIE, ""), st.query_params.get(TOKEN_PARAMETER, "")
    with _guard:
        known = st.session_state.get("visit") or _visits.get((browser, token))
        visit = st.session_state["visit"] = known or Visit(previous=_latest_own_work(browser))
        _visits[browser, visit.token] = visit
    return known is None


def _latest_own_work(browser: str) -> Workspace | None:
    """What this browser last had open, so that closing a tab by mistake loses nothing."""
    theirs = [each for (owner, _), each in _visits.items() if browser and owner == browser]
    own = [each.workspace for each in theirs if each.workspace.holds_own_input]
    return own[-1] if own else None
