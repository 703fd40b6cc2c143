"""All that the viewer draws around the cells: names, groups, ruler, marks and tracks."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from pha_core.errors import UnavailableError
from pha_core.family.logo import ColumnNumbering
from pha_core.family.specificity import specificity
from pha_core.figures import theme
from pha_core.figures.alignment_cells import Cells
from pha_core.figures.alignment_colours import ColumnSummary
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.types.alignment import Alignment
from pha_core.types.numbering import BY_NAME, Numberings, named_range
from pha_core.types.sequences import Record
from pha_core.types.tracks import Track, colour_of

Scene = dict[str, Any]
_MOST_CELLS = 12_000_000
_MOST_ROWS = 20_000
_MOST_MATCHES = 20_000


def specific_columns(alignment: Alignment, labels: Ints, summary: ColumnSummary) -> Ints:
    """The subfamily-specific columns; none where there are no two groups to tell apart."""
    try:
        return specificity(alignment.codes, labels, summary.weights).top()
    except UnavailableError:
        return np.empty(0, np.int64)


def row_order(grouping: Grouping, by_group: bool) -> Ints:
    """Input order, or group by group with the ungrouped last."""
    if not by_group:
        return np.arange(len(grouping.ids))
    labels = np.where(grouping.labels < 0, len(grouping.names), grouping.labels)
    return np.argsort(labels, kind="stable")


def row_pages(alignment: Alignment) -> list[range]:
    """The stretches of rows that a browser can hold at once. Nearly always there is one."""
    size = max(1, min(_MOST_ROWS, _MOST_CELLS // max(alignment.width, 1)))
    rows = range(len(alignment))
    return [rows[start : start + size] for start in rows[::size]]


def build_scene(
    alignment: Alignment,
    cells: Cells,
    summary: ColumnSummary,
    *,
    grouping: Grouping | None = None,
    ruler: ColumnNumbering | None = None,
    numbers: Numberings = BY_NAME,
    lanes: Sequence[Track] = (),
    specific: Ints | None = None,
    agreement: Floats | None = None,
    kept: Bools | None = None,
) -> Scene:
    """Plain values for JSON. Without a `ruler`, the columns are counted."""
    tracks = [
        ("Conservation", summary.conservation, theme.MUTED),
        ("Confidence", alignment.column_confidence, theme.ACCENT),
        ("Agreement", agreement, theme.GOOD),
    ]
    guideposts = None if alignment.guideposts is None else np.flatnonzero(alignment.guideposts)
    marks = [
        _mark("guidepost", guideposts, "triangle", theme.ACCENT),
        _mark("subfamily-specific", specific, "diamond", theme.PALETTE[1]),
    ]
    return {
        "cellsKey": cells.key,
        "names": [alignment.ids[row] for row in cells.rows.tolist()],
        "width": alignment.width,
        "palette": [swatch._asdict() for swatch in cells.palette],
        "insertions": cells.insertions.tolist(),
        "matches": cells.matches[:_MOST_MATCHES].tolist(),
        "moreMatches": len(cells.matches) > _MOST_MATCHES,
        "groups": _group_runs(grouping, cells.rows) if grouping else [],
        "ruler": _ruler(alignment.width, ruler),
        "ownNumbers": _own_numbers(alignment, cells.rows, numbers),
        "lanes": list(map(_lane, lanes)),
        "marks": [mark for mark in marks if mark["columns"]],
        "consensus": summary.consensus,
        "tracks": [
            {"name": name, "colour": colour, "values": _rounded(values)}
            for name, values, colour in tracks
            if values is not None
        ],
        "trimmed": [] if kept is None else np.flatnonzero(~kept).tolist(),
        "highlight": theme.HIGHLIGHT,
    }


def _rounded(values: Floats) -> list[float | None]:
    return [None if value != value else round(value, 2) for value in values.tolist()]


def _lane(track: Track) -> Scene:
    return {
        "name": track.name,
        "kind": track.kind,
        "colour": colour_of(track.name),
        "spans": [(*each, colour_of(each.label)) for each in track.spans],
        "values": None if track.values is None else _rounded(track.values),
        "letters": track.letters,
    }


def _mark(
    name: str, columns: Ints | None, shape: Literal["triangle", "diamond"], colour: str
) -> Scene:
    listed = [] if columns is None else columns.tolist()
    return {"name": name, "columns": listed, "shape": shape, "colour": colour}


def _ruler(width: int, ruler: ColumnNumbering | None) -> Scene:
    """A number is None where the reference has a gap, and text if it has an insertion code."""
    if ruler is None:
        return {"reference": None, "letters": "", "numbers": list(range(1, width + 1))}
    numbers = [*(int(k) if k[-1].isdigit() else k for k in ruler.own.texts), None]
    return {
        "reference": ruler.reference,
        "letters": ruler.letters,
        "numbers": [numbers[position] for position in ruler.index.tolist()],
    }


def _own_numbers(alignment: Alignment, rows: Ints, numbers: Numberings) -> Scene:
    """By shown row: the first number if its name gives one, or all if they were chosen."""
    chosen, own = {each.id for each in numbers.chosen}, dict[str, Any]()
    sequences = alignment.sequences
    for place, row in enumerate(rows.tolist()):
        record = Record(sequences.ids[row], sequences.headers[row], sequences.residues[row])
        if record.id in chosen:
            own[str(place)] = numbers(record).texts
        elif named := named_range(record)[1]:
            own[str(place)] = named.start
    return own


def _group_runs(grouping: Grouping, rows: Ints) -> list[Scene]:
    """Each stretch of shown rows that lie in one group."""
    labels, colours = grouping.labels[rows], theme.row_colours(grouping)
    starts = np.flatnonzero(np.diff(labels, prepend=-2)).tolist()
    return [
        {
            "start": start,
            "stop": stop,
            "name": grouping.name_of(labels[start]),
            "colour": str(colours[rows[start]]),
        }
        for start, stop in pairwise([*starts, len(rows)])
    ]
