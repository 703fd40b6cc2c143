"""Checks on every request, made before Streamlit sees it."""

import os
import secrets
import threading
import time
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pha_core.server.access import SHARED_VARIABLE, is_loopback

COOKIE = "pha_browser"
_LULL_SECONDS, _MOST_LULLS = 0.5, 10
_asked = threading.Event()


def serves_others() -> bool:
    """A proxy in front of a loopback address shows in the names that the server answers to."""
    names = [st.get_option("server.address") or "", *st.get_option("server.allowedHosts")]
    return SHARED_VARIABLE in os.environ or not all(map(is_loopback, names))


def forwarded_host(app: ASGIApp) -> ASGIApp:
    """Behind a proxy that renames the server, take the name that the visitor used.

    A page of another site cannot add this header to a websocket, nor to an upload without asking.
    """

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and serves_others():
            headers = MutableHeaders(scope=scope)
            if named := headers.get("x-forwarded-host"):
                headers["host"] = named.partition(",")[0].strip()
        await app(scope, receive, send)

    return serve


def same_origin_only(app: ASGIApp) -> ASGIApp:
    """Other sites get nothing. To judge one, Streamlit would ask the internet for our address."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_own(HTTPConnection(scope)):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse("PHA answers only its own pages.", 403)(scope, receive, send)

    return serve


def _is_own(request: HTTPConnection) -> bool:
    origin = request.headers.get("origin")
    return origin is None or urlsplit(origin).netloc == request.headers.get("host")


def browser_cookie(app: ASGIApp) -> ASGIApp:
    """Gives each browser the random cookie that its visits are filed under."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{COOKIE}={secrets.token_urlsafe(18)}; Path=/; HttpOnly; {_reach()}"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        lacks_it = scope["type"] == "http" and COOKIE not in HTTPConnection(scope).cookies
        await app(scope, receive, send_with_cookie if lacks_it else send)

    return serve


def _reach() -> str:
    """In a frame, only a cookie that is kept apart for each surrounding site gets through."""
    framed = st.get_option("server.xsrfCookiePartitioned")
    return "SameSite=None; Secure; Partitioned" if framed else "SameSite=Lax"


def noting_requests(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        _asked.set()
        await app(scope, receive, send)

    return serve


def await_lull() -> None:
    """Until no browser asks for anything more, or for a few seconds if some always do."""
    for _ in range(_MOST_LULLS):
        _asked.clear()
        time.sleep(_LULL_SECONDS)
        if not _asked.is_set():
            return


MIDDLEWARE = [
    Middleware(each) for each in (forwarded_host, same_origin_only, browser_cookie, noting_requests)
]
