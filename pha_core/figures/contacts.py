"""Contact maps, the tables of one pair, and the loss curve of a fit."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import plotly.graph_objects as go

from pha_core.arrays import Floats, Ints
from pha_core.coevolution.choices import CONTACT_ANGSTROMS
from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.pairs import PairTables
from pha_core.coevolution.precision import precisions
from pha_core.coevolution.target import Target
from pha_core.figures import theme
from pha_core.sequences import AMINO_ACIDS

if TYPE_CHECKING:
    import pandas as pd

LAYERS = {
    "scores": "All scores",
    "raw": "Raw",
    "average_product": "Average product",
    "corrected": "Corrected",
}
# Similar residues side by side, so that a charge or size pattern shows as a block.
_ORDER = "AVILMCFWYHKRDENQSTGP"
_SECOND = theme.PALETTE[2]
_CLEAR = "rgba(0,0,0,0)"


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
    numbers = target.positions + 1
    ends = [numbers[0] - 0.5, numbers[-1] + 0.5]
    figure = _square("Position in the reference")
    figure.update_xaxes(range=ends).update_yaxes(range=ends[::-1])
    figure.update_layout(
        legend={"orientation": "h", "y": 1.01, "yanchor": "bottom", "bgcolor": _CLEAR},
        dragmode="zoom",
        uirevision=str(contacts.target.positions[[0, -1]]),  # the zoom stays when a pair is clicked
    )
    if layer:
        figure.add_trace(_scores(contacts, lower, layer, separation))
    elif distances is not None:
        figure.add_traces(_structure(numbers, distances))
    size = float(np.clip(520 / len(numbers), 4, 11))
    for side, below in ((contacts, False), (lower, True)):
        pairs = side.ranked(separation)[:top]
        plain = _SECOND if below and other else theme.GOOD
        for name, chosen, colour, symbol in _verdicts(pairs, distances, plain):
            figure.add_trace(_points(side, pairs, chosen, distances, below))
            shape = f"{symbol}-open" if layer else symbol
            figure.data[-1].update(
                name=name,
                legendgroup=name,
                showlegend=distances is not None and not below,
                marker={"color": colour, "symbol": shape, "size": size, "line_width": 0},
            )
    if other:
        _name_halves(figure, contacts.name, other.name)
    if pair:
        ring = {"symbol": "circle-open", "size": size + 10, "color": theme.HIGHLIGHT}
        at = numbers[list(pair)]
        figure.add_scatter(
            x=at, y=at[::-1], mode="markers", marker=ring | {"line_width": 2.5}, name="Selected"
        )
        figure.data[-1].update(hoverinfo="skip", showlegend=False)
    diagonal = {"color": theme.MUTED, "width": 1}
    return figure.add_shape(
        type="line", x0=ends[0], y0=ends[0], x1=ends[1], y1=ends[1], line=diagonal
    )


def pairs_table(
    contacts: ContactMap, separation: int, top: int, distances: Floats | None = None
) -> "pd.DataFrame":
    import pandas as pd

    pairs, labels = contacts.ranked(separation)[:top], contacts.target.labels()
    numbers = contacts.target.positions[pairs] + 1
    table = pd.DataFrame({"i": numbers[:, 0], "j": numbers[:, 1]})
    table["score"] = contacts.scores[*pairs.T]
    table["pair"] = [f"{labels[i]}–{labels[j]}" for i, j in pairs]
    table["method"] = contacts.method
    if distances is not None:
        table["distance"] = distances[*pairs.T].round(2)
    return table


def precision_table(
    maps: Sequence[ContactMap], distances: Floats, separation: int
) -> "pd.DataFrame":
    import pandas as pd

    scored = [precisions(each, distances, separation) for each in maps]
    columns = {f"Top {name}": [str(row[name]) for row in scored] for name in scored[0]}
    return pd.DataFrame({"Precision": [each.name for each in maps]} | columns)


def coupling_figure(
    couplings: PairTables, source: str, target: Target, pair: tuple[int, int]
) -> go.Figure:
    """Orange where two residues are favoured together, blue where they are avoided."""
    colours = [[0, theme.GOOD], [0.5, theme.translucent(theme.MUTED, 0.08)], [1, theme.BAD]]
    table = couplings.pair(*pair)
    reach = max(float(np.abs(table[:-1, :-1]).max()), 0.01)  # rounding noise must stay pale
    style = {"colorscale": colours, "zmin": -reach, "zmax": reach}
    return _residue_grid(table, target, pair, _ORDER, f"{source} coupling", ".3f", **style)


def counts_figure(target: Target, pair: tuple[int, int]) -> go.Figure:
    colours = [
        [0, theme.translucent(theme.MUTED, 0.08)],
        [1e-6, theme.translucent(theme.ACCENT, 0.15)],
        [1, theme.ACCENT],
    ]
    counts = target.pair_counts(*pair)
    return _residue_grid(
        counts, target, pair, _ORDER + "-", "Rows", "d", colorscale=colours, zmin=0
    )


def loss_figure(losses: Sequence[float] | Floats) -> go.Figure:
    figure = theme.new_figure("Step", "Loss per row and column")
    line = {"color": theme.ACCENT}
    return figure.add_scatter(y=list(losses), mode="lines+markers", line=line, name="Loss")


def _square(title: str) -> go.Figure:
    figure = theme.new_figure(title, title)
    frame = {"showgrid": False, "showline": True, "mirror": True, "linecolor": theme.FAINT}
    figure.update_xaxes(constrain="domain", **frame)
    return figure.update_yaxes(constrain="domain", constraintoward="top", scaleanchor="x", **frame)


def _grid(numbers: Ints, values: np.ndarray, **style: Any) -> go.Heatmap:
    """Empty cells flank any jump in the numbering, so that no cell is drawn stretched."""
    axis = np.unique(np.clip(numbers + np.array([[-1], [0], [1]]), numbers[0], numbers[-1]))
    places = np.searchsorted(axis, numbers)
    cells = np.full((len(axis), len(axis)), np.nan, np.float32)
    cells[np.ix_(places, places)] = values
    return go.Heatmap(x=axis, y=axis, z=cells, hoverinfo="skip", **style)


def _structure(numbers: Ints, distances: Floats) -> list[go.Heatmap | go.Scatter]:
    traces = []
    for name, mask, colour in (
        ("Contact", distances < CONTACT_ANGSTROMS, theme.translucent(theme.MUTED, 0.5)),
        ("Unresolved", np.isnan(distances), theme.translucent(theme.PALETTE[6], 0.3)),
    ):
        if mask.any():
            scale = {"colorscale": [[0, _CLEAR], [1, colour]], "zmin": 0, "zmax": 1}
            swatch = {"symbol": "square", "color": colour, "size": 12}
            traces.append(_grid(numbers, mask, name=name, showscale=False, **scale))
            traces.append(go.Scatter(x=[None], y=[None], mode="markers", marker=swatch, name=name))
    return traces


def _scores(upper: ContactMap, lower: ContactMap, layer: str, separation: int) -> go.Heatmap:
    """Methods have unlike units, so each half is scaled to its own range."""
    numbers = upper.target.positions + 1
    apart = np.subtract.outer(numbers, numbers)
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
) -> go.Scatter:
    labels, chosen, notes = contacts.target.labels(), pairs[ranks], []
    for rank, (i, j) in zip(ranks, chosen, strict=True):
        note = f"<b>{labels[i]}–{labels[j]}</b><br>{contacts.name} rank {rank + 1}"
        note += f"<br>{contacts.score_name} {contacts.scores[i, j]:.3g}"
        if distances is not None and np.isfinite(distances[i, j]):
            note += f"<br>{distances[i, j]:.1f} Å apart"
        notes.append(note)
    first, second = (contacts.target.positions[chosen] + 1).T
    return go.Scatter(
        x=first if below else second,
        y=second if below else first,
        mode="markers",
        customdata=[f"{i} {j}" for i, j in chosen],
        hovertext=notes,
        hoverinfo="text",
        unselected={"marker": {"opacity": 1}},
    )


def _name_halves(figure: go.Figure, above: str, below: str) -> None:
    place = {"x": 1, "xref": "x domain", "xanchor": "left", "y": 0.5, "yref": "y domain"}
    words = f"Above: <b>{above}</b>. Below: <b>{below}</b>."
    figure.add_annotation(text=words, textangle=90, xshift=10, showarrow=False, **place)
    figure.update_layout(margin_r=34)


def _residue_grid(
    table: Floats | Ints,
    target: Target,
    pair: tuple[int, int],
    letters: str,
    name: str,
    number_format: str,
    **style: Any,
) -> go.Figure:
    first, second = (int(position) + 1 for position in target.positions[list(pair)])
    order = [(AMINO_ACIDS + "-").index(letter) for letter in letters]
    figure = theme.new_figure(
        f"Residue at {second}", f"Residue at {first}", margin_t=8, margin_b=64
    )
    ticks = {
        "type": "category",
        "dtick": 1,
        "tickangle": 0,
        "tickfont": {"size": 10},
        "showgrid": False,
    }
    figure.update_xaxes(**ticks).update_yaxes(autorange="reversed", **ticks)
    return figure.add_heatmap(
        x=list(letters),
        y=list(letters),
        z=table[np.ix_(order, order)],
        name=name,
        hovertemplate=f"%{{y}}{first} with %{{x}}{second}: %{{z:{number_format}}}<extra></extra>",
        colorbar={
            "title": {"text": name, "side": "top"},
            "outlinewidth": 0,
            "thickness": 8,
            "orientation": "h",
            "y": 1,
            "yanchor": "bottom",
            "ypad": 4,
            "tickfont": {"size": 10},
        },
        **style,
    )
