"""A page of shapes, text and stretched letters, written as SVG, PDF or PNG.

Logos hold thousands of letters, and matplotlib takes seconds to write them as SVG. So a figure
is laid out once as a `Drawing`, which writes its own SVG and leaves only print to matplotlib.
Units are points, from the top left. Text stays text in both SVG and PDF.
"""

import html
import io
import os
import pathlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from pha_core.errors import OutputError
from pha_core.figures import fonts
from pha_core.formats.disk import write_together
from pha_core.runtime.arrays import Floats
from pha_core.types.display import captioned

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.path import Path

INK = "currentColor"
_PRINT_INK = "#1C2530"
_DOTS_PER_INCH = 300
_MOST_PIXELS = 40e6
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_SVG_STEPS = {1: "M", 2: "L", 3: "Q", 4: "C"}


class Text(NamedTuple):
    x: float
    baseline: float
    text: str
    size: float = 9
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False
    upright: bool = False


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str
    opacity: float = 1


class Line(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float
    colour: str = INK
    width: float = 0.6


class Letters(NamedTuple):
    """One letter stretched into many `boxes`, each as x, y, width and height."""

    letter: str
    colour: str
    boxes: Floats


class Hotspot(NamedTuple):
    """An area that explains itself under the pointer and, on screen, picks a column."""

    box: Box
    column: int
    title: str


@dataclass
class Drawing:
    width: float = 0
    height: float = 0
    boxes: list[Box] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    letters: list[Letters] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    hotspots: list[Hotspot] = field(default_factory=list)

    def svg(self, *, on_screen: bool = False) -> str:
        """For a file or, `on_screen`, for a web page whose text colour it takes."""
        size = f'width="{self.width:.0f}pt" height="{self.height:.0f}pt" color="{_PRINT_INK}"'
        parts = [
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'viewBox="0 0 {self.width:.0f} {self.height:.0f}" {"" if on_screen else size} '
            f'font-family="Helvetica, Arial, sans-serif" fill="{INK}"><defs>',
            *map(_svg_outline, sorted({each.letter for each in self.letters})),
            "</defs>",
            *(f"<rect {_svg_box(box)}/>" for box in self.boxes),
            *map(_svg_line, self.lines),
            *map(_svg_letters, self.letters),
            *map(_svg_text, self.texts),
            *map(_svg_hotspot, self.hotspots if on_screen else ()),
            "</svg>",
        ]
        return "\n".join(parts)

    def widen_for_texts(self, margin: float) -> None:
        starting = (each for each in self.texts if each.anchor == "start" and not each.upright)
        ends = [each.x + text_width(each.text, each.size, each.bold) + margin for each in starting]
        self.width = max([self.width, *ends])

    @property
    def notice(self) -> str:
        """What PDF and PNG cannot show as it is, if anything."""
        if all(fonts.printable(each.text) == each.text for each in self.texts):
            return ""
        return (
            "No font on this machine has some of the characters in the names, so PDF and PNG give "
            "their codes. SVG keeps them. For Chinese, Japanese or Korean, install Noto Sans CJK."
        )

    def pdf(self) -> bytes:
        return self._printed("pdf", metadata={"CreationDate": None})

    def png(self) -> bytes:
        fitting = 72 * np.sqrt(_MOST_PIXELS / (self.width * self.height))
        return self._printed("png", dpi=min(_DOTS_PER_INCH, fitting))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file whose name ends in .svg, .pdf or .png."""
        path = pathlib.Path(path)
        writers: dict[str, Callable[[], str | bytes]]
        writers = {".svg": self.svg, ".pdf": self.pdf, ".png": self.png}
        if path.suffix.lower() not in writers:
            raise OutputError(f"Cannot write {path}: the name must end in .svg, .pdf or .png.")
        write_together({path: writers[path.suffix.lower()]()})

    def _repr_html_(self) -> str:
        picture = self.svg(on_screen=True)
        return captioned(f'<div style="max-width:{self.width:.0f}pt">{picture}</div>')

    def figure(self) -> "Figure":
        from matplotlib.collections import LineCollection, PathCollection, PolyCollection
        from matplotlib.figure import Figure
        from matplotlib.path import Path

        figure = Figure(figsize=(self.width / 72, self.height / 72))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(self.height, 0))
        axes.set_axis_off()
        corners = [
            [(x, y), (x + w, y), (x + w, y + h), (x, y + h)] for x, y, w, h, *_ in self.boxes
        ]
        fills = [(_printable(box.colour), box.opacity) for box in self.boxes]
        axes.add_collection(PolyCollection(corners, facecolors=fills, linewidths=0), False)
        strokes = LineCollection(
            [[(line.x1, line.y1), (line.x2, line.y2)] for line in self.lines],
            colors=[_printable(line.colour) for line in self.lines],
            linewidths=[line.width for line in self.lines],
            capstyle="projecting",
        )
        axes.add_collection(strokes, False)
        for letter, colour, boxes in self.letters:
            outline = letter_outline(letter)
            paths = [Path(outline.vertices * box[2:] + box[:2], outline.codes) for box in boxes]
            axes.add_collection(PathCollection(paths, facecolors=colour, linewidths=0), False)
        for each in self.texts:
            axes.text(
                each.x,
                each.baseline,
                fonts.printable(each.text),
                family=fonts.families_for([each.text]),
                size=each.size,
                color=_PRINT_INK,
                ha={"start": "left", "middle": "center", "end": "right"}[each.anchor],
                weight="bold" if each.bold else "normal",
                rotation=90 * each.upright,
                rotation_mode="anchor",
                parse_math=False,
            )
        return figure

    def _printed(self, extension: str, **options: object) -> bytes:
        from matplotlib import rc_context

        file = io.BytesIO()
        families = fonts.families_for(each.text for each in self.texts)
        # Type 3 is text that can be searched and copied, but that fewer programs can edit.
        kind = 42 if all(map(fonts.embeds_as_truetype, families)) else 3
        with fonts.matplotlib_turn, rc_context({"pdf.fonttype": kind}):
            self.figure().savefig(file, format=extension, **options)  # type: ignore[arg-type]
        return file.getvalue()


def text_width(text: str, size: float, bold: bool = False) -> float:
    """In print too."""
    return fonts.text_width(fonts.printable(text), size, bold)


def letter_path(
    letter: str, x: float = 0, y: float = 0, width: float = 1, height: float = 1
) -> str:
    """The outline of a letter that fills this box, as an SVG path."""
    steps = []
    for points, code in letter_outline(letter).iter_segments(simplify=False):
        placed = (points.reshape(-1, 2) * (width, height) + (x, y)).tolist()
        step = _SVG_STEPS.get(int(code))
        steps.append(step + " ".join(f"{a:.4f},{b:.4f}" for a, b in placed) if step else "Z")
    return "".join(steps)


@cache
def letter_outline(letter: str) -> "Path":
    """logomaker's glyph in the unit square. Made once, it is then only moved and stretched."""
    from logomaker import Glyph
    from matplotlib.path import Path

    with fonts.matplotlib_turn:
        path = Glyph(0.5, letter, floor=0, ceiling=1, ax=_scrap_axes()).patch.get_path()
    return Path(path.vertices * (1, -1) + (0, 1), path.codes)


@cache
def _scrap_axes() -> object:
    from matplotlib.figure import Figure

    return Figure().add_axes((0, 0, 1, 1))


def _printable(colour: str) -> str:
    return _PRINT_INK if colour == INK else colour


def _escape(text: str) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", text))


@cache
def _svg_outline(letter: str) -> str:
    return f'<path id="letter-{letter}" d="{letter_path(letter)}"/>'


def _svg_box(box: Box) -> str:
    return (
        f'x="{box.x:.1f}" y="{box.y:.1f}" width="{box.width:.1f}" height="{box.height:.1f}" '
        f'fill="{box.colour}" fill-opacity="{box.opacity}"'
    )


def _svg_line(line: Line) -> str:
    return (
        f'<path d="M{line.x1:.2f} {line.y1:.2f}L{line.x2:.2f} {line.y2:.2f}" '
        f'stroke="{line.colour}" stroke-width="{line.width}" stroke-linecap="square"/>'
    )


def _svg_letters(letters: Letters) -> str:
    start = f'<use xlink:href="#letter-{letters.letter}" transform="matrix'
    uses = (
        f'{start}({width:g} 0 0 {height:.2f} {x:.1f} {y:.2f})"/>'
        for x, y, width, height in letters.boxes.tolist()
    )
    return f'<g fill="{letters.colour}">{"".join(uses)}</g>'


def _svg_text(text: Text) -> str:
    x, y = f"{text.x:.1f}", f"{text.baseline:.1f}"
    extras = ' font-weight="bold"' * text.bold + f' transform="rotate(-90 {x} {y})"' * text.upright
    return (
        f'<text x="{x}" y="{y}" font-size="{text.size}" text-anchor="{text.anchor}"{extras}>'
        f"{_escape(text.text)}</text>"
    )


def _svg_hotspot(hotspot: Hotspot) -> str:
    title = "\n".join(map(_escape, hotspot.title.splitlines()))
    attributes = f'data-column="{hotspot.column}" {_svg_box(hotspot.box)}'
    return f"<rect {attributes}><title>{title}</title></rect>"
