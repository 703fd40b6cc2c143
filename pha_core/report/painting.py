"""The corner of an alignment that a report's page shows, coloured as in the viewer."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pha_core.figures.alignment_cells import Cells
from pha_core.figures.theme import translucent
from pha_core.types.alignment import Alignment

SHOWN_ROWS = 100
_SHOWN_CELLS = 50_000
_RULER_STEP = 10


@dataclass(frozen=True)
class Painted:
    """The ruler counts the residues of `reference_row`, or else the columns."""

    alignment: Alignment
    cells: Cells
    reference_row: int | None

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
        by_column = self.reference_row is None
        numbers = (
            np.arange(width) if by_column else self.alignment.index[self.reference_row, :width]
        )
        ruler = ""
        for column in np.flatnonzero((numbers >= 0) & ((numbers + 1) % _RULER_STEP == 0)):
            ruler += str(numbers[column] + 1).rjust(column + 1 - len(ruler))
        return ruler
