"""Fitting names and labels into the room that there is."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from pha_core.figures.drawing import text_width
from pha_core.runtime.arrays import Floats
from pha_core.types.numbering import Numbering, split_range

_LONGEST = 200  # characters, more than any page holds


def clipped(text: str, size: float, room: float, bold: bool = False, head: float = 1) -> str:
    """With an ellipsis if it is too wide. `head` is the share of what stays that leads."""
    if len(text) <= _LONGEST and text_width(text, size, bold) <= room:
        return text
    for kept in range(min(len(text) - 1, _LONGEST, int(room / size / 0.25)), 0, -1):
        first = round(kept * head)
        short = f"{text[:first].rstrip()}…{text[len(text) - kept + first :]}"
        if text_width(short, size, bold) <= room:
            return short
    return ""


def plain_names(numberings: Sequence[Numbering]) -> list[str]:
    """Without the range that the numbers repeat or replace, unless it tells two rows apart."""
    stems = []
    for each in numberings:
        stem, numbers = split_range(each.id)
        stems.append(stem if numbers and len(numbers) == len(each) else each.id)
    counts = Counter(stems)
    return [s if counts[s] == 1 else each.id for s, each in zip(stems, numberings, strict=True)]


def fitted_names(names: Sequence[str], size: float, room: float, bold: int = -1) -> list[str]:
    """Distinct names that fit. The one at `bold` is measured so.

    `sp|P01112|RASH_HUMAN` first loses its front. Then the cut goes where it keeps names apart.
    """

    def fit(texts: Sequence[str], head: float) -> list[str]:
        return [clipped(each, size, room, row == bold, head) for row, each in enumerate(texts)]

    if fit(names, 1) == list(names):
        return list(names)
    ends = [each.rsplit("|", 1)[1] if each[:3] in ("sp|", "tr|") else each for each in names]
    names = ends if all(ends) and len(set(ends)) == len(ends) else names
    best = max((fit(names, head) for head in (0.55, 1, 0.3, 0)), key=lambda each: len(set(each)))
    counts = Counter(best)
    return [
        each if counts[each] == 1 else clipped(f"{row + 1}. {names[row]}", size, room, row == bold)
        for row, each in enumerate(best)
    ]


def lines_of(text: str, size: float, room: float) -> Iterator[str]:
    line = ""
    for word in (clipped(each, size, room) for each in text.split()):
        if line and text_width(f"{line} {word}", size) > room:
            yield line
            line = ""
        line = f"{line} {word}".strip()
    yield line


def spread_apart(wanted: Floats, widths: Floats, left: float, right: float) -> Floats | None:
    """The middles of labels in a line, as near to the `wanted` as they can be without touching."""
    from scipy.optimize import isotonic_regression

    if widths.sum() > right - left:
        return None
    packed = widths.cumsum() - widths / 2
    shifts = isotonic_regression(wanted - packed).x
    return np.asarray(packed + shifts.clip(left, right - widths.sum()))
