"""A `Drawing` as matplotlib draws it, for PDF and PNG."""

import io
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path

from pha_core.figures import fonts
from pha_core.figures.drawing import INK, PRINT_INK, Drawing, letter_outline


class _Cells(Artist):
    """Straight to the renderer: matplotlib's own text is too slow for thousands of letters."""

    zorder = 3

    def __init__(self, drawing: Drawing) -> None:
        super().__init__()
        self._drawing = drawing

    def draw(self, renderer: RendererBase) -> None:
        scale, pen = float(np.asarray(renderer.points_to_pixels(1.0))), renderer.new_gc()
        for middles, baseline, letters, size, inks in self._drawing.cells:
            y = (baseline if renderer.flipy() else self._drawing.height - baseline) * scale
            lefts = ((middles - fonts.FIXED_ADVANCE * size / 2) * scale).tolist()
            faces = [
                FontProperties(family=[fonts.FIXED_FAMILY], weight=k, size=size) for k in (400, 700)
            ]
            for (colour, bold), run in groupby(range(len(letters)), inks.__getitem__):
                pen.set_foreground(_printable(colour))
                for place in run:
                    renderer.draw_text(pen, lefts[place], y, letters[place], faces[bold], 0)
        pen.restore()


def figure_of(drawing: Drawing) -> Figure:
    figure = Figure(figsize=(drawing.width / 72, drawing.height / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, drawing.width), ylim=(drawing.height, 0))
    axes.set_axis_off()
    corners = [[(x, y), (x + w, y), (x + w, y + h), (x, y + h)] for x, y, w, h, *_ in drawing.boxes]
    fills = [(_printable(box.colour), box.opacity) for box in drawing.boxes]
    axes.add_collection(PolyCollection(corners, facecolors=fills, linewidths=0), False)
    shapes = PolyCollection(
        [each.corners for each in drawing.shapes],
        facecolors=[_printable(each.fill) for each in drawing.shapes],
        edgecolors=[_printable(each.stroke) for each in drawing.shapes],
        linewidths=[each.width for each in drawing.shapes],
        joinstyle="miter",
    )
    axes.add_collection(shapes, False)
    strokes = LineCollection(
        [[(line.x1, line.y1), (line.x2, line.y2)] for line in drawing.lines],
        colors=[_printable(line.colour) for line in drawing.lines],
        linewidths=[line.width for line in drawing.lines],
        capstyle="projecting",
    )
    axes.add_collection(strokes, False)
    for letter, colour, boxes in drawing.letters:
        outline = letter_outline(letter)
        paths = [Path(outline.vertices * box[2:] + box[:2], outline.codes) for box in boxes]
        axes.add_collection(PathCollection(paths, facecolors=colour, linewidths=0), False)
    axes.add_artist(_Cells(drawing))
    for each in drawing.texts:
        axes.text(
            each.x,
            each.baseline,
            fonts.printable(each.text),
            family=fonts.families_for([each.text]),
            size=each.size,
            color=_printable(each.colour),
            ha={"start": "left", "middle": "center", "end": "right"}[each.anchor],
            weight="bold" if each.bold else "normal",
            rotation=90 * each.upright,
            rotation_mode="anchor",
            parse_math=False,
        )
    return figure


def print_pdf(pages: Sequence[Drawing]) -> bytes:
    file = io.BytesIO()
    families = fonts.families_for(each.text for page in pages for each in page.texts)
    # Type 3 is text that can be searched and copied, but that fewer programs can edit.
    kind = 42 if all(map(fonts.embeds_as_truetype, families)) else 3
    with (
        fonts.matplotlib_turn,
        rc_context({"pdf.fonttype": kind}),
        PdfPages(file, metadata={"CreationDate": None}) as document,
    ):
        for page in pages:
            document.savefig(figure_of(page))
    return file.getvalue()


def print_png(drawing: Drawing, dots_per_inch: float) -> bytes:
    file = io.BytesIO()
    with fonts.matplotlib_turn:
        figure_of(drawing).savefig(file, format="png", dpi=dots_per_inch)
    return file.getvalue()


def _printable(colour: str) -> str:
    return PRINT_INK if colour == INK else colour
