"""An alignment read by group: everything that logos and their tables are drawn from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pha_core.errors import UnavailableError
from pha_core.family.logo import Logo, family_logo, group_logos
from pha_core.family.specificity import MARKED, Specificity, specificity
from pha_core.family.weights import sequence_weights
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Ints
from pha_core.types.alignment import Alignment

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Subfamilies:
    """`logos` start with the whole family. Without `positions`, `reason` says why."""

    logos: tuple[Logo, ...]
    positions: Specificity | None
    reason: str = ""

    @property
    def marked(self) -> tuple[int, ...]:
        return tuple(self.top(MARKED).tolist())

    def top(self, count: int) -> Ints:
        return self.positions.top(count) if self.positions else np.zeros(0, np.int64)

    def to_frame(self) -> "pd.DataFrame":
        """The `positions`, best first, with the commonest residue of each group that has a logo."""
        if self.positions is None:
            raise UnavailableError(self.reason)
        best, frame = self.positions.ranking, self.positions.to_frame()
        for logo in self.logos[1:]:
            frame[f"in {logo.name}"] = [logo.profile.consensus[column] for column in best]
        return frame


def subfamilies(
    alignment: Alignment, grouping: Grouping, weighted: bool = True, only: tuple[int, ...] = ()
) -> Subfamilies:
    """Logos of the largest groups and positions over all groups, or both for `only` these."""
    codes, labels = alignment.codes, grouping.labels
    weights = sequence_weights(codes) if weighted else None
    logos = family_logo(codes, weights), *group_logos(codes, weights, grouping, only or None)
    if only:
        labels = np.where(np.isin(labels, only), labels, -1)
    try:
        return Subfamilies(logos, specificity(codes, labels, weights))
    except UnavailableError as error:
        return Subfamilies(logos, None, str(error))
