"""Plotly's script, which the app serves from the installed package."""

from importlib.resources import files

import plotly
import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from pha_core.ui.scripts import source

_LIBRARY = f"library/plotly-{plotly.__version__}.js"


def _send_library(_: Request) -> FileResponse:
    path = str(files(plotly) / "package_data/plotly.min.js")
    return FileResponse(path, headers={"Cache-Control": "max-age=31536000, immutable"})


LIBRARY_ROUTE = Route(f"/{{base:path}}{_LIBRARY}", _send_library)


def library_address() -> str:
    """Relative where it can be, for a proxy that serves the app under a path of its own."""
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}/{_LIBRARY}" if base else _LIBRARY


def load_library() -> None:
    """Let an idle browser read plotly, which would otherwise hold up the first chart."""
    component = st.components.v2.component("pha_chart_library", js=source("assets/chart.js"))
    component(key="library-ahead", data={"library": library_address()})
