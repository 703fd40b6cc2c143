"""From coupling tables to a contact map, and the map against the fold."""

import numpy as np
import plotly.graph_objects as go

from pha_core.coevolution.choices import CONTACT_ANGSTROMS
from pha_core.coevolution.contact_map import ContactMap
from pha_core.figures import theme
from pha_core.lessons.contacts import DEPTHS, TOP, Simulation, coupling
from pha_core.lessons.figures import parts
from pha_core.lessons.figures.parts import AMBER, BLUE, Trace, axis, dots
from pha_core.runtime.arrays import Floats, Ints


def _square(title: str, traces: list[Trace], width: int, pair: Ints | None = None) -> go.Figure:
    if pair is not None:
        traces.append(
            dots([pair + 1, pair[::-1] + 1], theme.HIGHLIGHT, size=18, symbol="circle-open")
        )
    return parts.residue_map(title, traces, (width, width), ("Position", "Position"))


def _shades(scores: Floats) -> Floats:
    """The values at which the shading begins, and at which it is full."""
    return np.quantile(scores[np.triu_indices(len(scores), 1)], [0.45, 0.995])


def score_map(title: str, scores: Floats, pair: Ints | None = None) -> go.Figure:
    low, high = _shades(scores)
    trace = parts.cells(scores.astype(np.float32), parts.AMOUNT, low, high, x0=1, y0=1)
    return _square(title, [trace], len(scores), pair)


def subtracted_map(contacts: ContactMap, percent: int) -> go.Figure:
    """What `partly_corrected` takes away. It fades evenly from the raw map's shades to none."""
    share, (low, high) = percent / 100, _shades(contacts.raw)
    part = (share * contacts.average_product).astype(np.float32)
    trace = parts.cells(part, parts.AMOUNT, share * low, share * low + high - low, x0=1, y0=1)
    return _square(f"− {percent}% of the average product", [trace], len(part))


def coupling_table(contacts: ContactMap, pair: Ints) -> go.Figure:
    rows, columns, weights = coupling(contacts, pair)
    return parts.table(
        "The pair's weights",
        weights,
        rows,
        columns,
        titles=(f"Residue at {pair[0] + 1}", f"Residue at {pair[1] + 1}"),
        number="z.2f",
        top=0.4,
        signed=True,
        square=False,
    )


def against_truth(simulation: Simulation, pairs: Ints, pair: Ints | None = None) -> go.Figure:
    right, both = simulation.touching(pairs), np.stack([pairs, pairs[:, ::-1]], axis=1) + 1
    grey = [[0, theme.translucent(theme.MUTED, 0.06)], [1, theme.translucent(theme.MUTED, 0.55)]]
    touching = (simulation.distances < CONTACT_ANGSTROMS).astype(np.uint8)
    traces = [
        parts.cells(touching, grey, 0, 1, hover=False, x0=1, y0=1),
        dots(both[right], theme.GOOD, "Right", 6),
        dots(both[~right], theme.BAD, "Wrong", 7, "x"),
    ]
    return _square("Predictions over true contacts (grey)", traces, len(touching), pair)


def fold(simulation: Simulation, pairs: Ints, pair: Ints | None = None) -> go.Figure:
    points, right = simulation.backbone, simulation.touching(pairs)
    starts, ends = points[pairs.T]
    traces = [
        parts.path(points, theme.translucent(theme.MUTED, 0.6), width=6, shape="spline"),
        parts.segments(starts[right], ends[right], theme.translucent(theme.GOOD, 0.8)),
        parts.segments(starts[~right], ends[~right], theme.translucent(theme.BAD, 0.8), dash="dot"),
        parts.words(points[[0, -1]], ["<b>N</b>", "<b>C</b>"], "top center", size=18),
    ]
    if pair is not None:
        traces += [
            parts.path(points[pair], theme.HIGHLIGHT, width=5),
            dots(points[pair], theme.PALETTE[10], size=28),
            parts.words(points[pair], [str(k + 1) for k in pair], color=parts.ON_NODE, size=13),
        ]
    return parts.plane("The same pairs on the fold", traces, points, room=0.06)


def precision_curves(simulation: Simulation, depth: int) -> go.Figure:
    traces = []
    for name, layer, colour in (("Corrected", "corrected", BLUE), ("Raw", "raw", AMBER)):
        shares = [
            100 * simulation.precision(getattr(each, layer)) for each in simulation.maps.values()
        ]
        traces.append(parts.curve(DEPTHS, shares, colour, name))
    across = axis("Sequences", type="log", tickvals=[10, 100, 1000])
    up = axis(f"Right among the top {TOP} (%)", (0, 103))
    return parts.panel("At every depth", traces, across, up, shapes=[parts.cursor(depth)])
