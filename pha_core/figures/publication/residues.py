"""The letters of a block, with their colours and the frames round conserved columns."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pha_core.figures.alignment_colours import Swatch
from pha_core.figures.drawing import INK, Box, Cells, Drawing, Shape, Text
from pha_core.figures.publication.content import FAINT, QUIET, WHITE, Content, Look
from pha_core.figures.publication.slots import Block
from pha_core.runtime.arrays import Bools, Ints
from pha_core.types.alignment import GAP_CODE, Alignment
from pha_core.types.sequences import AMINO_ACIDS

ALIKE = ("AVILM", "FWY", "KRH", "DE", "STNQ", "G", "P", "C")
_KIND = np.array([next(k for k, each in enumerate(ALIKE) if a in each) for a in AMINO_ACIDS] + [-1])
_FRAME_WIDTH = 0.5


class Style(NamedTuple):
    fill: str = ""
    ink: str = INK
    bold: bool = False
    label: str = ""


class Painting(NamedTuple):
    """Each cell's place in the `palette`, and the `framed` columns, of the whole alignment."""

    styles: Ints
    palette: list[Style]
    framed: Bools
    reached: Bools


def conserved_cells(alignment: Alignment, share: float) -> tuple[Bools, Bools]:
    """The identical columns, and the cells of the kind that fills this `share` of their column.

    A row counts from its first residue to its last, and half of the rows must reach a column.
    """
    codes, depth = alignment.codes, _reached(alignment).sum(axis=0)
    enough, kinds = (2 * depth >= len(alignment)) & (depth > 1), _KIND[codes]
    commonest = np.max([(codes == code).sum(axis=0) for code in range(GAP_CODE)], axis=0)
    counts = np.array([(kinds == kind).sum(axis=0) for kind in range(len(ALIKE))])
    similar = enough & (counts.max(axis=0) >= np.maximum(share * depth - 1e-9, depth // 2 + 1))
    return enough & (commonest == depth), similar & (kinds == counts.argmax(axis=0))


def _reached(alignment: Alignment) -> Bools:
    filled = alignment.filled
    after, before = (np.maximum.accumulate(each, axis=1) for each in (filled, filled[:, ::-1]))
    return np.asarray(after & before[:, ::-1])


def paint(content: Content, look: Look) -> Painting:
    alignment, reached = content.alignment, _reached(content.alignment)
    if content.colours:
        styles, swatches = content.colours
        return Painting(
            styles, list(map(_filled, swatches)), np.zeros(alignment.width, bool), reached
        )
    identical, similar = conserved_cells(alignment, look.similar)
    strong = look.colour("#B5232F", "#1C2530")
    palette = [
        Style(),
        Style(
            look.colour("#FDF0E4", "#E2E4E8"),
            strong,
            True,
            f"Similar in {look.similar:.0%} or more",
        ),
        Style(strong, WHITE, True, "Identical in these rows"),
    ]
    return Painting(similar * (1 + identical), palette, similar.sum(axis=0) > 0, reached)


def frame_colour(look: Look) -> str:
    return look.colour("#3F6FB0")


def _filled(swatch: Swatch) -> Style:
    full = np.array(list(bytes.fromhex(swatch.colour[1:])))
    mixed = (255 + (full - 255) * swatch.strength).round().astype(np.uint8)
    dark = mixed @ np.array([0.299, 0.587, 0.114]) < 128
    fill = f"#{mixed.tobytes().hex()}" if swatch.strength else ""
    return Style(fill, WHITE if dark else INK, label=swatch.label)


def add_residues(
    drawing: Drawing, content: Content, look: Look, painting: Painting, block: Block, top: float
) -> None:
    letters, styles = content.alignment.letters[:, block.columns], painting.styles[:, block.columns]
    for left, column in zip(block.lefts.tolist(), styles.T, strict=True):
        starts = np.flatnonzero(np.diff(column.astype(int), prepend=-1, append=-1)).tolist()
        for start, stop in pairwise(starts):
            if fill := painting.palette[column[start]].fill:
                size = block.cell, (stop - start) * look.row
                drawing.boxes.append(Box(left, top + start * look.row, *size, fill))
    bottom = top + len(letters) * look.row
    for left, width in block.runs(painting.framed[block.columns]):
        drawing.shapes.append(frame(left, top, left + width, bottom, look))
    gap = Style(ink=FAINT)
    for row, shown in enumerate(painting.reached[:, block.columns]):
        baseline = baseline_in(top + row * look.row, look.row, look.font)
        text = letters[row, shown].tobytes().decode()
        own = (painting.palette[each] for each in styles[row, shown])
        inks = tuple(
            (s.ink, s.bold) if a != "-" else gap[1:3] for a, s in zip(text, own, strict=True)
        )
        drawing.cells.append(Cells(block.middles[shown], baseline, text, look.font, inks))
        _add_folds(drawing, look, block, row, baseline)


def _add_folds(drawing: Drawing, look: Look, block: Block, row: int, baseline: float) -> None:
    for slot, left in zip(block.slots, block.edges.tolist(), strict=False):
        if slot.column < 0 and (text := slot.texts[row]).isalpha():
            middles = left + (np.arange(len(text)) + 0.5) * block.cell
            inks = ((QUIET, False),) * len(text)
            drawing.cells.append(Cells(middles, baseline, text, look.font, inks))
        elif slot.column < 0 and text:
            middle = left + slot.cells * block.cell / 2
            drawing.texts.append(Text(middle, baseline, text, look.small, "middle", colour=QUIET))


def frame(left: float, top: float, right: float, bottom: float, look: Look) -> Shape:
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    return Shape(np.array(corners), stroke=frame_colour(look), width=_FRAME_WIDTH)


def baseline_in(top: float, height: float, size: float) -> float:
    """Of capitals that stand in the middle of this strip."""
    return top + height / 2 + 0.365 * size
