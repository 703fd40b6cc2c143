"""The corner of an alignment that a report's page shows, coloured as in the viewer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pha_core.family.logo import ColumnNumbering
from pha_core.figures.alignment_cells import Cells
from pha_core.figures.theme import translucent
from pha_core.types.alignment import Alignment
from pha_core.types.tracks import COIL, HELIX, STATE_LETTERS, STRAND, Track, colour_of

SHOWN_ROWS = 100
_SHOWN_CELLS = 50_000
_RULER_STEP = 10
_STATES = STATE_LETTERS | {COIL: "-"}


@dataclass(frozen=True)
class Painted:
    """Without a `ruler`, the columns are counted."""

    alignment: Alignment
    cells: Cells
    ruler: ColumnNumbering | None
    tracks: Sequence[Track] = ()

    def for_page(self) -> dict[str, Any]:
        alignment, cells = self.alignment, self.cells
        width = min(alignment.width, _SHOWN_CELLS // len(cells.rows))
        letters, styles = cells.planes[:2, :, :width]
        rows = [
            (alignment.ids[row], list(zip(own.tobytes().decode(), style.tolist(), strict=True)))
            for row, own, style in zip(cells.rows, letters, styles, strict=True)
        ]
        colours = [translucent(each.colour, 0.6 * each.strength) for each in cells.palette]
        return {
            "ruler": self._ruler(width),
            "tracks": [(each.name, _cells(each)[:width]) for each in self.tracks],
            "rows": rows,
            "colours": colours,
            "key": [(k, each.label) for k, each in enumerate(cells.palette) if each.label],
            "size": letters.shape,
            "whole": letters.shape == alignment.index.shape,
        }

    def _ruler(self, width: int) -> str:
        ticks = {k: str(k + 1) for k in range(_RULER_STEP - 1, width, _RULER_STEP)}
        line = ""
        for column, text in (self.ruler.ticks(_RULER_STEP) if self.ruler else ticks).items():
            if len(line) + len(text) + bool(line) <= column + 1 <= width:
                line += text.rjust(column + 1 - len(line))
        return line


def _cells(track: Track) -> list[tuple[str, str, str]]:
    """A character, a background and the words under the pointer, for each column."""
    cells, written = [], dict[int, str]()
    for start, stop, label in track.spans if track.kind == "spans" else ():
        plain = label.encode("ascii", "replace").decode()  # others would break the grid
        written |= zip(range(start, stop), plain.ljust(stop - start), strict=False)
    for column, note in enumerate(track.notes()):
        letter, colour, strength = (
            "*" if track.kind == "marks" else written.get(column, " "),
            track.name,
            0.45,
        )
        if track.kind == "structure":
            letter, colour = _STATES.get(note, " "), note
            strength *= note in (HELIX, STRAND)
        elif track.values is not None:
            strength = float(track.values[column])
        elif track.letters:
            letter, strength = note, 0
        cells.append(
            (letter, translucent(colour_of(colour), round(strength, 2)), note)
            if note
            else (" ", "", "")
        )
    return cells
