"""A page of shapes, text and stretched letters, written as SVG, PDF or PNG.

Logos hold thousands of letters, and matplotlib takes seconds to write them as SVG. So a figure
is laid out once as a `Drawing`, which writes its own SVG and leaves only print to matplotlib.
Units are points, from the top left. Text stays text in both SVG and PDF.
"""

import html
import os
import pathlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

import numpy as np

from pha_core.errors import OutputError
from pha_core.figures import fonts
from pha_core.formats.disk import write_together
from pha_core.runtime.arrays import Floats
from pha_core.types.display import captioned

if TYPE_CHECKING:
    from matplotlib.path import Path

INK = "currentColor"
PRINT_INK = "#1C2530"
_DOTS_PER_INCH = 300
_MOST_PIXELS, _LONGEST_SIDE = 40e6, 60_000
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
    colour: str = INK


class Cells(NamedTuple):
    """A row of letters of one width, each centred on its own x. An ink is a colour, and bold."""

    middles: Floats
    baseline: float
    letters: str
    size: float
    inks: tuple[tuple[str, bool], ...]


class Shape(NamedTuple):
    """A polygon, with a row of x and y for each corner."""

    corners: Floats
    fill: str = "none"
    stroke: str = "none"
    width: float = 0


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
    shapes: list[Shape] = field(default_factory=list)
    cells: list[Cells] = field(default_factory=list)

    def svg(self, *, on_screen: bool = False) -> str:
        """For a file or, `on_screen`, for a web page whose text colour it takes."""
        size = f'width="{self.width:.2f}pt" height="{self.height:.2f}pt" color="{PRINT_INK}"'
        parts = [
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'viewBox="0 0 {self.width:.2f} {self.height:.2f}" {"" if on_screen else size} '
            f'font-family="Helvetica, Arial, sans-serif" fill="{INK}"><defs>',
            *map(_svg_outline, sorted({each.letter for each in self.letters})),
            "</defs>",
            *(f"<rect {_svg_box(box)}/>" for box in self.boxes),
            *map(_svg_shape, self.shapes),
            *map(_svg_line, self.lines),
            *map(_svg_letters, self.letters),
            *map(_svg_cells, self.cells),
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
        return pdf_of([self])

    def png(self) -> bytes:
        from pha_core.figures.printing import print_png

        fitting = 72 * np.sqrt(_MOST_PIXELS / (self.width * self.height))
        return print_png(self, min(_DOTS_PER_INCH, fitting, 72 * _LONGEST_SIDE / self.height))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file whose name ends in .svg, .pdf or .png."""
        save_picture(self, path)

    def _repr_html_(self) -> str:
        picture = self.svg(on_screen=True)
        return captioned(f'<div style="max-width:{self.width:.0f}pt">{picture}</div>')


class Picture(Protocol):
    def svg(self) -> str: ...
    def pdf(self) -> bytes: ...
    def png(self) -> bytes: ...


def save_picture(picture: Picture, path: str | os.PathLike[str]) -> None:
    path = pathlib.Path(path)
    writers: dict[str, Callable[[], str | bytes]]
    writers = {".svg": picture.svg, ".pdf": picture.pdf, ".png": picture.png}
    if path.suffix.lower() not in writers:
        raise OutputError(f"Cannot write {path}: the name must end in .svg, .pdf or .png.")
    write_together({path: writers[path.suffix.lower()]()})


def pdf_of(pages: Sequence[Drawing]) -> bytes:
    from pha_core.figures.printing import print_pdf

    return print_pdf(pages)


def stacked(drawings: Sequence[Drawing], gap: float) -> Drawing:
    """One under another, on white paper."""
    height = sum(each.height + gap for each in drawings) - gap
    whole, y = Drawing(max(each.width for each in drawings), height), 0.0
    whole.boxes.append(Box(0, 0, whole.width, height, "#FFFFFF"))
    for each in drawings:
        whole.boxes += [k._replace(y=k.y + y) for k in each.boxes]
        whole.shapes += [k._replace(corners=k.corners + np.array([0, y])) for k in each.shapes]
        whole.lines += [k._replace(y1=k.y1 + y, y2=k.y2 + y) for k in each.lines]
        whole.letters += [k._replace(boxes=k.boxes + np.array([0, y, 0, 0])) for k in each.letters]
        whole.cells += [k._replace(baseline=k.baseline + y) for k in each.cells]
        whole.texts += [k._replace(baseline=k.baseline + y) for k in each.texts]
        y += each.height + gap
    return whole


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


def _escape(text: str) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", text))


@cache
def _svg_outline(letter: str) -> str:
    return f'<path id="letter-{letter}" d="{letter_path(letter)}"/>'


def _svg_box(box: Box) -> str:
    return (
        f'x="{box.x:.2f}" y="{box.y:.2f}" width="{box.width:.2f}" height="{box.height:.2f}" '
        f'fill="{box.colour}" fill-opacity="{box.opacity}"'
    )


def _svg_shape(shape: Shape) -> str:
    points = " ".join(f"{x:.2f},{y:.2f}" for x, y in shape.corners.tolist())
    outline = f' stroke="{shape.stroke}" stroke-width="{shape.width}"' * bool(shape.width)
    return f'<polygon points="{points}" fill="{shape.fill}"{outline}/>'


def _svg_cells(cells: Cells) -> str:
    """One text, so that the row can be searched. Few programs take a list of x for its letters."""
    spans = (
        f'<tspan x="{x:.2f}"{_svg_ink(*ink)}>{_escape(letter)}</tspan>'
        for x, letter, ink in zip(cells.middles.tolist(), cells.letters, cells.inks, strict=True)
        if letter != " "
    )
    return (
        f'<text y="{cells.baseline:.2f}" font-size="{cells.size:g}" text-anchor="middle" '
        f'font-family="{fonts.FIXED_FAMILY}, Menlo, Consolas, monospace">{"".join(spans)}</text>'
    )


def _svg_ink(colour: str, bold: bool) -> str:
    return f' fill="{colour}"' * (colour != INK) + ' font-weight="bold"' * bold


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
    extras = _svg_ink(text.colour, text.bold) + f' transform="rotate(-90 {x} {y})"' * text.upright
    return (
        f'<text x="{x}" y="{y}" font-size="{text.size}" text-anchor="{text.anchor}"{extras}>'
        f"{_escape(text.text)}</text>"
    )


def _svg_hotspot(hotspot: Hotspot) -> str:
    title = "\n".join(map(_escape, hotspot.title.splitlines()))
    attributes = f'data-column="{hotspot.column}" {_svg_box(hotspot.box)}'
    return f"<rect {attributes}><title>{title}</title></rect>"
