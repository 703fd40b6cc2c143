"""The Epsilon page's figure: diagram, dendrogram and curves along one epsilon axis.

It is redrawn at every move of the slider, so it has few traces.
"""

from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from pha_core.clustering.clusters import Clusters, members_of
from pha_core.clustering.hierarchy import Hierarchy
from pha_core.clustering.sweep import Sweep
from pha_core.figures import theme
from pha_core.figures.dendrogram import dendrogram_shapes
from pha_core.figures.theme import Trace
from pha_core.runtime.arrays import Floats, Ints
from pha_core.wording import clusters_counted, shorten

_MOST_NAMED = 20  # leaves; with more, the clusters are named instead
_WIDTH = 0.84  # of the epsilon axis; the silhouettes of the sequences take the rest
_CAPTION_PIXELS = 78
_MARGIN = 88  # pixels; with the width, topology.css lines the slider up with the axis
_AGREEMENT = "#9370DB"  # no cluster's colour
_MOST_DOTS = 400  # across the axis; closer deaths would be drawn over each other


class LabelCurve(NamedTuple):
    """How well the clusters agree with some labels, at each step of a sweep."""

    title: str
    values: Floats


def sweep_figure(sweep: Sweep, clusters: Clusters, labels: LabelCurve | None = None) -> go.Figure:
    """The gaps carry their middle as `customdata`, so a click can set epsilon."""
    top = max(sweep.top, clusters.epsilon * 1.02)
    colours = np.array([*map(theme.group_colour, clusters.slots.tolist()), theme.MUTED])
    traces = [
        *_diagram(sweep, clusters.epsilon),
        *_silhouettes(sweep.hierarchy, clusters, colours),
        *_curves(sweep, clusters.epsilon, top, labels),
    ]
    layout = _layout(sweep, clusters, top, labels)
    layout["shapes"][:0] = dendrogram_shapes(sweep.hierarchy, clusters, colours, "x", "y2")
    return theme.build(traces, layout)


def _line(name: str, x: Any, y: Any, colour: str, width: float, **more: Any) -> Trace:
    line = {"color": colour, "width": width} | more.pop("line", {})
    trace = {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "line": line}
    return trace | {"hoverinfo": "skip"} | more


def _dots(name: str, x: Any, y: Any, marker: dict[str, Any], **more: Any) -> Trace:
    trace = {"type": "scatter", "mode": "markers", "name": name, "x": x, "y": y, "marker": marker}
    return trace | {"hoverinfo": "skip", "unselected": {"marker": {"opacity": 1}}} | more


