"""One figure for a paper: a tree, the alignment rows at its leaves, and logos below them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pha_core.errors import LimitError, UnavailableError
from pha_core.figures import theme
from pha_core.figures.drawing import INK, Box, Drawing, Line, Text, text_width
from pha_core.figures.logo import COLOURS, COLUMN_WIDTH, MARGIN, LogoStack, is_scattered
from pha_core.figures.tree_labels import drawn_places, support_labels
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Ints
from pha_core.types.alignment import Alignment
from pha_core.types.tree import Tree
from pha_core.workspace.pages.logos import MOST_ROWS, REPRESENTATIVES

COLUMNS = 30
MOST_COLUMNS = 150
_ROW_HEIGHT = 11.0
_TREE_WIDTH = 160.0
_SUPPORT_WIDTH = 10.0
_FONT_SIZE = 8
_WHOLE = 0.8  # of the columns that the usual member of its group fills


def representative_rows(
    tree: Tree,
    alignment: Alignment,
    grouping: Grouping,
    stack: LogoStack,
    columns: Ints,
    count: int = REPRESENTATIVES,
) -> list[int]:
    """Spread over the tree and the groups that have logos, with fragments only as a last resort."""
    named = {logo.name for logo in stack.group_logos}
    in_logos = np.isin(grouping.labels, [k for k, n in enumerate(grouping.names) if n in named])
    held = alignment.filled[:, columns].sum(axis=1)
    whole = np.zeros(len(held), bool)
    for label in np.unique(grouping.labels):
        members = grouping.labels == label
        whole[members] = held[members] >= _WHOLE * np.median(held[members])
    for wanted in (in_logos & whole, whole):
        if len(rows := np.flatnonzero(wanted)) >= count:
            chosen = tree.select(rows.tolist()).representatives(grouping.labels[rows], count)
            return list(rows[chosen].tolist())
    return tree.representatives(grouping.labels, count)


def publication_figure(
    tree: Tree,
    alignment: Alignment,
    grouping: Grouping,
    stack: LogoStack,
    rows: Sequence[int],
    columns: Ints,
    units: str = "substitutions per site",
) -> Drawing:
    """`tree` has every row of the alignment, and is pruned to `rows`.

    The logos count every row. The whole family's is drawn only where no group has one.
    """
    if len(rows) < 2 or len(columns) < 1:
        raise UnavailableError("The figure needs at least two sequences and one column.")
    if len(rows) > MOST_ROWS or len(columns) > MOST_COLUMNS:
        raise LimitError(
            f"The figure holds up to {MOST_ROWS} sequences and {MOST_COLUMNS} columns, "
            f"not {len(rows):,} and {len(columns):,}. Choose fewer."
        )
    rows = sorted(rows)
    stack = replace(stack, logos=stack.group_logos or stack.logos)
    if len(rows) < len(tree):
        tree = tree.pruned(rows)
    slots = np.array([*grouping.slots, -1])[grouping.labels[rows]]
    names_x = MARGIN + _TREE_WIDTH + 14
    keyed = [grouping.name_of(label) for label in set(grouping.labels[rows].tolist())]
    ends = [names_x + text_width(name, _FONT_SIZE) + 4 for name in tree.ids]
    x = max(*ends, *(MARGIN + text_width(name, _FONT_SIZE) + 40 for name in keyed))
    drawing, top = Drawing(x + max(len(columns) * COLUMN_WIDTH, 270) + MARGIN), MARGIN

    _add_tree(drawing, tree, slots, top, units)
    for place, leaf in enumerate(tree.leaf_order.tolist()):
        y, colour = top + place * _ROW_HEIGHT, theme.group_colour(slots[leaf])
        drawing.boxes.append(Box(names_x - 9, y, 5, _ROW_HEIGHT, colour))
        drawing.texts.append(Text(names_x, y + 8.4, tree.ids[leaf], _FONT_SIZE))
        _add_row(drawing, alignment.letters[rows[leaf], columns].tobytes().decode(), x, y)

    scattered = is_scattered(stack.numbering, columns)
    y = stack.add_numbers(drawing, columns, x, top + len(rows) * _ROW_HEIGHT, scattered)
    bottom = stack.add_logos(drawing, columns, x, y)
    bottom = stack.add_numbers(drawing, columns, x, bottom, scattered)
    stack.add_marks(drawing, columns, x, top + len(rows) * _ROW_HEIGHT, bottom)
    key_end = _add_group_key(drawing, grouping, rows, stack, top + len(rows) * _ROW_HEIGHT + 30)
    drawing.height = max(stack.add_key(drawing, columns, x, bottom + 8), key_end)
    drawing.widen_for_texts(MARGIN)
    return drawing


def _add_group_key(
    drawing: Drawing, grouping: Grouping, rows: list[int], stack: LogoStack, y: float
) -> float:
    """Names the coloured groups that no logo names."""
    named = {logo.name for logo in stack.logos}
    for label in sorted(set(grouping.labels[rows].tolist()) - {-1}):
        name, slot = grouping.names[label], grouping.slots[label]
        if name not in named and slot >= 0:
            drawing.boxes.append(Box(MARGIN, y, 8, 8, theme.group_colour(slot)))
            drawing.texts.append(Text(MARGIN + 12, y + 7, name, _FONT_SIZE))
            y += _ROW_HEIGHT
    return y + MARGIN


def _add_row(drawing: Drawing, letters: str, x: float, y: float) -> None:
    for place, letter in enumerate(letters):
        left = x + place * COLUMN_WIDTH
        if letter in COLOURS:
            drawing.boxes.append(Box(left, y, COLUMN_WIDTH, _ROW_HEIGHT, COLOURS[letter], 0.45))
        drawing.texts.append(Text(left + COLUMN_WIDTH / 2, y + 8.4, letter, _FONT_SIZE, "middle"))


def _add_tree(drawing: Drawing, tree: Tree, slots: Ints, top: float, units: str) -> None:
    deepest = float(tree.depths.max()) or 1.0
    left, percents = MARGIN, support_labels(tree)
    scale = (_TREE_WIDTH - _SUPPORT_WIDTH * bool(percents)) / deepest
    xs, ys = left + tree.depths * scale, top + (drawn_places(tree) + 0.5) * _ROW_HEIGHT
    for node, slot in enumerate(tree.shared_labels(slots)[:-1].tolist()):
        parent, colour = tree.parents[node], INK if slot < 0 else theme.group_colour(slot)
        if node < len(tree):
            drawing.boxes.append(
                Box(xs[node], ys[node] - 0.2, MARGIN + _TREE_WIDTH + 3 - xs[node], 0.4, INK, 0.2)
            )
        drawing.lines.append(Line(xs[parent], ys[parent], xs[parent], ys[node], colour, 1))
        drawing.lines.append(Line(xs[parent], ys[node], xs[node], ys[node], colour, 1))
        if node in percents:
            drawing.texts.append(Text(xs[node] + 2, ys[node] + 2.2, percents[node], 6))
    step, y = float(f"{deepest / 4:.1g}"), top + len(tree) * _ROW_HEIGHT + 8
    drawing.lines.append(Line(left, y, left + step * scale, y, INK, 1))
    drawing.texts.append(Text(left, y + 11, f"{step:g} {units}", _FONT_SIZE))
