"""The corner of an alignment that a report's page shows, coloured as in the viewer."""

from dataclasses import dataclass
from typing import Any

from pha_core.family.logo import Numbering
from pha_core.figures.alignment_cells import Cells
from pha_core.figures.theme import translucent
from pha_core.types.alignment import Alignment

SHOWN_ROWS = 100
_SHOWN_CELLS = 50_000
_RULER_STEP = 10


@dataclass(frozen=True)
class Painted:
    """Without a `ruler`, the columns are counted."""

    alignment: Alignment
    cells: Cells
    ruler: Numbering | None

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