def _diagram(sweep: Sweep, epsilon: float) -> list[Trace]:
    gaps, heights = sweep.gaps, sweep.hierarchy.heights
    deaths = heights[np.unique(heights // (sweep.top / _MOST_DOTS), return_index=True)[1]]
    strengths = [0.6 if gap.low <= epsilon < gap.high else 0.2 for gap in gaps]
    counts = np.column_stack([sweep.shared_counts, sweep.alone_counts, sweep.noise_counts])
    notes = [
        f"<b>{gap.name or f'Gap {rank}'}</b>{', suggested' * (rank == 1)}: "
        f"{clusters_counted(*counts[sweep.step_at(gap.low)].tolist())}"
        f"<br>epsilon {gap.low:.4g} to {gap.high:.4g}"
        f"<br>silhouette {'undefined' if gap.silhouette is None else f'{gap.silhouette:.2f}'}"
        for rank, gap in enumerate(gaps, 1)
    ]
    middles = [gap.epsilon for gap in gaps]
    clickable = {"customdata": middles, "hovertext": notes, "hoverinfo": "text"}
    bars = {
        "type": "bar",
        "name": "Gaps",
        "orientation": "h",
        "base": [gap.low for gap in gaps],
        "x": [gap.high - gap.low for gap in gaps],
        "y": [0] * len(gaps),
        "width": 2,
        "marker": {"color": [theme.translucent(theme.ACCENT, each) for each in strengths]},
        "unselected": {"marker": {"opacity": 1}},
    }
    dot = {"size": 6 if len(deaths) < 100 else 4, "color": theme.PALETTE[0]}
    return [bars | clickable, _dots("Deaths", deaths, np.zeros_like(deaths), dot)]


def _silhouettes(hierarchy: Hierarchy, clusters: Clusters, colours: np.ndarray) -> list[Trace]:
    places, scores = hierarchy.places[: len(hierarchy)], np.nan_to_num(clusters.silhouettes)
    half = 0.4 if len(places) <= 100 else 0.5
    axes = {"xaxis": "x2", "yaxis": "y2"}
    traces = []
    for colour in dict.fromkeys(colours[:-1].tolist()):
        rows = (colours[clusters.labels] == colour) & (scores != 0)
        if rows.any():
            tips, low, high = scores[rows], places[rows] - half, places[rows] + half
            # One outline per colour, running along the axis between its bars.
            x = np.column_stack([tips * 0, tips, tips, tips * 0]).ravel().astype(np.float32)
            y = np.column_stack([low, low, high, high]).ravel().astype(np.float32)
            traces.append(_line("Bars", x, y, colour, 0, fill="toself", fillcolor=colour, **axes))
    order, names = hierarchy.leaf_order, [*map(theme.escape, clusters.names)]
    notes = [
        f"{theme.escape(clusters.ids[row])}<br>{names[label]}"
        for row, label in zip(order.tolist(), clusters.labels[order].tolist(), strict=True)
    ]
    hover = {"hoverinfo": "text+x", "text": notes, "xhoverformat": ".2f"}
    return [
        *traces,
        _line("Sequences", scores[order], places[order], theme.MUTED, 0, **axes, **hover),
    ]


def _counts(sweep: Sweep) -> list[tuple[str, Ints, str]]:
    """The curves of the lowest panel that are ever above 0, with their colours."""
    curves = [
        ("Clusters", sweep.shared_counts, theme.PALETTE[0]),
        ("Alone", sweep.alone_counts, theme.MUTED),
        ("Noise", sweep.noise_counts, theme.BAD),
    ]
    return [curve for curve in curves if curve[1].any()]


def _curves(sweep: Sweep, epsilon: float, top: float, labels: LabelCurve | None) -> list[Trace]:
    x, now = np.append(sweep.epsilons, top), sweep.step_at(epsilon)
    # A step is drawn only between two defined points, so each gets both of its ends.
    x = np.repeat(x, 2)[1:-1].astype(np.float32)
    curves = [("Silhouette", sweep.silhouettes, "y3", theme.ACCENT, ".2f")]
    if labels:
        curves.append(("Agreement", labels.values, "y3", _AGREEMENT, ".2f"))
    curves += [
        (name, np.where(counts > 0, counts, np.nan), "y4", colour, "d")
        for name, counts, colour in _counts(sweep)
    ]
    traces = []
    for name, values, axis, colour, form in curves:
        note = f"{name} %{{y:{form}}} at epsilon %{{x:.4g}}<extra></extra>"
        y = np.repeat(values, 2).astype(np.float32)
        traces.append(_line(name, x, y, colour, 2, yaxis=axis, hoverinfo="all", hovertemplate=note))
        dot = {"size": 9, "color": colour}
        traces.append(_dots(f"{name} now", [epsilon], [float(values[now])], dot, yaxis=axis))
    return traces


def _leaf_ticks(sweep: Sweep, clusters: Clusters) -> dict[str, Any]:
    places, count = sweep.hierarchy.places, len(sweep.ids)
    if count <= _MOST_NAMED:
        names = [theme.escape(shorten(name, 12)) for name in sweep.ids]
        return {"tickvals": places[:count].tolist(), "ticktext": names}
    named: dict[int, float] = {}
    members = members_of(clusters.labels)
    for label in clusters.ranking.tolist():
        if len(members[label]) <= max(count / _MOST_NAMED / 2, 1):
            break
        place = float(np.median(places[members[label]]))
        if all(abs(place - other) >= count / _MOST_NAMED for other in named.values()):
            named[label] = place
    names = [theme.escape(shorten(clusters.names[label], 12)) for label in named]
    return {"tickvals": list(named.values()), "ticktext": names}


def _layout(
    sweep: Sweep, clusters: Clusters, top: float, labels: LabelCurve | None
) -> dict[str, Any]:
    count, epsilon = len(sweep.ids), clusters.epsilon

    def row(low: float, high: float, **more: Any) -> dict[str, Any]:
        return {"domain": [low, high], "fixedrange": True, "tickfont": {"size": 11}} | more

    def caption(text: str, y: float, **more: Any) -> dict[str, Any]:
        place = {"xref": "paper", "x": _WIDTH + 0.02, "xanchor": "left", "yref": "paper", "y": y}
        style = {"showarrow": False, "align": "left", "yanchor": "middle", "font": {"size": 12}}
        return {"text": text} | place | style | more

    across = {"xref": "x", "yref": "paper", "y0": 0, "y1": 1}
    bands = [
        {"type": "rect", "x0": gap.low, "x1": gap.high, "layer": "below", "line": {"width": 0}}
        | across
        | {"y1": 0.9, "fillcolor": theme.translucent(theme.ACCENT, 0.07)}
        for gap in sweep.gaps
        if gap.low <= epsilon < gap.high
    ]
    line = {"type": "line", "x0": epsilon, "x1": epsilon} | across
    flag = {"xref": "x", "x": epsilon, "xanchor": "center", "yanchor": "bottom"}
    scores = np.concatenate([sweep.silhouettes, labels.values if labels else [], [0, 0.1]])
    lowest, highest = float(np.nanmin(scores)), float(np.nanmax(scores))
    caveat = "<br>without noise" * bool(sweep.noise_counts.any())
    caveat = "<br>undefined" if clusters.silhouette is None else caveat
    curves = "<b>Mean<br>silhouette</b>" + caveat
    if labels:
        curves = (
            f'<b style="color:{theme.ACCENT}">Silhouette</b>{caveat}<br>'
            f'<b style="color:{_AGREEMENT}">Agreement</b><br>'
            + theme.escape(shorten(labels.title, 12))
        )
    marks = []
    if sweep.chance is not None and sweep.chance < top:
        bands.append(
            {"type": "rect", "x0": sweep.chance, "x1": top, "layer": "below", "line": {"width": 0}}
            | across
            | {"fillcolor": theme.translucent(theme.MUTED, 0.16)}
        )
        note = "Unrelated proteins often come this close, so merges from here on prove nothing."
        mark = {"xref": "x", "x": top, "xanchor": "right", "font": {"size": 11}, "hovertext": note}
        marks.append(caption("<i>chance</i>", 0.897, **mark))
    key = [f'<b style="color:{colour}">{name}</b>' for name, _, colour in _counts(sweep)]
    counts = sorted({1, round(count**0.5), count})
    return {
        "margin": {"l": _MARGIN, "r": 8, "t": 20, "b": 44, "autoexpand": False},
        "meta": {"captions": {"x": _WIDTH + 0.02, "pixels": _CAPTION_PIXELS}},  # for chart.js
        "showlegend": False,
        "barmode": "overlay",
        "dragmode": "zoom",
        "uirevision": sweep.top,  # the zoom stays while epsilon moves
        "xaxis": {
            "domain": [0, _WIDTH],
            "range": [0, top],
            "anchor": "y4",
            "title": {"text": "Epsilon (distance at which sequences merge)"},
        },
        "xaxis2": {
            "domain": [_WIDTH + 0.025, 1],
            "range": [float(np.nanmin(np.append(clusters.silhouettes, 0))) - 0.05, 1.05],
            "anchor": "y2",
            "fixedrange": True,
            "tickvals": [-1, -0.5, 0, 0.5, 1],
            "tickfont": {"size": 11},
            "showgrid": True,
        },
        "yaxis": row(0.91, 1, range=[-1, 1], tickvals=[0], ticktext=["born at 0"]),
        "yaxis2": row(0.35, 0.88, range=[count - 0.3, -0.7], showgrid=False)
        | _leaf_ticks(sweep, clusters),
        "yaxis3": row(0.17, 0.31, range=[lowest * 1.1 - 0.03, highest * 1.15], nticks=4),
        "yaxis4": row(0, 0.135, type="log", range=[-0.15, np.log10(count) + 0.15], tickvals=counts),
        "shapes": [*bands, line | {"line": {"color": theme.HIGHLIGHT, "width": 2}}],
        "annotations": [
            caption(f"<b>ε = {epsilon:.4g}</b>", 1, font={"color": theme.HIGHLIGHT}, **flag),
            caption("<b>H0 diagram</b><br>gaps shaded", 0.985),
            caption("<b>Silhouettes</b>", 0.897),
            caption(curves, 0.235),
            caption("<br>".join(key), 0.07),
            *marks,
        ],
    }
