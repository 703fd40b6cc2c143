"""From an alignment to its logos, and the positions that tell its groups apart."""

from dataclasses import dataclass
from os import PathLike

import numpy as np
import pandas as pd

from pha_core.curation.annotated import Tracks
from pha_core.errors import SettingsError
from pha_core.family.logo import ColumnNumbering, LogoStyle, Units, main_columns
from pha_core.family.subfamilies import Subfamilies, subfamilies
from pha_core.figures.family_tables import heights_table
from pha_core.figures.logo import LogoStack
from pha_core.runtime.arrays import Ints
from pha_core.shortcuts.arguments import (
    Aligned,
    Groups,
    as_alignment,
    as_grouping,
    check_choice,
    reference_row,
)
from pha_core.types.lookup import One
from pha_core.types.numbering import BY_NAME, Numbering, Numberings
from pha_core.wording import counted


@dataclass(frozen=True, eq=False, repr=False)
class Logos:
    """The logo of a family over those of its groups. It draws itself in a notebook."""

    stack: LogoStack
    columns: Ints
    subfamilies: Subfamilies

    def __repr__(self) -> str:
        size = counted(len(self.columns), "column")
        return f"<Logos: {len(self.stack.logos)} of {size}>"

    def _repr_html_(self) -> str:
        return self.stack.preview(self.columns)

    def save(self, path: str | PathLike[str]) -> None:
        """Write every column to a file whose name ends in .svg, .pdf or .png."""
        self.stack.drawing(self.columns).save(path)

    def to_frame(self) -> pd.DataFrame:
        """The height of every letter, indexed by group and position."""
        heights = heights_table(self.stack, self.columns)
        named = heights.rename(columns=lambda name: name.lower() if len(name) > 1 else name)
        return named.set_index(["group", "position"])

    def subfamily_positions(self) -> pd.DataFrame:
        """All columns by how well they tell the groups apart, named by the reference's residue."""
        frame = self.subfamilies.to_frame().reset_index()
        names = [self.stack.numbering.names[column - 1] for column in frame["column"]]
        return frame.set_index(pd.Index(names, name="position"))


def draw_logo(
    source: Aligned,
    groups: Groups | None = None,
    *,
    reference: One | None = None,
    positions: tuple[int, int] | None = None,
    first_residue: int | None = None,
    tracks: Tracks | None = None,
    units: Units = "bits",
    weighted: bool = True,
) -> Logos:
    """The family's logo and, given `groups`, one for each of the six largest.

    Columns are numbered by the `reference` row, and `positions` keeps those from one of its
    residues to another. Both go by its own numbers: on from `first_residue`, or by the range in its
    name, or from 1. `tracks`, from `tracks_of`, are drawn above and bring their reference and its
    numbers. Unless `weighted` is false, near-copies count as one.

    >>> from pha_core import parse_alignment
    >>> alignment = parse_alignment(">a\\nMKDLA\\n>b\\nMKDLA\\n>c\\nMKWLA\\n>d\\nMKWLA\\n")
    >>> logos = draw_logo(alignment, {"a": "acid", "b": "acid", "c": "ring", "d": "ring"})
    >>> logos.subfamily_positions()[["score", "in acid", "in ring"]].head(1)
              score in acid in ring
    position
    D3          1.0       D       W
    >>> logos.save("logos.svg")
    """
    check_choice("units", units, Units)
    alignment = as_alignment(source)
    if tracks is not None and not np.array_equal(tracks.alignment.index, alignment.index):
        raise SettingsError("The tracks are of another alignment. Draw tracks.alignment.")
    usual, numbers = (None, BY_NAME) if tracks is None else (tracks.reference, tracks.numbers)
    record = alignment.sequences[
        row := reference_row(alignment, usual if reference is None else reference)
    ]
    own = numbers(record) if first_residue is None else Numbering.of(record, first_residue)
    numbering = ColumnNumbering.of(alignment, row, Numberings((own,)))
    found = subfamilies(alignment, as_grouping(groups, alignment.ids), weighted)
    columns = main_columns(numbering, found.logos)
    if positions is not None:
        inside = own.between(*positions)
        columns = np.intersect1d(columns, numbering.between(inside.start + 1, inside.stop))
        if not len(columns):
            raise SettingsError(
                f"positions must lie from {own.span(0, len(own))}, not {positions!r}."
            )
    stack = LogoStack(
        found.logos, numbering, LogoStyle(units=units), found.marked, tracks=(*(tracks or ()),)
    )
    return Logos(stack, columns, found)
