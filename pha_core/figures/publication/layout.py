"""From rows and columns to blocks, and from blocks to pages."""

import os
from dataclasses import dataclass
from functools import cached_property

from pha_core.errors import LimitError, UnavailableError
from pha_core.figures import theme
from pha_core.figures.drawing import Box, Drawing, Text, pdf_of, save_picture, stacked, text_width
from pha_core.figures.publication import annotation
from pha_core.figures.publication.branches import add_tree
from pha_core.figures.publication.content import POINTS_PER_MM, QUIET, Content, Look
from pha_core.figures.publication.key import add_key, entries
from pha_core.figures.publication.residues import add_residues, baseline_in, paint
from pha_core.figures.publication.slots import Block, Slot, is_scattered, slots_of, wrapped
from pha_core.figures.publication.words import fitted_names, plain_names
from pha_core.types.display import captioned
from pha_core.wording import counted, naming
from pha_core.workspace.pages.figure import MOST_ROWS

MOST_LETTERS = 100_000
PAGE_HEIGHT = 230 * POINTS_PER_MM  # what a journal's page holds
_NARROWEST, _WIDEST = 0.76, 1.0  # a cell, in font sizes
_FEWEST_CELLS = 10
_NAME_SHARE, _TREE_SHARE = 0.28, 0.15
_WIDE_ENOUGH = 50  # font sizes, for numbers at the ends of the rows too
_BAND = 2.5


