"""Small alignments as coloured letters, with their logos and scoring matrices."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pha_core.family.conservation import Profile
from pha_core.family.logo import LogoStyle
from pha_core.figures import theme
from pha_core.figures.drawing import letter_path
from pha_core.figures.stacks import COLOURS
from pha_core.lessons.figures import parts
from pha_core.types.alignment import GAP_CODE, Alignment
from pha_core.types.sequences import AMINO_ACIDS
from pha_core.wording import shorten

_STYLE = LogoStyle(corrected=False)
_TILES = [
    [code / GAP_CODE, theme.translucent(COLOURS.get(letter, theme.MUTED), 0.42)]
    for code, letter in enumerate(AMINO_ACIDS + "-")
]


def letter_grid(title: str, alignment: Alignment, frames: Sequence[Any] = ()) -> go.Figure:
    row, column = np.indices(alignment.codes.shape).reshape(2, -1)
    size = float(np.clip(200 / max(alignment.codes.shape), 10, 22))
    traces = [
        parts.cells(alignment.codes, _TILES, 0, GAP_CODE, hover=False, xgap=2, ygap=2),
        parts.words(
            np.column_stack([column, row]), alignment.letters.tobytes().decode(), size=size
        ),
    ]
    across = parts.labelled_axis("Column", parts.numbered(alignment.width))
    names = [theme.escape(shorten(name)) for name in alignment.ids]
    down = parts.labelled_axis("Sequence", names, down=True)
    return parts.panel(title, traces, across, down, shapes=list(frames))


def logo(title: str, profile: Profile, marked: Sequence[int] = ()) -> go.Figure:
    """The letters are layout shapes; unseen bars behind them carry the heights."""
    heights = _STYLE.heights(profile)
    shapes = [parts.band(column - 0.5, column + 0.5, parts.AMBER) for column in marked]
    for column, stack in enumerate(heights):
        order = [code for code in np.argsort(stack, kind="stable") if stack[code] > 0.01]
        for code, top in zip(order, stack[order].cumsum(), strict=True):
            letter = AMINO_ACIDS[code]
            path = letter_path(letter, column - 0.5, top, 1, -stack[code])
            look = {"fillcolor": COLOURS[letter], "line": {"width": 0}}
            shapes.append({"type": "path", "path": path} | look)
    totals = parts.bars(
        np.arange(len(heights)), heights.sum(axis=1).round(2), "rgba(0,0,0,0)", hoverinfo="y"
    )
    across = parts.labelled_axis("Column", parts.numbered(len(heights)))
    return parts.panel(
        title, [totals], across, parts.axis("Information (bits)", (0, 4.4)), shapes=shapes
    )


def pssm_table(profile: Profile, pseudocount: float) -> go.Figure:
    """The rows of the letters that occur."""
    seen = np.flatnonzero(profile.counts.sum(axis=0))
    scores, width = profile.pssm(pseudocount).T[seen], len(profile.counts)
    return parts.table(
        "PSSM (bits)",
        scores,
        [AMINO_ACIDS[code] for code in seen],
        parts.numbered(width),
        titles=("Residue", "Column"),
        number="z.1f" if width <= 8 else "z.0f" if width <= 12 else "",
        top=6,
        signed=True,
        square=False,
    )
