"""An alignment takes in new rows, in the turns that their plan gives them."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pha_core.alignment.adding.planning import plan_addition
from pha_core.alignment.engine.anchors import choose_anchors
from pha_core.alignment.engine.merging import Votes, add_rows
from pha_core.limits import check_job
from pha_core.pairs.words import word_table
from pha_core.runtime.arrays import Ints, numbers_in, offsets_of, spread_over
from pha_core.settings import Settings
from pha_core.types.alignment import Alignment, make_room
from pha_core.types.embeddings import Embeddings
from pha_core.types.sequences import Sequences

if TYPE_CHECKING:
    from pha_core.pairs.encoding import Encoder

FEWEST_ANCHORS, ANCHORS_FOR_EACH = 32, 4


class Growth:
    """`every` is the alignment's sequences, then the new ones.

    `sources` has the old column of each column, or -1. Of the new rows, `embedded` needed the
    model, and `unrelated` match no better than chance.
    """

    def __init__(self, alignment: Alignment, every: Sequences, settings: Settings) -> None:
        self._grown, self._every, self._settings = alignment, every, settings
        self._rows = np.arange(len(alignment))
        self.sources, self.embedded, self.unrelated = np.arange(alignment.width), 0, set[int]()
        plan = plan_addition(alignment, every)
        if plan.remote:
            self._add_by_anchors(plan.remote)
        if plan.votes:
            self._add_by_votes(plan.votes)
            self._inherit(plan.leaders)
        if plan.peptides:
            self._add_by_anchors(plan.peptides)
        self.new_rows = self._grown.select_rows(self._rows.argsort()[len(alignment) :])

    def _add_by_anchors(self, rows: list[int]) -> None:
        """By the model, but for peptides and near-copies of a row."""
        from pha_core.alignment.engine.placing import place_rows  # and so much of SciPy

        new, order = self._every.select(rows), np.append(self._rows, rows)
        anchors = choose_anchors(self._grown, new)
        if len(remote := np.flatnonzero(anchors.leaders < 0)):
            needed = _needed(self._grown, anchors.rows, new.select(remote))
            anchors = replace(anchors, rows=needed)
        placed = place_rows(
            self._grown,
            self._every.select(order),
            anchors,
            lambda some: _embed(self._settings, some),
            self._settings,
        )
        self.embedded += len(remote)
        self.unrelated.update(order[placed.unrelated].tolist())
        self._inherit(
            {r: int(order[k]) for r, k in zip(rows, anchors.leaders, strict=True) if k >= 0}
        )
        self._extend(rows, placed.columns, placed.old_columns, placed.width)

    def _add_by_votes(self, votes: dict[int, Votes]) -> None:
        offsets, width, rows = self._every.offsets, self._grown.width, np.array([*votes])
        known = np.full(offsets[-1], -1)
        known[numbers_in(offsets, self._rows)] = self._grown.residue_columns
        columns, old = add_rows(offsets, known, width, votes)
        columns = np.append(old, columns[numbers_in(offsets, rows)])
        # Residues that pair with nothing share their new columns, to keep the alignment narrow.
        kept = np.bincount(np.append(columns, old)) > 1
        paired = np.where(kept[columns], kept.cumsum()[columns] - 1, -1)
        starts = offsets_of([width, *self._every.lengths[rows]])
        placed, _, new_width = make_room(paired, starts, int(kept.sum()))
        self._extend([*votes], placed[width:], placed[:width], new_width)

    def _inherit(self, leaders: dict[int, int]) -> None:
        for row, leader in leaders.items():
            if leader in self.unrelated:
                self.unrelated.add(row)

    def _extend(self, rows: list[int], columns: Ints, old_columns: Ints, width: int) -> None:
        index, sources = np.full((len(self._rows), width), -1, np.int32), np.full(width, -1)
        index[:, old_columns], sources[old_columns] = self._grown.index, self.sources
        added = Alignment.from_columns(self._every.select(rows), columns, width)
        self._rows, self.sources = np.append(self._rows, rows), sources
        self._grown = Alignment(self._every.select(self._rows), np.vstack([index, added.index]))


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


def _embed(settings: Settings, sequences: Sequences) -> tuple[Embeddings, "Encoder | None"]:
    from pha_core.embedding.collecting import collect_embeddings
    from pha_core.embedding.embedder import Embedder  # torch takes a second to import
    from pha_core.pairs.encoding import Encoder

    check_job(sequences, settings.model, "embeddings")
    encoder = Encoder.if_fitted(settings)
    embedder = encoder.sharing if encoder else Embedder.of(settings)
    return collect_embeddings(sequences, embedder), encoder