@dataclass(frozen=True, eq=False, repr=False)
class AlignmentFigure:
    """PDF has the `pages`, and SVG and PNG have all in one picture. It draws itself in a notebook.

    `caption` says what it shows, and `notices` what had to give way.
    """

    blocks: tuple[Drawing, ...]
    gap: float
    caption: str = ""
    notices: tuple[str, ...] = ()

    def __repr__(self) -> str:
        size = f"{self.blocks[0].width / POINTS_PER_MM:.0f} mm wide"
        return f"<AlignmentFigure: {size}, {counted(len(self.pages), 'page')}>"

    def _repr_html_(self) -> str:
        more = f"Page 1 of {len(self.pages)}." * (len(self.pages) > 1)
        picture = f'<div style="overflow-x:auto">{self.pages[0].svg()}</div>'
        return captioned(picture, more, self.caption, *self.notices)

    @cached_property
    def pages(self) -> list[Drawing]:
        """No block is divided, so one of very many rows makes its page taller."""
        pages, used = [list[Drawing]()], 0.0
        for block in self.blocks:
            if used and used + block.height > PAGE_HEIGHT:
                pages.append([])
                used = 0.0
            pages[-1].append(block)
            used += block.height + self.gap
        return [stacked(each, self.gap) for each in pages]

    @cached_property
    def whole(self) -> Drawing:
        return stacked(self.blocks, self.gap)

    def svg(self) -> str:
        return self.whole.svg()

    def pdf(self) -> bytes:
        return pdf_of(self.pages)

    def png(self) -> bytes:
        return self.whole.png()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file whose name ends in .svg, .pdf or .png."""
        save_picture(self, path)


def alignment_figure(content: Content, look: Look, caption: str = "") -> AlignmentFigure:
    rows, columns = len(content.alignment), len(content.columns)
    if not columns:
        raise UnavailableError("These sequences have no residue in the chosen columns.")
    if rows > MOST_ROWS or rows * columns > MOST_LETTERS:
        raise LimitError(
            f"The figure holds up to {MOST_ROWS} sequences and {MOST_LETTERS:,} letters, not "
            f"{rows:,} sequences of {columns:,} columns. Choose fewer, or a shorter range."
        )
    layout = _Layout(content, look)
    drawings = layout.drawings()
    return AlignmentFigure(tuple(drawings), 1.1 * look.row, caption, tuple(layout.notices))


class _Layout:
    """From the left: the tree, the groups' band, names, first numbers, cells and last numbers."""

    def __init__(self, content: Content, look: Look) -> None:
        self.content, self.look, self.notices = content, look, list[str]()
        self.scattered = is_scattered(content.alignment, content.columns)
        self.painting = paint(content, look)
        self.tree_width = max(_TREE_SHARE * look.width, 40) if content.tree else 0.0
        self.band_left = self.tree_width + 0.5 + 1.5 * bool(content.tree)
        self.name_left = self.band_left + (_BAND + 2) * bool(content.group_labels)
        ids = content.alignment.ids
        self.bold = ids.index(content.ruler.own.id) if content.ruler.own.id in ids else -1
        self.names, self.name_size, name_width = self._names()
        numbers = 0.0 if self.scattered else self._number_width() + look.small
        titles = [each.name for each in content.tracks] + [each.name for each in content.logos]
        title_width = max(
            (text_width(each[:40], look.small) + look.small for each in titles), default=0
        )
        self.left = max(
            self.name_left + name_width + max(numbers, look.small) + look.small / 4,
            min(title_width, (_NAME_SHARE - 0.06) * look.width),
        )
        self.ends = not self.scattered and look.width >= _WIDE_ENOUGH * look.font
        self.room = look.width - self.left - (numbers - look.small / 2 if self.ends else 0.5)

    def _names(self) -> tuple[list[str], float, float]:
        """They shrink before they are cut."""
        look, whole = self.look, plain_names(self.content.numberings)
        room = (_NAME_SHARE - 0.05 * bool(self.content.tree)) * look.width
        for size in look.font, look.small:
            if (names := fitted_names(whole, size, room, self.bold)) == whole:
                break
        if cut := [b for a, b in zip(names, whole, strict=True) if a != b]:
            self.notices.append(naming("Names are shortened to fit: ", cut, shown=2))
        return names, size, max(text_width(a, size, k == self.bold) for k, a in enumerate(names))

    def _number_width(self) -> float:
        index = self.content.alignment.index[:, self.content.columns]
        texts = {
            numbering.texts[at]
            for numbering, own in zip(self.content.numberings, index, strict=True)
            for at in own[own >= 0].tolist()
        }
        return max((text_width(each, self.look.small) for each in texts), default=0.0)

    def _blocks(self, slots: list[Slot]) -> list[Block]:
        """Lines hold a round number of cells, and more of them where that spares a last stub."""
        look, total = self.look, sum(each.cells for each in slots)
        narrowest = 1.25 * look.small if self.scattered else _NARROWEST * look.font
        most = int(self.room / narrowest)
        if most < min(_FEWEST_CELLS, total):
            raise UnavailableError(
                "The names and the tree leave no room for the residues. Choose a wider figure or "
                "a smaller font, or leave out the tree."
            )
        counts = most // 10 * 10, most // 5 * 5, most
        roomy = [k for k in counts if k >= 0.84 * most and k]
        cells = min(roomy, key=lambda count: len(wrapped(slots, count)))
        lines = wrapped(slots, cells)
        longest = max(sum(each.cells for each in line) for line in lines)
        cell = min(self.room / longest, max(_WIDEST * look.font, 1.2 * narrowest))
        return [Block(line, self.left, cell) for line in lines]

    def drawings(self) -> list[Drawing]:
        """One for each block. The key is part of the last, so that it is never alone on a page."""
        content, look = self.content, self.look
        slots = list(map(Slot, content.columns.tolist()))
        if not self.scattered:
            digit = text_width("0", look.small) / (_NARROWEST * look.font)
            slots = slots_of(content.alignment, content.columns, digit)
        drawings = [self._block(each, k == 0) for k, each in enumerate(self._blocks(slots))]
        last, listed = drawings[-1], entries(content, look, self.painting, slots, self.tree_width)
        last.height = add_key(last, list(listed), look, last.height + look.row) + 1
        return drawings

    def _block(self, block: Block, first: bool) -> Drawing:
        content, look, drawing = self.content, self.look, Drawing(self.look.width)
        y = annotation.add_tracks(drawing, content.tracks, look, block, 1.0)
        if self.scattered:
            names = [content.ruler.names[each] for each in block.columns.tolist()]
            top = annotation.add_column_names(drawing, names, look, block, y)
        else:
            top = annotation.add_ruler(drawing, content, look, block, y)
        add_residues(drawing, content, look, self.painting, block, top)
        self._add_margins(drawing, block, top)
        if content.tree:
            add_tree(drawing, content, look, self.tree_width, top, supported=first)
        y = top + len(content.alignment) * look.row
        y, labelled = annotation.add_marks(drawing, content, look, block, y)
        if not labelled and (notice := "Some marks are too many to label.") not in self.notices:
            self.notices.append(notice)
        drawing.height = annotation.add_logos(drawing, content, look, block, y) + 1
        return drawing

    def _add_margins(self, drawing: Drawing, block: Block, top: float) -> None:
        content, look = self.content, self.look
        for row, own in enumerate(content.alignment.index[:, block.columns]):
            y, label = top + row * look.row, content.grouping.labels[row]
            baseline, bold = baseline_in(y, look.row, look.font), row == self.bold
            if label in content.group_labels:
                colour = theme.group_colour(content.grouping.slots[label])
                drawing.boxes.append(Box(self.band_left, y, _BAND, look.row, colour))
            name = Text(self.name_left, baseline, self.names[row], self.name_size, bold=bold)
            drawing.texts.append(name)
            if len(held := own[own >= 0]) and not self.scattered:
                texts, pad = content.numberings[row].texts, look.small / 2
                # A fold that opens the block holds the residues before its first column.
                fold = block.slots[0].texts[row] if block.slots[0].texts else ""
                start = held[0] - (len(fold) if fold.isalpha() else int(fold[1:-1] or 0))
                number = Text(block.left - pad, baseline, texts[start], look.small, "end")
                last = number._replace(x=block.right + pad, text=texts[held[-1]], anchor="start")
                shown = [number, last] if self.ends else [number]
                drawing.texts += [each._replace(colour=QUIET) for each in shown]
