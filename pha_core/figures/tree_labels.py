"""Where a tree's support values and names go, so that they cross no branch and stay whole."""

import numpy as np

from pha_core.figures.fonts import text_width
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.display import SUPPORT_SHOWN_FROM
from pha_core.types.tree import Tree

_SMALLEST_FONT = 6.0
_SCREEN_FONT = 0.88  # the width of the page's font, against that of `text_width`


def drawn_places(tree: Tree) -> Floats:
    """With support, each fork lies on the border between its two clades.

    No branch runs along such a border, and each belongs to one fork, so it has room for a number.
    """
    if tree.support is None:
        return tree.places
    borders = tree.first_places[tree.joins].max(axis=1) - 0.5
    return np.concatenate([tree.places[: len(tree)], borders])


def support_labels(tree: Tree) -> dict[int, str]:
    """In percent, by node, for the forks whose support is worth showing."""
    shares = () if tree.support is None else tree.support.tolist()
    return {
        k: f"{100 * share:.0f}" for k, share in enumerate(shares) if share >= SUPPORT_SHOWN_FROM
    }


def has_room(tree: Tree, nodes: Ints, rows: float, length: float) -> list[bool]:
    """Whether no branch comes within `rows` of each fork, for this `length` after it."""
    places, ends, starts = drawn_places(tree), tree.depths, tree.depths[tree.parents]
    return [
        not (
            (abs(places - places[k]) < rows) & (ends > ends[k]) & (starts < ends[k] + length)
        ).any()
        for k in nodes.tolist()
    ]


def screen_width(name: str, size: float) -> float:
    return text_width(name, size) * (_SCREEN_FONT if name.isascii() else 1)


def fitted_name(name: str, size: float, room: float) -> tuple[str, float]:
    """The name and a font size at which it fits. Only at the smallest is its middle left out."""
    fitting = room / (screen_width(name, 1) or 1)
    if fitting >= _SMALLEST_FONT:
        return name, min(size, round(fitting, 1))
    half = int(len(name) * fitting / _SMALLEST_FONT / 2) - 1
    return f"{name[:half]}…{name[-half:]}", _SMALLEST_FONT
