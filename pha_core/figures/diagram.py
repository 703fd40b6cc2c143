"""Persistence diagrams, barcodes, and the matching between two diagrams."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme
from pha_core.figures.data import true_x
from pha_core.figures.shapes import polylines
from pha_core.figures.theme import LEGEND_ABOVE
from pha_core.runtime.arrays import Floats
from pha_core.topology.wasserstein import DIAGONAL, Matching
from pha_core.workspace.pages.diagrams import FEATURES

_MOST_BARS = 1_500
_MOST_MEMBERS = 40
_POINT = "birth %{customdata:.4g}, death %{y:.4g}<extra></extra>"


def diagram_figure(diagrams: Mapping[int, Floats], bar_names: Sequence[str] = ()) -> go.Figure:
    """Diagrams by dimension. `bar_names` name the H0 bars."""
    figure = _plane(list(diagrams.values()))
    for dimension, bars in diagrams.items():
        names = bar_names if dimension == 0 else ()
        _add_points(figure, bars, f"H{dimension}", dimension, names)
    return figure


def barcode_figure(diagrams: Mapping[int, Floats], bar_names: Sequence[str] = ()) -> go.Figure:
    """Bars are given shortest first. Of very many, the longest are drawn and the axis says so."""
    figure = theme.new_figure("Distance between residues", "Bars", legend=LEGEND_ABOVE, bargap=0.15)
    drawn = 0
    for dimension, bars in diagrams.items():
        kept = np.arange(len(bars))[::-1][:_MOST_BARS]
        if len(kept) < len(bars):
            figure.update_yaxes(title_text=f"Bars (the {_MOST_BARS:,} longest per dimension)")
        if dimension > 0:
            kept = kept[np.argsort(bars[kept, 0], kind="stable")]
        named = dimension == 0 and len(bar_names) > 0
        figure.add_bar(
            name=FEATURES[dimension],
            orientation="h",
            base=bars[kept, 0],
            x=bars[kept, 1] - bars[kept, 0],
            y=drawn + np.arange(len(kept)),
            marker={"color": theme.PALETTE[dimension], "line_width": 0},
            hovertext=[bar_names[k] for k in kept] if named else None,
            hovertemplate="<b>%{hovertext}</b><br>" * named
            + "birth %{base:.4g}, death %{x:.4g}<extra></extra>",
        )
        drawn += len(kept)
    figure.update_layout(barmode="overlay", hovermode="y", showlegend=False)
    return figure.update_yaxes(autorange="reversed", showticklabels=False, showgrid=False)


def matching_figure(
    matching: Matching, names: Sequence[str], bar_names: Sequence[Sequence[str]] = ((), ())
) -> go.Figure:
    """H0 points would all lie on one line, so the two diagrams are drawn a little apart."""
    diagrams = matching.first, matching.second
    figure = _plane(diagrams)
    shift = 0.0
    if not any(bars[:, 0].any() for bars in diagrams):
        shift = 0.09 * max(bars.max(initial=0) for bars in diagrams)
    drawn = [
        bars + np.array([side * shift, 0]) for bars, side in zip(diagrams, (-1, 1), strict=True)
    ]
    paired = matching.pairs[(matching.pairs != DIAGONAL).all(axis=1)]
    ends = [[bars[side][paired[:, side]] for side in (0, 1)] for bars in (drawn, diagrams)]
    _add_links(figure, ends[0], ends[1], "Matched", "solid")
    lone = [np.delete(np.arange(len(diagrams[side])), paired[:, side]) for side in (0, 1)]
    feet = np.concatenate([diagrams[side][lone[side]].mean(axis=1) for side in (0, 1)])
    ends = [
        [np.concatenate([bars[side][lone[side]] for side in (0, 1)]), np.column_stack([feet, feet])]
        for bars in (drawn, diagrams)
    ]
    _add_links(figure, ends[0], ends[1], "Sent to the diagonal", "dot")
    if shift:
        span = [-1.5 * shift, feet.max(initial=shift) + 0.5 * shift]
        figure.update_xaxes(title_text="Birth (all at 0, drawn apart)", range=span)
    for side in (0, 1):
        name = theme.escape(names[side])
        _add_points(figure, diagrams[side], name, side, bar_names[side], x=drawn[side][:, 0])
    return figure


def mean_figure(mean: Floats, members: Mapping[str, Floats], colour: str) -> go.Figure:
    """A Frechet mean over its members. H0 is drawn as each diagram's deaths, longest first."""
    step = -(-len(members) // _MOST_MEMBERS)
    members = dict(list(members.items())[::step])
    diagrams = list(members.values())
    names = [theme.escape(name) for name in members]
    if any(bars[:, 0].any() for bars in diagrams):
        figure, mode = _plane([mean, *diagrams]), "markers"
        points = [mean, *diagrams]
    else:
        figure, mode = (
            theme.new_figure("Bars, longest first", "Death", legend=LEGEND_ABOVE),
            "lines",
        )
        points = [np.column_stack([np.arange(len(d), 0, -1), d[:, 1]]) for d in (mean, *diagrams)]
    joined = np.concatenate([np.vstack([each, [np.nan, np.nan]]) for each in points[1:]])
    grey = theme.translucent(theme.MUTED, 0.5)
    figure.add_scatter(
        x=joined[:, 0],
        y=joined[:, 1],
        name="Members" + f" (one in {step})" * (step > 1),
        mode=mode,
        line={"color": grey, "width": 1},
        marker={"color": grey, "size": 4},
        hovertext=np.repeat(names, [len(each) + 1 for each in diagrams]),
        hoverinfo="text",
    )
    style = {"line": {"color": colour, "width": 3}, "marker": {"color": colour, "size": 7}}
    return figure.add_scatter(x=points[0][:, 0], y=points[0][:, 1], name="Mean", mode=mode, **style)


def _plane(diagrams: Sequence[Floats]) -> go.Figure:
    """Axes around the points, and the diagonal, where features die as they are born."""
    values = np.concatenate([np.ravel(bars) for bars in diagrams])
    low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
    margin = (high - low) * 0.05 or 0.5
    low, high = low - margin, high + margin
    figure = theme.new_figure("Birth", "Death", legend=LEGEND_ABOVE, showlegend=True)
    figure.add_shape(
        type="path",
        path=f"M{low},{low}L{high},{high}L{high},{low}Z",
        fillcolor=theme.translucent(theme.MUTED, 0.08),
        line={"color": theme.FAINT, "width": 1.5},
        layer="below",
    )
    return figure.update_layout(xaxis_range=[low, high], yaxis_range=[low, high])


def _add_points(
    figure: go.Figure, bars: Floats, name: str, slot: int, names: Sequence[str], x: Any = None
) -> None:
    figure.add_scatter(
        x=bars[:, 0] if x is None else x,
        y=bars[:, 1],
        name=name,
        mode="markers",
        marker={
            "color": theme.translucent(theme.PALETTE[slot], 0.75),
            "symbol": ("circle", "diamond", "square")[slot],
            "size": 7,
        },
        customdata=bars[:, 0],
        meta=true_x("Birth"),
        hovertext=list(names) or None,
        hovertemplate="<b>%{hovertext}</b><br>" * (len(names) > 0) + _POINT,
    )


def _add_links(
    figure: go.Figure, drawn: Sequence[Floats], true: Sequence[Floats], name: str, dash: str
) -> None:
    """Each is the points that the links start from, and those that they end at."""
    starts, ends = drawn
    figure.add_scatter(
        x=polylines(starts[:, 0], ends[:, 0]),
        y=polylines(starts[:, 1], ends[:, 1]),
        name=name,
        mode="lines",
        line={"color": theme.MUTED, "width": 1, "dash": dash},
        customdata=polylines(true[0][:, 0], true[1][:, 0]),
        meta=true_x("Birth"),
        hoverinfo="skip",
    )
