"""A language model's guesses, and where it stands among the models that predict structures."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme
from pha_core.lessons.figures import parts
from pha_core.lessons.figures.parts import words
from pha_core.lessons.masking import FIRST_POSITION, Guesses
from pha_core.types.sequences import AMINO_ACIDS

_PER_LINE = 20


def residue_guesses(guesses: Guesses, hidden: int) -> go.Figure:
    probabilities, true = guesses.probabilities[hidden], guesses.residues[hidden]
    order = np.argsort(-probabilities)
    letters = [AMINO_ACIDS[code] for code in order]
    names = [f"<b>[{letter}]</b>" if letter == true else letter for letter in letters]
    colours = [theme.HIGHLIGHT if letter == true else theme.MUTED for letter in letters]
    trace = parts.bars(names, (100 * probabilities[order]).round(1), colours)
    across = parts.axis("Residue (the hidden one in brackets)", tickangle=0, dtick=1)
    return parts.panel("ESM-2's guess", [trace], across, parts.axis("Probability (%)", (0, 100)))


def masked_sequence(guesses: Guesses, hidden: int) -> go.Figure:
    """Each letter is shaded by the probability that it gets when it is the hidden one."""
    residues = guesses.residues
    row, column = np.divmod(np.arange(len(residues)) + FIRST_POSITION - 1, _PER_LINE)
    shades = np.full((row[-1] + 1, _PER_LINE), np.nan)
    shades[row, column] = guesses.chances
    shown = f"{residues[:hidden]}?{residues[hidden + 1 :]}"
    traces = [
        parts.cells(shades, parts.AMOUNT, 0, 1, xgap=2, ygap=2, opacity=0.75),
        words(np.column_stack([column, row]), shown, size=16),
    ]
    starts = [str(k * _PER_LINE + 1) for k in range(len(shades))]
    return parts.panel(
        "Human H-Ras: a stronger colour is easier to guess",
        traces,
        y=parts.labelled_axis("Position", starts, down=True),
        shapes=[parts.frame(row[hidden], column[hidden])],
    )


def pipelines(rows: Mapping[str, Sequence[str]], chosen: str) -> go.Figure:
    """One row of boxes for each model."""
    traces, shapes = [], []
    for row, (name, boxes) in enumerate(rows.items()):
        places = np.array([(column, row) for column in range(len(boxes))])
        colour = theme.translucent(theme.ACCENT, 0.35) if name == chosen else theme.FAINT
        shapes += [
            {"type": "rect", "x0": x - 0.44, "x1": x + 0.44, "y0": y - 0.42, "y1": y + 0.42}
            | {"fillcolor": colour, "line_width": 0, "layer": "below"}
            for x, y in places.tolist()
        ]
        traces += [
            words(places, boxes, size=15),
            words(places[1:] - (0.5, 0), ["→"] * (len(boxes) - 1), size=18),
        ]
    headings = "Reads", "Learns from", "Connects positions by", "Gives"
    across = parts.labelled_axis("", headings) | {"side": "top"}
    return parts.panel(
        "", traces, across, parts.labelled_axis("", list(rows), down=True), shapes=shapes
    )
