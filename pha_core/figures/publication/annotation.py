"""What lies over and under a block: tracks, the ruler, marks and logos.

Each `add_` function draws from `y` down and returns the next free `y`.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from pha_core.figures import theme
from pha_core.figures.drawing import INK, Box, Cells, Drawing, Line, Shape, Text, text_width
from pha_core.figures.publication.content import FAINT, QUIET, Content, Look
from pha_core.figures.publication.residues import baseline_in
from pha_core.figures.publication.slots import Block
from pha_core.figures.publication.words import clipped, spread_apart
from pha_core.figures.stacks import add_stacks
from pha_core.types.tracks import HELIX, SECONDARY_STRUCTURE, STRAND, Span, Track, colour_of

_GREEK = {HELIX: "α", STRAND: "β"}
_SYMBOLS = [  # corners round a centre, for a radius of 1
    np.array([(np.cos(a), np.sin(a)) for a in np.linspace(0, 2 * np.pi, 20, endpoint=False)])
    * 0.85,
    np.array([(0, -1), (1, 0), (0, 1), (-1, 0)]),
    np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.72,
]
_POINTER = np.array([(0, -1), (1, 0.8), (-1, 0.8)])
_STEP = 10
_MOST_LANES = 6


def add_tracks(
    drawing: Drawing, tracks: Sequence[Track], look: Look, block: Block, y: float
) -> float:
    """Secondary structure lies nearest the rows. A track with nothing here takes no room."""
    ordered = sorted(enumerate(tracks), key=lambda each: each[1].kind == "structure")
    for number, track in ordered:
        colour = look.colour(colour_of(track.name))
        spans = [(each, at) for each in track.spans if (at := block.extent(each.start, each.stop))]
        if track.kind == "structure" and spans:
            y = _add_element_names(drawing, track, look, block, y)
            bottom = _add_structure(drawing, track, look, block, y)
        elif track.kind == "spans":
            bottom = _add_spans(drawing, track, look, block, y, colour)
        elif track.kind == "marks" and spans:
            symbol, bottom = _SYMBOLS[number % len(_SYMBOLS)], y + look.row
            for x in block.middles[_covered(track.spans, block)]:
                corners = symbol * _radius(look, block) + (x, y + look.row / 2)
                drawing.shapes.append(Shape(corners, colour))
        else:
            bottom = _add_columns(drawing, track, look, block, y, colour)
        if bottom > y:
            _add_title(drawing, track.name, look, block, baseline_in(y, look.row, look.small))
            y = bottom + 0.15 * look.row
    return y


def _add_title(drawing: Drawing, name: str, look: Look, block: Block, baseline: float) -> None:
    right = block.left - look.small / 2
    if name == SECONDARY_STRUCTURE and text_width(name, look.small) > right - 1:
        name = "Structure"
    text = clipped(name, look.small, right - 1)
    drawing.texts.append(Text(right, baseline, text, look.small, "end", colour=QUIET))


def _radius(look: Look, block: Block) -> float:
    return min(0.46 * block.cell, 0.36 * look.row)


def _covered(spans: Iterable[Span], block: Block) -> np.ndarray:
    covered = np.zeros(len(block.columns), bool)
    for each in spans:
        covered[slice(*block.columns.searchsorted(each[:2]))] = True
    return covered


def _add_columns(
    drawing: Drawing, track: Track, look: Look, block: Block, y: float, colour: str
) -> float:
    """Bars or letters."""
    if track.values is not None and np.isfinite(values := track.values[block.columns]).any():
        floor = y + look.row
        for left, height in zip(block.lefts, values.clip(0, 1) * 0.92 * look.row, strict=True):
            if height > 0:
                bar = left + 0.08 * block.cell, floor - height, 0.84 * block.cell, height
                drawing.boxes.append(Box(*bar, look.colour("#7C8DA3")))
        for left, width in block.runs(np.isfinite(values)):
            drawing.lines.append(Line(left, floor, left + width, floor, FAINT, 0.3))
        return floor
    if track.letters and (text := "".join(track.letters[k] for k in block.columns)).strip():
        text = text.encode("ascii", "replace").decode()
        baseline, inks = baseline_in(y, look.row, look.small), ((QUIET, False),) * len(text)
        drawing.cells.append(Cells(block.middles, baseline, text, look.small, inks))
        return y + look.row
    return y


def _add_spans(
    drawing: Drawing, track: Track, look: Look, block: Block, y: float, colour: str
) -> float:
    """In as many lanes as they need. A label lies in its box or, if too long, beside it. Those
    that find no room in a few lanes share one more, without labels."""
    lanes: list[list[tuple[float, float]]] = [[] for _ in range(_MOST_LANES)]
    pad, height, crowded = look.small / 3, look.row * 1.08, []

    def free_lane(start: float, stop: float) -> int | None:
        fits = (all(b <= start + 0.01 or a >= stop - 0.01 for a, b in each) for each in lanes)
        return next((k for k, free in enumerate(fits) if free), None)

    def add_box(left: float, width: float, lane: int) -> None:
        drawing.boxes.append(
            Box(left + 0.4, y + lane * height, width - 0.8, look.row, colour, 0.28)
        )

    for span in track.spans:
        if not (extent := block.extent(span.start, span.stop)):
            continue
        if free_lane(*extent) is None:
            crowded.append(span)
            continue
        (left, right), label = extent, " ".join(span.label.split())
        rooms = right - left, look.width - right, left - block.left
        needed = text_width(label[:60], look.small) + 2 * pad
        side = next((k for k in range(3) if rooms[k] >= needed), int(np.argmax(rooms)))
        label = clipped(label, look.small, min(rooms[side], needed) - 1.9 * pad)
        width = text_width(label, look.small) + 2 * pad
        middle = [(left + right) / 2, right + width / 2, left - width / 2][side]
        taken = min(left, middle - width / 2 + pad), max(right, middle + width / 2 - pad)
        taken = taken[0] - 5 * pad * (side == 2), taken[1] + 5 * pad * (side == 1)
        if (lane := free_lane(*taken)) is None:
            crowded.append(span)
            continue
        lanes[lane].append(taken)
        add_box(left, right - left, lane)
        if label:
            baseline = baseline_in(y + lane * height, look.row, look.small) - 0.3
            drawing.texts.append(Text(middle, baseline, label, look.small, "middle"))
    for run in block.runs(_covered(crowded, block)):
        add_box(*run, _MOST_LANES)
    return y + (sum(map(bool, lanes)) + bool(crowded)) * height


def _add_element_names(drawing: Drawing, track: Track, look: Look, block: Block, y: float) -> float:
    """Helices and strands are counted along the whole track, whatever part of it is drawn."""
    counts, names = Counter[str](), []
    for span in track.spans:
        counts[span.label] += 1
        if span.label in _GREEK and (extent := block.extent(span.start, span.stop)):
            names.append((sum(extent) / 2, f"{_GREEK[span.label]}{counts[span.label]}"))
    _add_clear(drawing, names, look, block, y + 0.85 * look.small, INK)
    return y + 1.15 * look.small * bool(names)


def _add_structure(drawing: Drawing, track: Track, look: Look, block: Block, y: float) -> float:
    middle, reach = y + look.row / 2, 0.42 * look.row
    for span in track.spans:
        if not (extent := block.extent(span.start, span.stop)):
            continue
        if span.label == HELIX:
            drawing.shapes += _helix(*extent, middle, reach, look)
        elif span.label == STRAND:
            ends = span.stop <= block.columns[-1] + 1
            drawing.shapes.append(_strand(*extent, middle, reach, ends, look))
        else:
            drawing.boxes.append(Box(extent[0], middle - 0.35, extent[1] - extent[0], 0.7, QUIET))
    return y + look.row


def _helix(left: float, right: float, middle: float, reach: float, look: Look) -> list[Shape]:
    """A ribbon wound round its axis: the far half-turns pale, and the near ones over them."""
    ribbon = min(0.55 * look.font, (right - left) / 2)
    count = max(2, round((right - left - ribbon) / (0.62 * look.font)))
    step, along = (right - left - ribbon) / count, np.linspace(0, 1, 9)
    far, near = [], []
    for turn in range(count):
        ys = middle + reach * np.cos(np.pi * (turn + along))
        edge = np.column_stack([left + (turn + along) * step, ys])
        outline = np.concatenate([edge, edge[::-1] + np.array([ribbon, 0])])
        if turn % 2:
            far.append(Shape(outline, look.colour("#A9C1E2", FAINT)))
        else:
            near.append(Shape(outline, look.colour("#2F5E9E")))
    return far + near


def _strand(
    left: float, right: float, middle: float, reach: float, ends: bool, look: Look
) -> Shape:
    """An arrow, whose head is in the block where it ends."""
    neck, half = max(left, right - 0.8 * look.font), 0.48 * reach
    side = [(left, half), *([(neck, half), (neck, reach), (right, 0)] if ends else [(right, half)])]
    corners = [(x, middle - dy) for x, dy in side] + [(x, middle + dy) for x, dy in side[::-1]]
    return Shape(np.array(corners), look.colour("#E09A1B"))


def _add_clear(
    drawing: Drawing,
    labels: Iterable[tuple[float, str]],
    look: Look,
    block: Block,
    baseline: float,
    colour: str,
) -> list[float]:
    """Centred on their places, from the left; one that would touch the last is left out."""
    free, placed = block.left - look.small / 2, []
    for place, text in labels:
        half = text_width(text, look.small) / 2
        x = min(max(place, block.left + half - look.small / 2), look.width - half)
        if x - half >= free - 0.01:
            drawing.texts.append(Text(x, baseline, text, look.small, "middle", colour=colour))
            free = x + half + look.small / 2
            placed.append(place)
    return placed


def add_ruler(drawing: Drawing, content: Content, look: Look, block: Block, y: float) -> float:
    """Every tenth number of the reference."""
    reference, positions = content.ruler.own, content.ruler.index[block.columns].tolist()
    tens = [
        (x, reference.texts[at])
        for x, at in zip(block.middles.tolist(), positions, strict=True)
        if at >= 0 and reference.numbers[at] % _STEP == 0 and reference.texts[at][-1].isdigit()
    ]
    baseline = y + 0.9 * look.small
    for x in _add_clear(drawing, tens, look, block, baseline, QUIET):
        drawing.lines.append(Line(x, baseline + 1.5, x, baseline + 2.9, QUIET, 0.4))
    return baseline + 4


def add_column_names(
    drawing: Drawing, names: list[str], look: Look, block: Block, y: float
) -> float:
    """Upright, for columns that do not follow each other."""
    bottom = y + max(text_width(each, look.small) for each in names) + 1
    for x, name in zip(block.middles.tolist(), names, strict=True):
        drawing.texts.append(Text(x + 0.36 * look.small, bottom, name, look.small, upright=True))
    return bottom + 2.5


def add_marks(
    drawing: Drawing, content: Content, look: Look, block: Block, y: float
) -> tuple[float, bool]:
    """A pointer under each column. Also says whether there was room for the labels."""
    here = [each for each in content.marks if block.extent(each.start, each.stop)]
    if not here:
        return y, True
    radius, colour = _radius(look, block), look.colour("#0B7A70", INK)
    for x in block.middles[_covered(here, block)]:
        drawing.shapes.append(Shape(_POINTER * radius + (x, y + 1.2 + radius), colour))
    y += 1.2 + 1.8 * radius
    labels = _mark_labels(content, here, block)
    wanted = np.array([x for x, _ in labels])
    for longest in look.width / 2, look.width / 4, look.width / 8:
        texts = [clipped(text, look.small, longest) for _, text in labels]
        widths = np.array([text_width(each, look.small) + look.small / 2 for each in texts])
        if not labels or (xs := spread_apart(wanted, widths, 0, look.width)) is not None:
            break
    if not labels or xs is None:
        return y, not labels
    drop = 0.9 * look.small if np.abs(xs - wanted).max() > block.cell / 2 else 0
    for start, x, text in zip(wanted.tolist(), xs.tolist(), texts, strict=True):
        drawing.lines += [Line(start, y + 0.6, x, y + drop - 0.3, colour, 0.35)] * bool(drop)
        baseline = y + drop + 1.05 * look.small
        drawing.texts.append(Text(x, baseline, text, look.small, "middle", colour=colour))
    return y + drop + 1.35 * look.small, True


def _mark_labels(content: Content, marks: list[Span], block: Block) -> list[tuple[float, str]]:
    """Their own words, or else the reference's residues, with neighbours as one range."""
    labels, named = [], [each for each in marks if each.label.strip()]
    for each in named:
        if extent := block.extent(each.start, each.stop):
            labels.append((sum(extent) / 2, " ".join(each.label.split())))
    bare = _covered(marks, block) & ~_covered(named, block)
    for left, width in block.runs(bare):
        inside = block.columns[(block.middles > left) & (block.middles < left + width)].tolist()
        residues = [(k, at) for k in inside if (at := int(content.ruler.index[k])) >= 0]
        for _, run in groupby(enumerate(residues), lambda each: each[1][1] - each[0]):
            columns = [column for _, (column, _) in run]
            ends = dict.fromkeys(content.ruler.names[columns[k]] for k in (0, -1))
            extent = block.extent(columns[0], columns[-1] + 1) or (left, left)
            labels.append((sum(extent) / 2, "–".join(ends)))
    return sorted(labels)


def add_logos(drawing: Drawing, content: Content, look: Look, block: Block, y: float) -> float:
    height = 2.6 * look.row
    for logo in content.logos:
        y += height + 0.3 * look.row
        heights = content.logo_style.heights(logo.profile)[block.columns]
        add_stacks(
            drawing, heights * height / content.logo_style.ceiling, block.lefts, block.cell, y
        )
        colour = QUIET if logo.slot is None else theme.group_colour(logo.slot)
        drawing.lines.append(Line(block.left, y + 0.3, block.right - 0.2, y + 0.3, FAINT, 0.3))
        drawing.boxes.append(Box(block.left - 2, y - height, 1.2, height, colour))
        _add_title(drawing, logo.name, look, block, y - height / 2 - 0.2 * look.small)
        _add_title(drawing, f"n = {logo.size:,}", look, block, y - height / 2 + 1.05 * look.small)
    return y
