"""The map of substitutions, one column's residues by group, and scores against measurements."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from pha_core.coevolution.mapping import ChainMap
from pha_core.figures import theme
from pha_core.figures.molecule import SHADES, chain_scene, rod
from pha_core.figures.theme import Trace
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Floats
from pha_core.types.sequences import AMINO_ACIDS
from pha_core.variants.agreement import Agreement
from pha_core.variants.choices import EVIDENCE_NAMES, Painted
from pha_core.variants.export import residue_values
from pha_core.variants.result import VariantMap
from pha_core.wording import shorten

ORDER = "GPASTCVILMFYWHNQDEKR"  # like beside like, so that a residue's demands show as bands
MEAN = "mean"
SCALE = [[0, "#B3400A"], [0.25, "#E9935A"], [0.5, "#EFEBE4"], [0.75, "#7FB2DC"], [1, "#1A5FA0"]]
LIKELY_CONTACT = 0.3
_MOST_GROUPS = 7
_DOTS_UP_TO = 3_000  # residues
_DOT = "#1C2530"


def variant_figure(found: VariantMap, marked: Sequence[tuple[int, str]] = ()) -> go.Figure:
    """A click carries its residue and row, such as G12 and V. `marked` are positions and rows."""
    labels = [found.numbering.label(k) for k in range(len(found.numbering))]
    rows = [MEAN, *ORDER]
    cells = np.vstack([found.means, found.scores[:, [AMINO_ACIDS.index(k) for k in ORDER]].T])
    low, high = _ends(found.ranked)
    ticks = {
        "tickvals": [low, high],
        "ticktext": [f"{low:.0f}<br>harmful", f"tolerated<br>{high:.0f}"],
    }
    heat = {
        "type": "heatmap",
        "x": labels,
        "y": rows,
        "z": cells.astype(np.float32),
        "colorscale": SCALE,
        "zmin": low,
        "zmax": high,
        "colorbar": {"thickness": 10, "len": 0.8, "xpad": 6, "outlinewidth": 0} | ticks,
        "hovertemplate": "<b>%{x} %{y}</b><br>score %{z:.1f}<extra></extra>",
        "hoverongaps": False,
        "meta": {"clickable": True},
    }
    own = [k for k, letter in enumerate(found.numbering.residues) if letter in ORDER]
    dots: Trace = {
        "type": "scatter",
        "mode": "markers",
        "x": [labels[k] for k in own],
        "y": [found.numbering.residues[k] for k in own],
        "marker": {"color": "white", "size": float(np.clip(600 / len(labels), 2.5, 6))},
        "hoverinfo": "skip",
    }
    axis = {"type": "category", "showgrid": False}
    layout = {
        "xaxis": axis | {"range": [-0.5, len(labels) - 0.5], "nticks": 15},
        "yaxis": axis | {"range": [len(rows) - 0.5, -0.5], "dtick": 1, "fixedrange": True},
        "shapes": [_rule(), *(_frame(at, rows.index(row)) for at, row in marked)],
        "annotations": [_pointer(at, labels[at]) for at, _ in marked],
        "showlegend": False,
        "clickmode": "event",
        "margin": {"t": 24, "b": 30},
        "uirevision": f"{labels[0]} {labels[-1]}",  # the zoom stays when a cell is clicked
    }
    return theme.build([heat, *[dots] * (len(labels) <= _DOTS_UP_TO)], layout)


def _ends(values: Floats) -> tuple[float, float]:
    low, high = np.nanquantile(values, [0.02, 0.98]).tolist()
    return low, max(high, low + 1e-6)


def _rule() -> dict[str, Any]:
    place = {"xref": "x domain", "x0": 0, "x1": 1, "y0": 0.5, "y1": 0.5}
    return {"type": "line", "line": {"color": _DOT, "width": 1}} | place


def _frame(x: int, y: int) -> dict[str, Any]:
    place = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
    return {"type": "rect", "line": {"color": "black", "width": 2.5}} | place


def _pointer(x: int, label: str) -> dict[str, Any]:
    place = {"x": x, "y": 1, "yref": "y domain", "ax": 0, "ay": -15, "borderpad": 0}
    look = {"arrowcolor": theme.HIGHLIGHT, "arrowwidth": 2, "font": {"color": theme.HIGHLIGHT}}
    return {"text": f"<b>{label}</b>"} | place | look


def column_shares(found: VariantMap, position: int, grouping: Grouping) -> pd.DataFrame:
    """The weighted share of each letter, and of gaps, in the whole family and its largest groups.
    The reference's group is first, and starred. Fragments that miss the column do not count."""
    landscape = found.landscape
    alignment, column = landscape.alignment, landscape.columns[position]
    spanning = (alignment.coverage.starts <= column) & (column < alignment.coverage.stops)
    letters = alignment.letters[:, column]
    labels, own = grouping.labels, grouping.labels[landscape.reference]
    sizes = np.bincount(labels[spanning & (labels >= 0)], minlength=len(grouping.names))
    shown = [k for k in np.argsort(-sizes, kind="stable") if 1 < sizes[k] < spanning.sum()]
    groups = [
        (shorten(grouping.names[k], 24) + " ★" * bool(k == own), spanning & (labels == k))
        for k in sorted(shown, key=lambda k: k != own)
    ]
    rows = []
    for name, mask in [("All", spanning), *groups[:_MOST_GROUPS]]:
        weights = np.bincount(letters[mask], landscape.row_weights[mask])
        for code in np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]:
            rows.append((f"{name} ({mask.sum():,})", chr(code), weights[code] / weights.sum()))
    return pd.DataFrame(rows, columns=["group", "letter", "share"])


