"""The tree beside the rows."""

from pha_core.figures import theme
from pha_core.figures.drawing import INK, Box, Drawing, Line, Text, text_width
from pha_core.figures.publication.content import FAINT, QUIET, SMALLEST_FONT, Content, Look
from pha_core.figures.tree_labels import drawn_places, support_labels
from pha_core.types.tree import Tree

_LEFT = 1.0


def scale_of(tree: Tree, width: float) -> float:
    """Points for each unit of length, with room after the last fork for its support."""
    room = width - _LEFT - (text_width("100", SMALLEST_FONT) + 2) * bool(support_labels(tree))
    return room / (float(tree.depths.max()) or 1.0)


def add_tree(
    drawing: Drawing, content: Content, look: Look, width: float, top: float, supported: bool
) -> None:
    """Its leaves are the rows, in order."""
    tree = content.tree
    assert tree is not None
    xs = _LEFT + tree.depths * scale_of(tree, width)
    ys = top + (drawn_places(tree) + 0.5) * look.row
    slots = tree.shared_labels(content.grouping.row_slots)[:-1].tolist()
    for node, slot in enumerate(slots):
        parent, coloured = tree.parents[node], slot >= 0 and content.group_labels
        colour = look.colour(theme.group_colour(slot), INK) if coloured else INK
        if node < len(tree):
            drawing.boxes.append(Box(xs[node], ys[node] - 0.1, width - xs[node], 0.2, FAINT))
        drawing.lines.append(Line(xs[parent], ys[parent], xs[parent], ys[node], colour, 0.55))
        drawing.lines.append(Line(xs[parent], ys[node], xs[node], ys[node], colour, 0.55))
    for node, text in support_labels(tree).items() if supported else ():
        place = xs[node] + 1.2, ys[node] + 0.365 * SMALLEST_FONT
        drawing.texts.append(Text(*place, text, SMALLEST_FONT, colour=QUIET))
