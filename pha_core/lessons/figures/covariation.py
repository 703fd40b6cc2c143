"""Two columns that covary, a tiny Markov random field, and how its partition function grows."""

from math import log10

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme
from pha_core.lessons.covariation import puzzle
from pha_core.lessons.fields import LETTERS, STATES, Field, term_count
from pha_core.lessons.figures import parts
from pha_core.lessons.figures.letters import letter_grid
from pha_core.lessons.figures.parts import AMBER, BLUE, axis
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.alignment import Alignment

COLUMNS = parts.numbered(puzzle().width)
LONGEST = 120
# Base-10 logarithms of round estimates.
_LANDMARKS = {"Terms a laptop sums in a year": 16.5, "Atoms in the observable universe": 80}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def chosen_columns(pair: tuple[int, int]) -> go.Figure:
    frames = [parts.frame(range(len(puzzle())), column) for column in pair]
    return letter_grid("Which two columns covary?", puzzle(), frames)


def count_table(pair: tuple[int, int], rows: str, columns: str, counts: Ints) -> go.Figure:
    titles = f"Column {pair[0] + 1}", f"Column {pair[1] + 1}"
    return parts.table(
        "Rows with each pair of letters", counts, rows, columns, titles=titles, number="d", top=6
    )


def swapped_letters(alignment: Alignment) -> go.Figure:
    moved = np.argwhere(alignment.codes != puzzle().codes)
    return letter_grid("Alignment", alignment, [parts.frame(*cell) for cell in moved])


def information_table(bits: Floats) -> go.Figure:
    title, titles = "Mutual information (bits)", ("Column", "Column")
    between = parts.off_diagonal(bits)
    return parts.table(title, between, COLUMNS, COLUMNS, titles=titles, number="z.1f", top=1)


def field_terms(field: Field) -> go.Figure:
    terms, titles = field.weights.reshape(STATES, STATES), ("Position 1", "Position 2")
    return parts.table(
        "The nine terms of Z", terms, LETTERS, LETTERS, titles=titles, number=".2f", top=10
    )


def field_probabilities(field: Field) -> go.Figure:
    traces = [
        parts.bars(field.names, field.probabilities.round(4), BLUE, "Markov random field"),
        parts.bars(field.names, field.independent.round(4), AMBER, "PSSM with the same logo"),
    ]
    return parts.panel(
        "Every possible sequence", traces, axis("Sequence"), axis("Probability", (0, 0.5))
    )


def partition_growth(length: int) -> go.Figure:
    ends = 1, LONGEST
    traces = [parts.curve(ends, [log10(term_count(each)) for each in ends], BLUE)]
    for name, height in _LANDMARKS.items():
        traces.append(parts.curve(ends, [height] * 2, theme.MUTED, width=1.5, dash="dot"))
        traces.append(parts.words([LONGEST, height + 2], [name], "top left"))
    chosen = length, log10(term_count(length))
    traces.append(parts.dots(chosen, theme.HIGHLIGHT, size=16, cliponaxis=False))
    powers = list(range(0, 161, 40))
    ticks = [f"10<sup>{k}</sup>" for k in powers]
    across = axis("Length in residues", (0, LONGEST + 1))
    up = axis("Terms in Z", (0, 165), tickvals=powers, ticktext=ticks)
    return parts.panel("One term for every possible protein", traces, across, up)


def large_number(count: int) -> str:
    if count < 10**7:
        return f"{count:,}"
    digits, power = f"{count:.1e}".split("e")
    return f"{digits} × 10{str(int(power)).translate(_RAISED)}"
