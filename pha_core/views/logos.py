"""The logos and the PSSM that the options ask for."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pha_core.family.logo import ColumnNumbering, Logo, main_columns
from pha_core.family.subfamilies import Subfamilies, subfamilies
from pha_core.figures.drawing import Drawing
from pha_core.figures.family_tables import pssm_table
from pha_core.figures.logo import LogoStack
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Ints
from pha_core.types.alignment import Alignment
from pha_core.views.tracks import chosen_tracks
from pha_core.views.work import Work, within
from pha_core.workspace import Members
from pha_core.workspace.held_groups import grouping_of
from pha_core.workspace.pages.logos import ColumnSet

NO_COLUMNS = (
    "There are no such columns yet. Select columns by clicking them in a logo or the alignment; "
    "subfamily positions need two groups that differ."
)
_USUAL_POSITIONS = {"logos": 300, "figure": 1000}
_MOST_SUBFAMILY_POSITIONS = 30


@dataclass(frozen=True)
class Family:
    """What the three views draw on. A `view` is "logos", "pssm" or "figure"."""

    work: Work
    alignment: Alignment
    grouping: Grouping
    found: Subfamilies
    stack: LogoStack

    @classmethod
    def of(cls, work: Work) -> "Family":
        options, grouping, alignment = work.options.logos, work.grouping(), work.alignment()
        found = _count(work, alignment, grouping, options.groups, "Counting residues")
        numbering = ColumnNumbering.of(
            alignment, work.workspace.reference_row, work.workspace.numberings
        )
        selected = work.workspace.selected_columns(alignment)
        stack = LogoStack(found.logos, numbering, options.style, found.marked, selected)
        return cls(work, alignment, grouping, found, stack)

    @property
    def reference_length(self) -> int:
        return max(int(self.stack.numbering.positions[-1]), 1)

    def column_set(self, view: str) -> ColumnSet:
        chosen: ColumnSet | None = self.work.options[f"{view}_columns"]
        return chosen or "main"

    def positions(self, view: str) -> tuple[int, int]:
        chosen, length = self.work.options[f"{view}_positions"], self.reference_length
        return within(chosen, length, _USUAL_POSITIONS.get(view, length))

    def columns(self, view: str, chosen: ColumnSet | None = None) -> Ints:
        chosen, numbering = chosen or self.column_set(view), self.stack.numbering
        if chosen == "selected":
            return np.array(self.stack.selected, int)
        if chosen == "subfamily":
            return np.sort(self.found.top(_MOST_SUBFAMILY_POSITIONS))
        columns = numbering.between(*self.positions(view))
        if chosen == "all":
            return columns
        return np.intersect1d(columns, main_columns(numbering, self.found.logos))

    def drawing(self, columns: Ints) -> Drawing:
        """The logos under their tracks."""
        stack = replace(self.stack, tracks=chosen_tracks(self.work, self.alignment))
        return stack.drawing(columns, self.work.options.logos.per_line)

    def pssm_logo(self) -> Logo:
        options = self.work.options.pssm
        held = (options.group,) if options.group else ()
        if not grouping_of(held, self.grouping).names:
            return self.found.logos[0]
        return _count(self.work, self.alignment, self.grouping, held, "Counting the group").logos[1]

    def pssm(self, columns: Ints) -> pd.DataFrame:
        logo, odds = self.pssm_logo(), self.work.options.pssm.values == "log-odds"
        matrix = logo.profile.pssm() if odds else logo.profile.probabilities()
        return pssm_table(logo, self.stack.numbering, matrix, columns)


def _count(
    work: Work, alignment: Alignment, grouping: Grouping, held: tuple[Members, ...], label: str
) -> Subfamilies:
    chosen = grouping_of(held, grouping)
    only = tuple(range(len(chosen.names)))
    weighted = work.options.logos.weighted
    counting = work.run.task(subfamilies, alignment, chosen if only else grouping, weighted, only)
    return work.need(counting, label)
