"""Contact maps, and the tables of their pairs and precision."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pha_core.coevolution.choices import CONTACT_ANGSTROMS
from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.precision import precisions
from pha_core.coevolution.target import Target
from pha_core.figures import theme
from pha_core.figures.theme import Trace
from pha_core.runtime.arrays import Floats, Ints
from pha_core.workspace.pages.contacts import LAYERS

_SECOND = theme.PALETTE[2]
_MARKERS: Trace = {"type": "scatter", "mode": "markers"}


def contact_figure(
    contacts: ContactMap,
    separation: int,
    top: int,
    *,
    other: ContactMap | None = None,
    distances: Floats | None = None,
    layer: str | None = None,
    pair: tuple[int, int] | None = None,
) -> go.Figure:
    """`contacts` above the diagonal and `other`, or the mirror image, below.

    The top pairs lie over one of `LAYERS`, or else over the structure's contacts. Each point
    carries its two indices into the target as `customdata`, such as "3 41".
    """
    target, lower = contacts.target, other or contacts
    numbers = _places(target)
    traces = []
    if layer:
        traces.append(_scores(contacts, lower, layer, separation))
    elif distances is not None:
        traces += _structure(numbers, distances)
    size = float(np.clip(520 / len(numbers), 4, 11))
    for side, below in ((contacts, False), (lower, True)):
        pairs = side.ranked(separation)[:top]
        plain = _SECOND if below and other else theme.GOOD
        for name, chosen, colour, symbol in _verdicts(pairs, distances, plain):
            marker = {"color": colour, "symbol": symbol + "-open" * bool(layer), "size": size}
            look = {"name": name, "legendgroup": name, "marker": marker}
            listed = {"showlegend": distances is not None and not below}
            traces.append(_points(side, pairs, chosen, distances, below) | look | listed)
    if pair:
        traces.append(_ring(numbers[list(pair)], size + 10))
    layout = _square(numbers[0] - 0.5, numbers[-1] + 0.5)
    return theme.build(traces, layout | (_halves(contacts.name, other.name) if other else {}))


def pairs_table(
    contacts: ContactMap, separation: int, top: int, distances: Floats | None = None
) -> pd.DataFrame:
    pairs, labels = contacts.ranked(separation)[:top], contacts.target.labels()
    numbers = contacts.target.positions[pairs] + 1
    table = pd.DataFrame({"i": numbers[:, 0], "j": numbers[:, 1]})
    table["score"] = contacts.scores[*pairs.T]
    table["pair"] = [f"{labels[i]}–{labels[j]}" for i, j in pairs]
    table["method"] = contacts.method
    if distances is not None:
        table["distance"] = distances[*pairs.T].round(2)
    table["number_i"], table["number_j"] = contacts.target.numbers[pairs].T
    return table


def precision_table(maps: Sequence[ContactMap], distances: Floats, separation: int) -> pd.DataFrame:
    scored = [precisions(each, distances, separation) for each in maps]
    columns = {f"Top {name}": [str(row[name]) for row in scored] for name in scored[0]}
    return pd.DataFrame({"Precision": [each.name for each in maps]} | columns)


def _places(target: Target) -> Floats:
    return target.numbering.along(target.positions)


def _square(low: float, high: float) -> dict[str, Any]:
    frame = {"showgrid": False, "showline": True, "mirror": True, "linecolor": theme.FAINT}
    axis = frame | {"title": {"text": "Residue of the reference"}, "constrain": "domain"}
    diagonal = {"type": "line", "x0": low, "y0": low, "x1": high, "y1": high}
    return {
        "xaxis": axis | {"range": [low, high]},
        "yaxis": axis | {"range": [high, low], "constraintoward": "top", "scaleanchor": "x"},
        "legend": theme.LEGEND_ABOVE | {"x": 0.5, "xanchor": "center", "bgcolor": theme.CLEAR},
        "shapes": [diagonal | {"line": {"color": theme.MUTED, "width": 1}}],
        "uirevision": f"{low} {high}",  # the zoom stays when a pair is clicked
    }


def _grid(numbers: Floats, values: np.ndarray, **style: Any) -> Trace:
    """Empty cells flank any jump in the numbering, so that no cell is drawn stretched."""
    jumps = np.flatnonzero(np.diff(numbers) >= 2)
    axis = np.unique(np.concatenate([numbers, numbers[jumps] + 1, numbers[jumps + 1] - 1]))
    places = np.searchsorted(axis, numbers)
    cells = np.full((len(axis), len(axis)), np.nan, np.float32)
    cells[np.ix_(places, places)] = values
    return {"type": "heatmap", "x": axis, "y": axis, "z": cells, "hoverinfo": "skip", **style}


def _structure(numbers: Floats, distances: Floats) -> list[Trace]:
    traces = []
    for name, mask, colour in (
        ("Contact", distances < CONTACT_ANGSTROMS, theme.translucent(theme.MUTED, 0.5)),
        ("Unresolved", np.isnan(distances), theme.translucent(theme.PALETTE[6], 0.3)),
    ):
        if mask.any():
            scale = {"colorscale": [[0, theme.CLEAR], [1, colour]], "zmin": 0, "zmax": 1}
            swatch = {"symbol": "square", "color": colour, "size": 12}
            traces.append(_grid(numbers, mask, name=name, showscale=False, **scale))
            traces.append(_MARKERS | {"x": [None], "y": [None], "marker": swatch, "name": name})
    return traces


def _scores(upper: ContactMap, lower: ContactMap, layer: str, separation: int) -> Trace:
    """Methods have unlike units, so each half is scaled to its own range."""
    numbers = _places(upper.target)
    apart = np.subtract.outer(upper.target.positions, upper.target.positions)
    cells = np.full(apart.shape, np.nan)
    for contacts, half in ((upper, -apart >= separation), (lower, apart >= separation)):
        if (values := getattr(contacts, layer)[half]).size:
            low, high = np.quantile(values, [0.02, 0.998])
            cells[half] = (values - low) / (high - low or 1)
    colours = [[0, theme.translucent(theme.MUTED, 0.05)], [1, theme.PALETTE[12]]]
    bar = {"thickness": 10, "tickvals": [0, 1], "ticktext": ["low", "high"], "len": 0.5, "xpad": 20}
    style = {"colorscale": colours, "zmin": 0, "zmax": 1, "colorbar": bar}
    return _grid(numbers, cells, name=LAYERS[layer], **style)


def _verdicts(
    pairs: Ints, distances: Floats | None, plain: str
) -> list[tuple[str, Ints, str, str]]:
    """Name, ranks, colour and symbol of each kind of pair."""
    if distances is None:
        return [("Predicted", np.arange(len(pairs)), plain, "circle")]
    apart = distances[*pairs.T]
    return [
        ("Right", np.flatnonzero(apart < CONTACT_ANGSTROMS), theme.GOOD, "circle"),
        ("Wrong", np.flatnonzero(apart >= CONTACT_ANGSTROMS), theme.BAD, "x"),
        ("Unknown", np.flatnonzero(np.isnan(apart)), theme.MUTED, "diamond"),
    ]


def _points(
    contacts: ContactMap, pairs: Ints, ranks: Ints, distances: Floats | None, below: bool
) -> Trace:
    labels, chosen, notes = contacts.target.labels(), pairs[ranks], []
    for rank, (i, j) in zip(ranks, chosen, strict=True):
        note = f"<b>{labels[i]}–{labels[j]}</b><br>{contacts.name} rank {rank + 1}"
        note += f"<br>{contacts.score_name} {contacts.scores[i, j]:.3g}"
        if distances is not None and np.isfinite(distances[i, j]):
            note += f"<br>{distances[i, j]:.1f} Å apart"
        notes.append(note)
    first, second = _places(contacts.target)[chosen].T
    return _MARKERS | {
        "x": first if below else second,
        "y": second if below else first,
        "customdata": [f"{i} {j}" for i, j in chosen],
        "hovertext": notes,
        "hoverinfo": "text",
        "unselected": {"marker": {"opacity": 1}},
    }


def _ring(at: Floats, size: float) -> Trace:
    ring = {"symbol": "circle-open", "size": size, "color": theme.HIGHLIGHT, "line": {"width": 2.5}}
    inert = {"name": "Selected", "hoverinfo": "skip", "showlegend": False}
    return _MARKERS | inert | {"x": at, "y": at[::-1], "marker": ring}


def _halves(above: str, below: str) -> dict[str, Any]:
    place = {"x": 1, "xref": "x domain", "xanchor": "left", "y": 0.5, "yref": "y domain"}
    words = f"Above: <b>{above}</b>. Below: <b>{below}</b>."
    note = place | {"text": words, "textangle": 90, "xshift": 10, "showarrow": False}
    return {"annotations": [note], "margin": {"r": 34}}
