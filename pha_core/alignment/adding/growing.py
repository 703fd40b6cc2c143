"""An alignment takes in new rows, in the turns that their plan gives them."""

from dataclasses import replace

import numpy as np

from pha_core.alignment.adding.anchors import choose_anchors
from pha_core.alignment.adding.placement import Placement
from pha_core.alignment.adding.planning import plan_addition
from pha_core.alignment.adding.rejoining import rejoin
from pha_core.alignment.engine.merging import Votes
from pha_core.pairs.words import word_table
from pha_core.runtime.arrays import Ints, spread_over
from pha_core.settings import Settings
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences

FEWEST_ANCHORS, ANCHORS_FOR_EACH = 32, 4


class Growth:
    """`every` is the alignment's sequences, then the new ones.

    `sources` has the old column of each column, or -1. Of the new rows, `embedded` needed the
    model, and `unrelated` match no better than chance.
    """

    def __init__(self, alignment: Alignment, every: Sequences, settings: Settings) -> None:
        self._grown, self._every, self._settings = alignment, every, settings
        self._rows = np.arange(len(alignment))
        self.sources = np.arange(alignment.width)
        self.embedded, self.unrelated = set[int](), set[int]()
        plan = plan_addition(alignment, every)
        if plan.remote:
            self._add_by_anchors(plan.remote)
        if plan.votes:
            self._add_by_votes(plan.votes)
            self._inherit(plan.leaders)
        if plan.peptides:
            self._add_by_anchors(plan.peptides)
        self._rejoin(len(alignment))
        self.new_rows = self._grown.select_rows(self._rows.argsort()[len(alignment) :])

    def _add_by_anchors(self, rows: list[int]) -> None:
        """By the model, but for peptides and near-copies of a row."""
        from pha_core.alignment.adding.placing import votes_of_anchors  # and so much of SciPy

        new, order = self._every.select(rows), np.append(self._rows, rows)
        anchors = choose_anchors(self._grown, new)
        if len(remote := np.flatnonzero(anchors.leaders < 0)):
            needed = _needed(self._grown, anchors.rows, new.select(remote))
            anchors = replace(anchors, rows=needed)
        votes, unrelated = votes_of_anchors(
            self._grown, self._rows, self._every, np.array(rows), anchors, self._settings
        )
        self.embedded.update(rows[k] for k in remote)
        self.unrelated.update(unrelated)
        self._inherit(
            {r: int(order[k]) for r, k in zip(rows, anchors.leaders, strict=True) if k >= 0}
        )
        self._add_by_votes(votes)

    def _add_by_votes(self, votes: dict[int, Votes]) -> None:
        placed = Placement.of(self._grown, self._rows, self._every, votes)
        index = np.vstack([placed.moved(self._grown.index), placed.index(self._every)])
        self._rows, self.sources = np.append(self._rows, placed.rows), placed.moved(self.sources)
        self._grown = Alignment(self._every.select(self._rows), index)

    def _rejoin(self, fixed: int) -> None:
        if moved := rejoin(self._grown, self._settings, fixed):
            sources = np.append(self.sources, -1)[moved.sources]
            kept = (sources >= 0) | moved.alignment.filled.any(axis=0)
            self._grown, self.sources = moved.alignment.select_columns(kept), sources[kept]
            self.embedded.update(self._rows[moved.rows].tolist())

    def _inherit(self, leaders: dict[int, int]) -> None:
        for row, leader in leaders.items():
            if leader in self.unrelated:
                self.unrelated.add(row)


def _needed(alignment: Alignment, anchors: Ints, remote: Sequences) -> Ints:
    """Few remote sequences need few of the `anchors`: one of each family, those that share most
    words with each sequence, and some of the rest."""
    count = FEWEST_ANCHORS + ANCHORS_FOR_EACH * len(remote)
    if len(anchors) <= count:
        return anchors
    shared = (word_table(remote) @ word_table(alignment.sequences.select(anchors)).T).toarray()
    nearest = np.argsort(-shared, axis=1, kind="stable")[:, :ANCHORS_FOR_EACH]
    firsts = np.unique(alignment.coverage.families[anchors], return_index=True)[1]
    chosen = anchors[np.union1d(nearest, firsts)]
    rest = spread_over(np.setdiff1d(anchors, chosen), max(count - len(chosen), 0))
    return np.union1d(chosen, rest)
