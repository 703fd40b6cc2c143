"""The canvas alignment viewer. Python decides what is shown; its scripts draw it."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files

import numpy as np
import streamlit as st

from pha_core.alignment.alignment import Alignment
from pha_core.figures.alignment_cells import Cells, colourings, paint_cells
from pha_core.figures.alignment_scene import Scene, build_scene, summarise_columns
from pha_core.formats.tables import safe_name
from pha_core.grouping import Grouping
from pha_core.ui import visit

OnSelect = Callable[[list[str], list[int]], None]
# A component takes one script, so these are joined and share one scope.
_SCRIPTS = ("painters", "geometry", "tiles", "frame", "overview", "status", "input", "viewer")


def show_alignment(
    alignment: Alignment,
    key: str,
    *,
    colouring: str | None = None,
    grouping: Grouping | None = None,
    selected_columns: Sequence[int] = (),
) -> None:
    """A small alignment, in input order, on any page. `key` also names its SVG."""
    summary, rows = summarise_columns(alignment), np.arange(len(alignment))
    cells = paint_cells(alignment, rows, summary.consensus, colouring or colourings(alignment)[0])
    scene = build_scene(alignment, cells, summary, grouping=grouping)
    show_scene(cells, scene, key, name=key, selected_columns=selected_columns)


def show_scene(
    cells: Cells,
    scene: Scene,
    key: str,
    *,
    name: str,
    selected_ids: Sequence[str] = (),
    selected_columns: Sequence[int] = (),
    on_select: OnSelect | None = None,
) -> None:
    """The browser keeps the scroll position and zoom of each `key` and `name`."""

    def selected() -> None:
        if on_select and (picked := st.session_state[f"viewer-{key}"].get("selection")):
            columns = [column for column in picked["columns"] if 0 <= column < scene["width"]]
            on_select(picked["ids"], columns)

    data = scene | {
        "selection": {"ids": list(selected_ids), "columns": list(selected_columns)},
        "placeKey": f"{key} {name}",
        "fileName": f"{safe_name(name)}.svg",
        "largeText": visit.current().large_text,
    }
    viewer = st.components.v2.component(
        "pha_alignment_viewer",
        html=_asset("viewer.html"),
        css=_asset("viewer.css"),
        js="\n".join(_asset(f"{script}.js") for script in _SCRIPTS),
    )
    # The cells travel in an element of their own, which Streamlit does not send again
    # while it is unchanged. A click then costs kilobytes, not megabytes.
    carrier = st.components.v2.component("pha_alignment_cells", js=_asset("carrier.js"))
    with st.container(gap=None):
        carrier(key=f"cells-{key}", data=cells.payload)
        viewer(key=f"viewer-{key}", data=data, on_selection_change=selected)


@cache
def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
