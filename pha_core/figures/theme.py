"""One visual language. Every colour reads on both a light and a dark page."""

import html
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pha_core.grouping import FIRST_SCALE_SLOT, Grouping

Trace = dict[str, Any]

# Six hues after Okabe and Ito, then each the farthest from all before it under normal vision and
# simulated protanopia, deuteranopia and tritanopia.
PALETTE = (
    *("#1F77C4", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#D0C880", "#805030"),
    *("#00D8E4", "#B01070", "#F8B8B0", "#70A848", "#883898", "#9888F8", "#006878", "#E04060"),
)
_SYMBOLS = ("circle", "diamond", "square", "cross", "x")  # these exist in 3-D too
_SLOTS_PER_SYMBOL = 8

ACCENT = "#14958A"
HIGHLIGHT = "#E8457C"
MUTED = "#9AA0A8"
FAINT = "rgba(140,148,160,0.22)"
CLEAR = "rgba(0,0,0,0)"
GOOD, BAD = PALETTE[0], PALETTE[5]
SEQUENTIAL = "Viridis"
# Steps of it, short of the ends, which vanish on a dark or a light page.
_SCALE = ("#54408F", "#34618D", "#24868E", "#26AC81", "#6CCD5A", "#D2E21B")
# On the left, since the toolbar covers the right whenever the pointer is on a chart.
LEGEND_ABOVE = {"orientation": "h", "x": 0, "xanchor": "left", "y": 1, "yanchor": "bottom"}

_AXIS = {"automargin": True, "zeroline": False, "gridcolor": FAINT, "title": {"standoff": 8}}
_TEMPLATE = {
    "layout": {
        "colorway": PALETTE,
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "hovermode": "closest",
        "hoverlabel": {"align": "left", "namelength": -1},
        "plot_bgcolor": CLEAR,
    }
}
_FRAME: dict[str, Any] = {
    "template": _TEMPLATE,
    "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
    "legend": {"itemsizing": "constant"},
}


def ink(dark: bool) -> str:
    return "#E3E8EE" if dark else "#1C2530"


def paper(dark: bool) -> str:
    return "#12171D" if dark else "#FFFFFF"


def escape(text: str) -> str:
    """Users' text as a plotly label, which would otherwise read tags, templates and TeX."""
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def translucent(colour: str, alpha: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{alpha})"


def group_colour(slot: int) -> str:
    """Grey for -1: noise, or a sequence in no group."""
    if slot >= FIRST_SCALE_SLOT:
        return _SCALE[slot - FIRST_SCALE_SLOT]
    return MUTED if slot < 0 else PALETTE[slot % len(PALETTE)]


def group_symbol(slot: int) -> str:
    """With the colour, this tells 80 groups apart."""
    if slot >= FIRST_SCALE_SLOT:
        return _SYMBOLS[0]
    return "circle-open" if slot < 0 else _SYMBOLS[slot // _SLOTS_PER_SYMBOL % len(_SYMBOLS)]


def row_colours(grouping: Grouping) -> np.ndarray:
    return np.array([*map(group_colour, grouping.slots), MUTED])[grouping.labels]


def new_figure(x_title: str = "", y_title: str = "", **layout: Any) -> go.Figure:
    figure = go.Figure(layout={**_FRAME, "xaxis_title": x_title, "yaxis_title": y_title})
    return figure.update_layout(**layout) if layout else figure


def build(traces: list[Trace], layout: dict[str, Any]) -> go.Figure:
    """For figures that are redrawn as epsilon moves, where plotly's checks take most of the time.

    Without them, every trace needs its `type`, and shorthands such as `line_width` are not read.
    """
    framed = {part: default | layout.get(part, {}) for part, default in _FRAME.items()}
    return go.Figure(traces, layout | framed, _validate=False)
