"""Sequence logos, stacked on shared columns and wrapped into lines."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pha_core.family.logo import ColumnNumbering, Logo, LogoStyle
from pha_core.figures import theme
from pha_core.figures.drawing import INK, Box, Drawing, Hotspot, Line, Text
from pha_core.figures.publication.annotation import add_tracks
from pha_core.figures.publication.content import Look
from pha_core.figures.publication.slots import Block, Slot
from pha_core.figures.stacks import add_stacks
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.display import MOST_COLUMNS, captioned, cut_notice
from pha_core.types.tracks import MARKS, Track
from pha_core.wording import listing
from pha_core.workspace.pages.logos import PER_LINE

MARK = theme.PALETTE[1]
COLUMN_WIDTH = 12.0
MARGIN = 8.0
_LOGO_HEIGHT = 44.0
_LONE_LOGO_HEIGHT = 64.0
_TITLE_HEIGHT = 18.0
_AXIS_WIDTH = 30.0
_TRACK_NAMES_WIDTH = 64.0


@dataclass(frozen=True, eq=False, repr=False)
class LogoStack:
    """`marked` columns are subfamily positions, and `selected` ones the reader's own choice."""

    logos: Sequence[Logo]
    numbering: ColumnNumbering
    style: LogoStyle = LogoStyle()
    marked: Collection[int] = ()
    selected: Collection[int] = ()
    tracks: Sequence[Track] = ()

    def __repr__(self) -> str:
        return f"<LogoStack: {listing(logo.name for logo in self.logos)}>"

    def _repr_html_(self) -> str:
        return self.preview(np.arange(len(self.numbering.letters)))

    def preview(self, columns: Ints) -> str:
        """HTML for a notebook, of no more columns than it can hold."""
        picture = self.drawing(columns[:MOST_COLUMNS])._repr_html_()
        return captioned(picture, cut_notice("columns", len(columns), MOST_COLUMNS))

    def drawing(self, columns: Ints | None = None, per_line: int = PER_LINE) -> Drawing:
        """These columns, or all of them, wrapped into lines."""
        columns = np.arange(len(self.numbering.letters)) if columns is None else columns
        left = MARGIN + (_TRACK_NAMES_WIDTH if self.tracks else _AXIS_WIDTH)
        scattered = is_scattered(self.numbering, columns)
        if len(columns) > per_line:
            # A few columns left over are spread over the other lines.
            lines = math.ceil(len(columns) / per_line / 1.1)
            per_line = max(per_line, math.ceil(len(columns) / lines))
        drawing, y = Drawing(left + max(per_line, 30) * COLUMN_WIDTH + MARGIN), MARGIN
        for start in range(0, len(columns), per_line):
            line = columns[start : start + per_line]
            top = y = self.add_tracks(drawing, line, left, y)
            y = self.add_logos(drawing, line, left, y)
            y = self.add_numbers(drawing, line, left, y, scattered)
            self.add_marks(drawing, line, left, top + _TITLE_HEIGHT, y)
            y += 12
        drawing.height = self.add_key(drawing, columns, left, y)
        drawing.widen_for_texts(MARGIN)
        return drawing

    @property
    def group_logos(self) -> list[Logo]:
        return [logo for logo in self.logos if logo.slot is not None]

    @cached_property
    def heights(self) -> list[Floats]:
        return [self.style.heights(logo.profile) for logo in self.logos]

    def add_logos(self, drawing: Drawing, columns: Ints, x: float, y: float) -> float:
        """Like the other `add_` methods, draws from `x` and `y` and returns the next free `y`."""
        height = _LONE_LOGO_HEIGHT if len(self.logos) == 1 else _LOGO_HEIGHT
        scale = height / self.style.ceiling
        for logo, heights in zip(self.logos, self.heights, strict=True):
            if logo.slot is not None:
                drawing.boxes.append(Box(x, y + 7.5, 8, 8, theme.group_colour(logo.slot)))
            title = f"{logo.name} ({logo.size:,})"
            drawing.texts.append(Text(x + 12 * (logo.slot is not None), y + 14.7, title, bold=True))
            y += _TITLE_HEIGHT + height
            lefts = x + np.arange(len(columns)) * COLUMN_WIDTH
            add_stacks(drawing, heights[columns] * scale, lefts, COLUMN_WIDTH, y)
            drawing.lines.append(Line(x - 2, y, x + len(columns) * COLUMN_WIDTH, y, theme.MUTED))
            drawing.lines.append(Line(x - 2, y, x - 2, y - height, theme.MUTED))
            for tick in (0, 2, 4) if self.style.units == "bits" else (0, 1):
                level = y - tick * scale
                drawing.lines.append(Line(x - 4, level, x - 2, level, theme.MUTED))
                drawing.texts.append(Text(x - 6, level + 2.5, str(tick), 7.5, "end"))
            units = Text(x - 17, y - height / 2, self.style.units, 8, "middle", upright=True)
            drawing.texts.append(units)
        return y

    def add_tracks(self, drawing: Drawing, columns: Ints, x: float, y: float) -> float:
        block = Block(tuple(map(Slot, columns.tolist())), x, COLUMN_WIDTH)
        # As boxes, marks show their labels.
        tracks = [replace(k, kind="spans") if k.name == MARKS else k for k in self.tracks]
        texts, rows = len(drawing.texts), len(drawing.cells)
        y = add_tracks(drawing, tracks, Look(drawing.width - MARGIN, 9), block, y)
        # Print's grey would not read on a dark page.
        drawing.texts[texts:] = [each._replace(colour=INK) for each in drawing.texts[texts:]]
        drawing.cells[rows:] = [
            each._replace(inks=((INK, False),) * len(each.inks)) for each in drawing.cells[rows:]
        ]
        return y

    def add_numbers(
        self, drawing: Drawing, columns: Ints, x: float, y: float, each: bool = False
    ) -> float:
        """The reference's letters with every fifth number or, for `each`, every column's name."""
        numbering, ticks = self.numbering, self.numbering.ticks(5)
        for place, column in enumerate(columns.tolist()):
            middle = x + (place + 0.5) * COLUMN_WIDTH
            if each:
                name = numbering.names[column]
                drawing.texts.append(Text(middle + 3, y + 4, name, 8, "end", upright=True))
                continue
            drawing.texts.append(Text(middle, y + 10, numbering.letters[column], 8, "middle"))
            if column in ticks:
                drawing.texts.append(Text(middle, y + 20, ticks[column], 8, "middle"))
        longest = max((len(numbering.names[column]) for column in columns), default=0)
        return y + (7 + 5.5 * longest if each else 23)

    def add_marks(
        self, drawing: Drawing, columns: Ints, x: float, top: float, bottom: float
    ) -> None:
        for place, column in enumerate(columns.tolist()):
            band = Box(x + place * COLUMN_WIDTH, top, COLUMN_WIDTH, bottom - top, INK, 0)
            if column in self.marked:
                drawing.boxes.append(band._replace(colour=MARK, opacity=0.2))
            if column in self.selected:
                drawing.boxes.append(band._replace(colour=theme.HIGHLIGHT, opacity=0.16))
                drawing.boxes.append(Box(band.x, bottom, COLUMN_WIDTH, 2.5, theme.HIGHLIGHT))
            drawing.hotspots.append(Hotspot(band, column, self._describe(column)))

    def add_key(self, drawing: Drawing, columns: Ints, x: float, y: float) -> float:
        drawing.texts.append(Text(x, y + 6, f"Residue and number in {self.numbering.reference}", 8))
        keys = {
            "Top subfamily position": (self.marked, MARK),
            "Selected": (self.selected, theme.HIGHLIGHT),
        }
        shown = {text: key[1] for text, key in keys.items() if np.isin(columns, [*key[0]]).any()}
        for place, (text, colour) in enumerate(shown.items()):
            drawing.boxes.append(Box(x + 110 * place, y + 11, 8, 8, colour, 0.4))
            drawing.texts.append(Text(x + 110 * place + 12, y + 18, text, 8))
        return y + (20 if shown else 8) + MARGIN

    def _describe(self, column: int) -> str:
        lines = [f"{self.numbering.names[column]}, column {column + 1}"]
        lines += [f"{logo.name}: {logo.profile.commonest[column]}" for logo in self.logos]
        lines += [f"{name}: {notes[column]}" for name, notes in self._notes if notes[column]]
        return "\n".join(lines)

    @cached_property
    def _notes(self) -> list[tuple[str, list[str]]]:
        return [(each.name, each.notes()) for each in self.tracks]


def is_scattered(numbering: ColumnNumbering, columns: Ints) -> bool:
    """Whether counting from every fifth position would give wrong numbers, or none."""
    steps = np.diff(numbering.positions[columns])
    return bool((steps > 1).any() or steps.sum() < 5)
