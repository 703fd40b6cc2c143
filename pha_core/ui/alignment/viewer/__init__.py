"""The canvas alignment viewer. Python decides what is shown; its scripts draw it."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from pha_core.figures.alignment_cells import Cells
from pha_core.figures.alignment_scene import Scene
from pha_core.formats.tables import safe_name
from pha_core.ui import visit, widgets
from pha_core.ui.scripts import source

OnSelect = Callable[[list[str], list[int]], None]
# A component takes one script, so these are joined and share one scope.
_DRAWING = ("painters", "geometry", "tiles", "frame", "tracks", "overview", "status")
_SCRIPTS = (*_DRAWING, "input", "editing", "viewer")


def show_scene(
    cells: Cells,
    scene: Scene,
    key: str,
    *,
    name: str,
    selected_ids: Sequence[str] = (),
    selected_columns: Sequence[int] = (),
    on_select: OnSelect | None = None,
    on_edit: Callable[[dict[str, Any]], None] | None = None,
) -> None:
    """The browser keeps the scroll position and zoom of each `key` and `name`."""

    def select(picked: dict[str, Any]) -> None:
        if on_select:
            columns = [column for column in picked["columns"] if 0 <= column < scene["width"]]
            on_select(picked["ids"], columns)

    data: Scene = {"moved": [], "editing": None} | scene
    data |= {
        "selection": {"ids": list(selected_ids), "columns": list(selected_columns)},
        "placeKey": f"{key} {name}",
        "fileName": f"{safe_name(name)}.svg",
        "largeText": visit.current().large_text,
    }
    viewer = st.components.v2.component(
        "pha_alignment_viewer",
        html=source("alignment/viewer/viewer.html"),
        css=source("alignment/viewer/viewer.css"),
        js="\n".join(source(f"alignment/viewer/{script}.js") for script in _SCRIPTS),
    )
    # The cells travel in an element of their own, which Streamlit does not send again
    # while it is unchanged. A click then costs kilobytes, not megabytes.
    carrier = st.components.v2.component(
        "pha_alignment_cells", js=source("alignment/viewer/carrier.js")
    )
    with st.container(gap=None):
        carrier(key=f"cells-{key}", data=cells.payload)
        selected = widgets.receiver(f"viewer-{key}", "selection", select)
        edited = widgets.receiver(f"viewer-{key}", "edit", on_edit)
        viewer(key=f"viewer-{key}", data=data, on_selection_change=selected, on_edit_change=edited)
