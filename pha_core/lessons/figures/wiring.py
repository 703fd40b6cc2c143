"""Models as wiring diagrams: a line for each weight, as thick as the weight is large."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme
from pha_core.lessons.fields import LETTERS, STATES, WIDTH
from pha_core.lessons.figures import parts
from pha_core.lessons.figures.parts import NODE, ON_NODE, Trace, dots, words
from pha_core.runtime.arrays import Floats

FEATURES = [f"{letter}{position + 1}" for position in range(WIDTH) for letter in LETTERS]
NODES = ("Upper", "Lower")
_LEVELS = 7


def _layer(x: float, heights: Sequence[float] | Floats) -> Floats:
    return np.column_stack([np.full(len(heights), x), heights])


def _wires(
    left: Floats, right: Floats, weights: Floats, top: float, thickest: float = 5
) -> list[Trace]:
    """One trace for each sign and thickness, the strongest on top."""
    levels = np.round(np.clip(weights / top, -1, 1) * _LEVELS)
    traces = []
    for level in sorted(set(levels.ravel()) - {0}, key=abs):
        sources, targets = np.nonzero(levels == level)
        strength = abs(level) / _LEVELS
        colour = theme.translucent(
            theme.GOOD if level > 0 else theme.BAD, round(0.25 + 0.7 * strength, 2)
        )
        traces.append(
            parts.segments(left[sources], right[targets], colour, width=thickest * strength)
        )
    return traces


def _key() -> list[Trace]:
    return [
        parts.curve([np.nan], [np.nan], theme.GOOD, "Positive"),
        parts.curve([np.nan], [np.nan], theme.BAD, "Negative"),
    ]


def _canvas(
    title: str, traces: Sequence[Trace], across: list[float], down: list[float]
) -> go.Figure:
    return parts.panel(
        title, traces, parts.HIDDEN | {"range": across}, parts.HIDDEN | {"range": down}
    )


def product_wiring(inputs: Floats, weights: Floats) -> go.Figure:
    left, right = _layer(0, [0, 1]), _layer(1, [0, 1])
    traces = _wires(left, right, weights, 5, thickest=14)
    labels = (0.72 * left[:, None] + 0.28 * right).reshape(-1, 2)
    values = [parts.written(value) for value in (*inputs, *inputs @ weights)]
    traces += [
        dots(labels, NODE, size=44, symbol="square"),
        words(
            labels,
            [f"×{parts.written(value)}" for value in weights.ravel()],
            size=17,
            color=ON_NODE,
        ),
        dots(np.vstack([left, right]), NODE, size=66),
        words(np.vstack([left, right]), values, size=26, color=ON_NODE),
        words([(0, 1.3), (1, 1.3)], ["Inputs", "Outputs"], size=16),
    ]
    return _canvas(
        "Multiply along each line, add at each node", traces + _key(), [-0.15, 1.15], [1.4, -0.25]
    )


def product_table(weights: Floats) -> go.Figure:
    return parts.table(
        "The same weights as a matrix",
        weights,
        NODES,
        NODES,
        titles=("Input", "Output"),
        number="g",
        top=5,
        signed=True,
    )


def product_sum(inputs: Floats, weights: Floats) -> str:
    """One output, worked out term by term."""
    pairs = zip(inputs, weights, strict=True)
    terms = " ".join(f"{'−' if w < 0 else '+'} {x:g}×{abs(w):g}" for x, w in pairs)
    return f"{terms.removeprefix('+ ')} = {parts.written(float(inputs @ weights))}"


def model_wiring(weights: Floats | None, biases: Floats | None, top: float) -> go.Figure:
    """Weights that are not square lead into a narrow layer, and out again by their transpose."""
    heights = np.arange(len(FEATURES)) + 0.6 * np.repeat(range(WIDTH), STATES)
    left, right, bottom = _layer(0, heights), _layer(1, heights), heights[-1] + 1.2
    nodes, traces, captions = [], [], {0.0: "x", 1.0: "x′"}
    if weights is not None and weights.shape[1] == len(FEATURES):
        traces += _wires(left, right, weights, top)
        captions[0.5] = "W"
    elif weights is not None:
        middle = _layer(0.5, np.linspace(0, heights[-1], weights.shape[1] + 2)[1:-1])
        traces += _wires(left, middle, weights, top) + _wires(middle, right, weights.T, top)
        nodes.append(dots(middle, NODE, size=28))
        captions |= {0.25: "W", 0.75: "Wᵀ"}
    if biases is not None:
        source = _layer(1.4, [heights.mean()])
        traces += _wires(source, right, biases[None], top)
        nodes += [dots(source, NODE, size=28), words(source, ["1"], color=ON_NODE)]
        captions[1.25] = "b"
    ends = np.vstack([left, right])
    nodes += [
        dots(ends, [theme.PALETTE[4], "#F0A070", NODE] * 2 * WIDTH, size=25),
        words(ends, FEATURES * 2, size=12, color=ON_NODE),
        words(
            [(x, bottom) for x in captions],
            [f"<i>{each}</i>" for each in captions.values()],
            size=17,
        ),
    ]
    return _canvas(
        "Wiring (K1: K at position 1)",
        traces + nodes + _key(),
        [-0.08, 1.08 if biases is None else 1.5],
        [bottom + 0.5, -0.7],
    )


def weight_table(title: str, values: Floats, top: float) -> go.Figure:
    """Square weights, with each position's own block framed; narrow ones; or the biases."""
    width, frames = values.shape[1], []
    if width == len(FEATURES):
        columns, titles = FEATURES, ("Input", "Output")
        blocks = np.arange(width).reshape(WIDTH, STATES)
        frames = [parts.frame(own, own, theme.MUTED, 1.5) for own in blocks]
    elif width > 1:
        columns, titles = parts.numbered(width), ("Input", "Middle node")
    else:
        columns, titles = ["b"], ("Output", "Bias")
    figure = parts.table(
        title,
        values,
        FEATURES,
        columns,
        titles=titles,
        number="" if frames else "z.2f",
        top=top,
        signed=True,
        square=False,
        shapes=frames,
    )
    return figure.update_xaxes(tickfont_size=11)
