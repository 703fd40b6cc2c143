"""Two columns, residue by residue, and the loss curve of the fit that found their couplings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pha_core.coevolution.pairs import PairTables
from pha_core.coevolution.target import Target
from pha_core.figures import theme
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.sequences import AMINO_ACIDS

# Similar residues side by side, so that a charge or size pattern shows as a block.
_ORDER = "AVILMCFWYHKRDENQSTGP"


def coupling_figure(
    couplings: PairTables, source: str, target: Target, pair: tuple[int, int]
) -> go.Figure:
    """Blue where two residues are favoured together, orange where they are avoided."""
    colours = [[0, theme.BAD], [0.5, theme.translucent(theme.MUTED, 0.08)], [1, theme.GOOD]]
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


def _residue_grid(
    table: Floats | Ints,
    target: Target,
    pair: tuple[int, int],
    letters: str,
    name: str,
    number_format: str,
    **style: Any,
) -> go.Figure:
    first, second = target.numbers[list(pair)].tolist()
    order = [(AMINO_ACIDS + "-").index(letter) for letter in letters]
    note = f"%{{y}}{first} with %{{x}}{second}: %{{z:{number_format}}}"
    small = {"tickfont": {"size": 10}}
    above = {"orientation": "h", "y": 1, "yanchor": "bottom", "ypad": 4, "thickness": 8}
    cells = {
        "type": "heatmap",
        "x": list(letters),
        "y": list(letters),
        "z": table[np.ix_(order, order)],
        "name": name,
        "hovertemplate": f"{note}<extra></extra>",
        "colorbar": above | small | {"title": {"text": name, "side": "top"}, "outlinewidth": 0},
    }
    axis = small | {"type": "category", "dtick": 1, "tickangle": 0, "showgrid": False}
    layout = {
        "xaxis": axis | {"title": {"text": f"Residue at {second}"}},
        "yaxis": axis | {"title": {"text": f"Residue at {first}"}, "autorange": "reversed"},
        "margin": {"t": 8, "b": 48},
    }
    return theme.build([cells | style], layout)
