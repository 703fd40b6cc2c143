"""The PHA app. Start it with `pha app`; `pha_core.ui.frame` has what surrounds every page."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

import streamlit as st

from pha_core.errors import PhaNotice
from pha_core.server.garbage import shorten_pauses
from pha_core.ui.library import LIBRARY_ROUTE
from pha_core.ui.middleware import MIDDLEWARE

PAGES = Path(__file__).resolve().parent / "pages"


def import_frame() -> ModuleType:
    """It takes a second, in which the browser can already fetch and read its own scripts."""
    from pha_core.ui import frame

    shorten_pauses()
    return frame


def main() -> None:
    frame.result().show_page(PAGES)


def on_error(error: Exception) -> bool:
    """Streamlit has logged the traceback; the visitor gets a sentence."""
    from pha_core.ui.text import show_error

    show_error(error)
    return True


warnings.simplefilter("ignore", PhaNotice)  # the pages show notices themselves
frame = ThreadPoolExecutor(1).submit(import_frame)
app = st.App(main, routes=[LIBRARY_ROUTE], middleware=MIDDLEWARE, on_script_error=on_error)
