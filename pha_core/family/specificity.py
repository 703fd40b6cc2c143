"""Columns that tell subfamilies apart: alike within each group, different between groups."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pha_core.errors import UnavailableError
from pha_core.family.conservation import residue_counts
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.types.alignment import GAP_CODE
from pha_core.types.coverage import Coverage
from pha_core.types.frames import counting, table

if TYPE_CHECKING:
    import pandas as pd
MARKED = 10
MARK_ABOVE = 0.25  # what a column scores if one of two groups has only gaps there


@dataclass(frozen=True, eq=False)
class Specificity:
    """One value per column, over the `groups` (labels) that have two or more rows.

    `within` is the chance that two rows of one group hold the same residue, `between` the same
    for rows of two groups, and `occupancy` the share of rows with a residue. Where n of its rows
    reach, a group weighs the root of n - 1, and a gap matches nothing.
    """

    groups: tuple[int, ...]
    within: Floats
    between: Floats
    occupancy: Floats

    @cached_property
    def scores(self) -> Floats:
        """1 where every group has a residue of its own, about 0 where groups do not matter."""
        return read_only(np.maximum(self.within - self.between, 0) * self.occupancy)

    @cached_property
    def ranking(self) -> Ints:
        """All columns, best first; ties keep their order."""
        return read_only(np.argsort(-self.scores.round(9), kind="stable"))

    def top(self, count: int = MARKED) -> Ints:
        """The best columns, leaving out those too weak to be worth a mark."""
        best = self.ranking[:count]
        return best[self.scores[best].round(9) > MARK_ABOVE]

    def to_frame(self) -> "pd.DataFrame":
        """Indexed by column, from 1, with the best first."""
        return table(
            "column",
            counting(len(self.scores)),
            score=self.scores,
            within=self.within,
            between=self.between,
            occupancy=self.occupancy,
        ).iloc[self.ranking]


def specificity(codes: Ints, labels: Ints, weights: Floats | None = None) -> Specificity:
    """Score `Alignment.codes` against one label per row; a negative label is in no group.

    The score follows GroupSim (Capra and Singh 2008), with sequence weights added.
    """
    weights = np.ones(len(codes)) if weights is None else weights
    names, sizes = np.unique(labels[labels >= 0], return_counts=True)
    groups = tuple(names[sizes >= 2].tolist())
    if len(groups) < 2:
        raise UnavailableError(
            "Subfamily positions need at least two groups of two or more sequences each."
        )
    coverage = Coverage.of(codes != GAP_CODE)
    within, own, count, total, squares = np.zeros((5, codes.shape[1]))
    pooled = np.zeros((codes.shape[1], GAP_CODE))
    for group in groups:
        members = labels == group
        rows, shares = codes[members], weights[members]
        size = coverage.depths(members.astype(float))
        reached, say = size >= 2, np.sqrt(np.maximum(size - 1, 0))
        depth = np.where(reached, coverage.depths(weights * members), np.inf)
        held = residue_counts(rows, shares) / depth[:, None]
        pooled += say[:, None] * held
        matches = (held**2).sum(axis=1)
        own += say**2 * matches
        count, total, squares = count + reached, total + say, squares + say**2
        # A row is not paired with itself, or small groups would look conserved.
        itself = shares**2 @ (rows != GAP_CODE) / depth**2
        within += say * (matches - itself) / (1 - coverage.depths(weights**2 * members) / depth**2)
    compared, total = count >= 2, np.maximum(total, 1)
    between = compared * ((pooled**2).sum(axis=1) - own) / np.maximum(total**2 - squares, 1)
    values = compared * within / total, between, pooled.sum(axis=1) / total
    return Specificity(groups, *map(read_only, values))