def column_figure(shares: pd.DataFrame, old: str, new: str = "") -> go.Figure:
    """The wild type and the new amino acid stand out."""
    colours = {old: theme.ACCENT, new: theme.HIGHLIGHT} if new != old else {old: theme.ACCENT}
    groups = [theme.escape(each) for each in shares["group"]]
    letters = shares["letter"].replace("-", "gap").tolist()
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": groups,
        "x": shares["share"].tolist(),
        "text": letters,
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "marker": {
            "color": [colours.get(each, theme.FAINT) for each in letters],
            "line": {"color": theme.MUTED, "width": 0.5},
        },
        "textfont": {"color": ["white" if each in colours else None for each in letters]},
        "hovertemplate": "%{text}: %{x:.1%}<extra></extra>",
    }
    fixed = {"fixedrange": True, "showgrid": False}
    layout = {
        "barmode": "stack",
        "xaxis": fixed | {"range": [0, 1.002], "tickformat": ".0%", "dtick": 0.5},
        "yaxis": fixed | {"autorange": "reversed", "type": "category"},
        "uniformtext": {"minsize": 11, "mode": "hide"},
        "margin": {"t": 4, "b": 40},
        "height": 56 + 32 * len(set(groups)),
    }
    return theme.build([bars], layout)


def agreement_figure(agreement: Agreement, found: VariantMap, chosen: str = "") -> go.Figure:
    """Each point carries its variant's name."""
    scores, names = agreement.scores[found.evidence], agreement.variants
    many = len(names) > 300
    points: Trace = {
        "type": "scattergl" if len(names) > 10_000 else "scatter",
        "mode": "markers",
        "x": scores,
        "y": agreement.measured,
        "customdata": names,
        "marker": {"color": theme.GOOD, "size": 5 if many else 9, "opacity": 0.5 if many else 0.9},
        "unselected": {"marker": {"opacity": 0.5}},
        "hovertemplate": "<b>%{customdata}</b><br>score %{x:.1f}<br>"
        "measured %{y:.3g}<extra></extra>",
    }
    at = [names.index(chosen)] if chosen in names else []
    ring = {"symbol": "circle-open", "size": 14, "color": theme.HIGHLIGHT, "line": {"width": 2.5}}
    marked = {"type": "scatter", "mode": "markers", "marker": ring, "hoverinfo": "skip"}
    layout = {
        "xaxis": {"title": {"text": f"{EVIDENCE_NAMES[found.evidence]} score"}},
        "yaxis": {"title": {"text": theme.escape(agreement.column)}},
        "showlegend": False,
        "margin": {"t": 8},
    }
    return theme.build([points, marked | {"x": scores[at], "y": agreement.measured[at]}], layout)


def painted_scene(
    found: VariantMap, chain_map: ChainMap, painted: Painted, positions: Sequence[int]
) -> dict[str, Any]:
    """The residues at `positions` are sticks, with rods to their predicted contacts."""
    values = residue_values(found, painted)
    known = np.flatnonzero(~np.isnan(values)).tolist()
    low, high = _ends(values) if painted == "score" else (0, 1)
    scale = SCALE if painted == "score" else [[0, SHADES[0]], [1, SHADES[1]]]
    tints = sample_colorscale(scale, ((values[known] - low) / (high - low)).clip(0, 1).tolist())
    labels = (f"{found.numbering.label(k)}: {values[k]:.2g}" for k in known)
    residues = chain_map.residues.tolist()
    rods = [
        rod(chain_map.chain, residues[k], residues[other], theme.ACCENT, 0.15)
        for k in positions
        for other, _ in found.landscape.partners(k, LIKELY_CONTACT)
        if min(residues[k], residues[other]) >= 0
    ]
    colours = dict(zip(known, zip(tints, labels, strict=True), strict=True))
    return chain_scene(
        chain_map, colours, rods, [residues[k] for k in positions if residues[k] >= 0]
    )
