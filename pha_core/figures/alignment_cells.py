"""The letter and colour of every cell of an alignment, packed for the viewer."""

from dataclasses import dataclass

import numpy as np

from pha_core.alignment.compare import Comparison
from pha_core.alignment.motif import Matches
from pha_core.figures import theme
from pha_core.figures.alignment_colours import ColumnSummary, Swatch, residue_colours
from pha_core.runtime.arrays import Ints, read_only
from pha_core.tasks import digest
from pha_core.types.alignment import LOW_CONFIDENCE, Alignment
from pha_core.workspace.pages.alignment import Fade

_UNKNOWN = 255
_BESIDE_MOTIF = 0.35  # of its usual strength


@dataclass(frozen=True, eq=False)
class Cells:
    """`payload` is `key`, then planes of one byte per cell: the letters, places in `palette` and,
    where it is known, confidence in percent. `rows` are the alignment's rows, from the top.

    `insertions` are (shown row, column after it, length); `matches` are (shown row, column).
    """

    key: str
    payload: bytes
    rows: Ints
    width: int
    palette: tuple[Swatch, ...]
    insertions: Ints
    matches: Ints

    @property
    def planes(self) -> Ints:
        """The payload as planes by rows by columns."""
        cells = np.frombuffer(self.payload, np.uint8, offset=len(self.key))
        return cells.reshape(-1, len(self.rows), self.width)


def doubtful_share(alignment: Alignment) -> float:
    """Of the residues; 0 if their confidence is not known."""
    confidence = alignment.confidence
    return 0.0 if confidence is None else float((confidence < LOW_CONFIDENCE).mean())


def paint_cells(
    alignment: Alignment,
    rows: Ints,
    summary: ColumnSummary,
    colouring: str,
    fade: Fade = "Nothing",
    matches: Matches | None = None,
    comparison: Comparison | None = None,
    conserved: float = 0.0,
) -> Cells:
    """`DISAGREEMENT` needs the `comparison`. Any `matches` stand out and the rest turns pale."""
    sequences = alignment.sequences
    styles, palette = residue_colours(alignment, summary, colouring, fade, conserved, comparison)
    if matches:
        palette = [
            each._replace(strength=each.strength * _BESIDE_MOTIF, faint_letter=True)
            for each in palette
        ]
        styles = np.where(matches.covered(len(styles)), len(palette), styles)
        palette.append(Swatch(theme.HIGHLIGHT, 1, "found"))
    planes = [alignment.letters, alignment.spread(styles.astype(np.uint8), 0)]
    if alignment.confidence is not None:
        percent = np.round(alignment.confidence * 100).astype(np.uint8)
        planes.append(alignment.spread(percent, _UNKNOWN))
    packed = np.stack([plane[rows] for plane in planes])
    key = digest(packed)
    places = np.full(len(sequences), -1)
    places[rows] = np.arange(len(rows))
    return Cells(
        key,
        key.encode() + packed.tobytes(),
        rows,
        alignment.width,
        tuple(palette),
        read_only(_insertions(alignment, rows)),
        read_only(_match_places(alignment, matches, places)),
    )


def _insertions(alignment: Alignment, rows: Ints) -> Ints:
    lengths = alignment.sequences.lengths[rows, None]
    if alignment.filled[rows].sum() == lengths.sum():
        return np.empty((0, 3), np.int64)
    index = np.hstack([alignment.index[rows], lengths])
    skipped = np.diff(np.maximum.accumulate(index, axis=1), prepend=-1) - 1
    shown, columns = np.nonzero(skipped > 0)
    return np.stack([shown, columns, skipped[shown, columns]], axis=1)


def _match_places(alignment: Alignment, matches: Matches | None, places: Ints) -> Ints:
    if not matches:
        return np.empty((0, 2), np.int64)
    columns = alignment.residue_columns
    found = np.stack([places[matches.rows], columns[matches.starts]], axis=1)
    for number in np.flatnonzero(found[:, 1] < 0):  # it starts in an insertion
        first = alignment.sequences.offsets[matches.rows[number]]
        found[number, 1] = columns[first : matches.stops[number]].max(initial=0)
    return np.unique(found[found[:, 0] >= 0], axis=0)
