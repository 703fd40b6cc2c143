"""What the figure shows, and how large."""

from dataclasses import dataclass
from functools import cached_property

from pha_core.family.logo import ColumnNumbering, Logo, LogoStyle
from pha_core.figures.alignment_colours import Swatch
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Ints
from pha_core.types.alignment import Alignment
from pha_core.types.numbering import Numbering
from pha_core.types.tracks import Span, Track
from pha_core.types.tree import Tree

POINTS_PER_MM = 72 / 25.4
SMALLEST_FONT = 6.0
QUIET = "#5B6470"
FAINT = "#B4BAC2"
WHITE = "#FFFFFF"
_FEW_GROUPS = 8


@dataclass(frozen=True)
class Look:
    """In points. `similar` is the share of the rows that must be alike for a column's frame."""

    width: float
    font: float
    similar: float = 0.7
    grey: bool = False

    @property
    def small(self) -> float:
        return max(SMALLEST_FONT, self.font - 1)

    @property
    def row(self) -> float:
        """From one row to the next."""
        return 1.3 * self.font

    def colour(self, usual: str, grey: str = QUIET) -> str:
        return grey if self.grey else usual


@dataclass(frozen=True, eq=False)
class Content:
    """`alignment` has the rows to draw, from the top, and `numberings` and `grouping` follow it.

    It keeps every column, since tracks, marks and logos lie on them. The `ruler` counts the
    reference, which need not be drawn. With `colours`, a place in their palette for each cell,
    conserved columns are not boxed.
    """

    alignment: Alignment
    columns: Ints
    numberings: tuple[Numbering, ...]
    ruler: ColumnNumbering
    grouping: Grouping
    tracks: tuple[Track, ...] = ()
    marks: tuple[Span, ...] = ()
    tree: Tree | None = None
    units: str = ""
    logos: tuple[Logo, ...] = ()
    logo_style: LogoStyle = LogoStyle()
    colours: tuple[Ints, list[Swatch]] | None = None

    @cached_property
    def group_labels(self) -> list[int]:
        """The coloured groups among the rows; none if there is one, or nearly one to each row."""
        labels = sorted(set(self.grouping.labels.tolist()))
        coloured = [k for k in labels if k >= 0 and self.grouping.slots[k] >= 0]
        telling = len(labels) > 1 and len(coloured) <= max(_FEW_GROUPS, len(self.alignment) // 2)
        return coloured if telling else []
