"""The key at the foot of the figure."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from pha_core.figures import theme
from pha_core.figures.drawing import INK, Box, Cells, Drawing, Line, Text, text_width
from pha_core.figures.publication.branches import scale_of
from pha_core.figures.publication.content import QUIET, Content, Look
from pha_core.figures.publication.residues import Painting, Style, baseline_in, frame
from pha_core.figures.publication.slots import Slot
from pha_core.figures.publication.words import lines_of, plain_names
from pha_core.figures.tree_labels import support_labels
from pha_core.wording import shorten


class Entry(NamedTuple):
    """`draw` puts a sample, this wide, at a left and a top."""

    text: str
    width: float = 0
    draw: Callable[[Drawing, float, float], None] | None = None


def entries(
    content: Content, look: Look, painting: Painting, slots: list[Slot], tree_width: float
) -> Iterator[Entry]:
    used = np.unique(painting.styles[:, content.columns]).tolist()
    for place in used if content.colours else used[::-1]:
        if (style := painting.palette[place]).label:
            yield _cell(style, look, boxed=not content.colours)
    for label in content.group_labels:
        colour = theme.group_colour(content.grouping.slots[label])
        yield _band(shorten(content.grouping.names[label]), colour, look)
    folds = [text for each in slots for text in each.texts if text]
    if counted := [each for each in folds if not each.isalpha()]:
        yield Entry("(n): residues not shown")
    if len(folds) > len(counted):
        yield Entry("Lower case: not aligned")
    yield Entry(f"Numbers above: {shorten(plain_names([content.ruler.own])[0])}")
    if content.logos:
        bits = content.logo_style.units == "bits"
        yield Entry(f"Logos: 0 to {'4.3 bits' if bits else '1 (probability)'}")
    if (tree := content.tree) and tree.has_lengths and tree.depths.max() > 0:
        step = float(f"{tree.depths.max() / 3:.1g}")
        yield _bar(f"{step:g} {content.units}", step * scale_of(tree, tree_width), look)
    if tree and support_labels(tree):
        yield Entry("At forks: support (%)")


def _cell(style: Style, look: Look, boxed: bool) -> Entry:
    width = 0.9 * look.font

    def draw(drawing: Drawing, x: float, y: float) -> None:
        drawing.boxes += [Box(x, y + 0.5, width, look.row - 1, style.fill)] * bool(style.fill)
        if boxed:
            drawing.shapes.append(frame(x, y + 0.5, x + width, y + look.row - 0.5, look))
            baseline, inks = baseline_in(y, look.row, look.small), ((style.ink, style.bold),)
            drawing.cells.append(Cells(np.array([x + width / 2]), baseline, "A", look.small, inks))

    return Entry(style.label, width, draw)


def _band(name: str, colour: str, look: Look) -> Entry:
    def draw(drawing: Drawing, x: float, y: float) -> None:
        drawing.boxes.append(Box(x, y + 0.5, 2.5, look.row - 1, colour))

    return Entry(name, 2.5, draw)


def _bar(text: str, length: float, look: Look) -> Entry:
    def draw(drawing: Drawing, x: float, y: float) -> None:
        drawing.lines.append(Line(x, y + look.row / 2, x + length, y + look.row / 2, INK, 0.55))

    return Entry(text, length, draw)


def add_key(drawing: Drawing, listed: list[Entry], look: Look, y: float) -> float:
    """The entries run on like words. Returns the next free `y`."""
    x, step = 1.0, 1.15 * look.row
    for text, width, draw in listed:
        indent = width + look.small / 2 * bool(draw)
        lines = list(lines_of(text, look.small, look.width - indent - 2))
        needed = indent + max(text_width(each, look.small) for each in lines)
        if x > 1 and x + needed > look.width:
            x, y = 1.0, y + step
        if draw:
            draw(drawing, x, y)
        for number, line in enumerate(lines):
            y += step * bool(number)
            baseline = baseline_in(y, look.row, look.small)
            drawing.texts.append(Text(x + indent, baseline, line, look.small, colour=QUIET))
        x += look.width if len(lines) > 1 else needed + 1.5 * look.small
    return y + look.row
