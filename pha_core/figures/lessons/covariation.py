"""The probabilities of a tiny Markov random field, and how its partition function grows."""

import numpy as np
import plotly.graph_objects as go

from pha_core.figures import theme
from pha_core.figures.lessons import parts
from pha_core.figures.lessons.parts import AMBER, BLUE, axis
from pha_core.lessons.covariation import Field, sequence_counts

LONGEST = 120
# Base-10 logarithms of round estimates.
_LANDMARKS = {"Terms a laptop sums in a year": 16.5, "Atoms in the observable universe": 82}


def field_probabilities(field: Field) -> go.Figure:
    traces = [
        parts.bars(field.names, field.probabilities.round(4), BLUE, "Markov random field"),
        parts.bars(field.names, field.independent.round(4), AMBER, "PSSM with the same logo"),
    ]
    return parts.panel(
        "Every possible sequence", traces, axis("Sequence"), axis("Probability", (0, 0.5))
    )


def partition_growth(length: int) -> go.Figure:
    lengths = np.array([1, LONGEST])
    traces = [parts.curve(lengths, sequence_counts(lengths), BLUE)]
    for name, height in _LANDMARKS.items():
        traces.append(parts.curve(lengths, [height] * 2, theme.MUTED, width=1.5, dash="dot"))
        traces.append(parts.words([LONGEST, height], [name], "top left"))
    traces.append(
        parts.dots([length, float(sequence_counts(np.array(length)))], theme.HIGHLIGHT, size=16)
    )
    powers = list(range(0, 161, 40))
    up = axis(
        "Terms in Z", (0, 165), tickvals=powers, ticktext=[f"10<sup>{k}</sup>" for k in powers]
    )
    return parts.panel(
        "One term for every possible protein",
        traces,
        axis("Length in residues", (0, LONGEST + 1)),
        up,
    )
