"""The stacked letters of a logo."""

import numpy as np

from pha_core.figures.drawing import Drawing, Letters
from pha_core.runtime.arrays import Floats
from pha_core.types.residue_colours import RESIDUE_SCHEMES
from pha_core.types.sequences import AMINO_ACIDS

COLOURS = RESIDUE_SCHEMES["Colour-blind safe"]
_LOWEST_VISIBLE = 0.4


def add_stacks(
    drawing: Drawing, heights: Floats, lefts: Floats, width: float, baseline: float
) -> None:
    """Stacks with the tallest letter on top."""
    order = np.argsort(heights, axis=1, kind="stable")
    tops = np.empty_like(heights)
    np.put_along_axis(tops, order, np.take_along_axis(heights, order, 1).cumsum(axis=1), 1)
    for code, letter in enumerate(AMINO_ACIDS):
        places = np.flatnonzero(heights[:, code] >= _LOWEST_VISIBLE)
        if len(places):
            left, top = lefts[places], baseline - tops[places, code]
            widths = np.full(len(places), width)
            boxes = np.column_stack([left, top, widths, heights[places, code]])
            drawing.letters.append(Letters(letter, COLOURS[letter], boxes))
