"""Which new sequences their letters place, and where. No model is needed."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from pha_core.alignment.adding.profile import FEWEST_ROWS, FamilyProfile
from pha_core.alignment.engine.centres import longest_first, plain_leader
from pha_core.alignment.engine.following import NEAR_CENTRES, letter_votes
from pha_core.alignment.engine.fragments import NEAR_COPY
from pha_core.alignment.engine.merging import Votes
from pha_core.pairs.words import word_table
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.alignment import Alignment
from pha_core.types.coverage import PEPTIDE_BELOW
from pha_core.types.sequences import Sequences, first_copies

_BLOCK = 128


@dataclass(frozen=True, eq=False)
class Plan:
    """The `remote` rows need the model. Those with `votes` then join by their letters, in that
    order, and `peptides` last, when their parents are there. A row with votes may follow one
    of the `leaders`."""

    remote: list[int] = field(default_factory=list)
    votes: dict[int, Votes] = field(default_factory=dict)
    peptides: list[int] = field(default_factory=list)
    leaders: dict[int, int] = field(default_factory=dict)


def plan_addition(alignment: Alignment, every: Sequences) -> Plan:
    """`every` is the alignment's sequences, then the new ones, whose order changes nothing."""
    planner = _Planner(alignment, every)
    waiting = longest_first(every, np.arange(len(alignment), len(every)))
    # Whatever is close to the old rows comes first, so that it follows no remote newcomer.
    left = [row for row, shared in planner.with_words(waiting) if not planner.follow(row, shared)]
    for row, shared in planner.with_words(np.array(left, np.int64)):
        if not planner.follow(row, shared):
            planner.place_alone(row, shared)
    return planner.plan


class _Planner:
    """A row's *home* is its family in the alignment, or the remote row that it descends from. A
    row meets only those of one home, or chance would join two families."""

    def __init__(self, alignment: Alignment, every: Sequences) -> None:
        self.plan, self._every = Plan(), every
        self._columns = alignment.residue_columns
        self._old = np.intersect1d(
            first_copies(alignment.sequences), np.flatnonzero(alignment.filled.any(axis=1))
        )
        self._others = np.append(
            self._old, longest_first(every, np.arange(len(alignment), len(every)))
        )
        self._homes = np.full(len(every), -1)
        self._homes[self._old] = alignment.coverage.families[self._old]
        self._known = {every.residues[row]: row for row in self._old.tolist()}
        words = word_table(every)
        self._words = words[:, np.unique(words.indices)]
        self._turned = sparse.csr_array(self._words[self._others].T)
        self._profiles: dict[int, FamilyProfile | None] = {}

    def with_words(self, rows: Ints) -> Iterator[tuple[int, Floats]]:
        """Each row, with the number of words that it shares with each row that has a home."""
        for start in range(0, len(rows), _BLOCK):
            block = rows[start : start + _BLOCK]
            counts = (self._words[block] @ self._turned).toarray()
            for place, row in enumerate(block.tolist()):
                report("Placing sequences by their letters", start + place, len(rows))
                yield row, counts[place] * (self._homes[self._others] >= 0)

    def follow(self, row: int, shared: Floats) -> bool:
        """Whether it has a copy or a close relative to follow."""
        every = self._every
        if (leader := self._known.get(every.residues[row])) is not None:
            own = np.arange(every.lengths[row], dtype=np.int32)
            votes: Votes = own, own + int(every.offsets[leader]), np.ones(len(own), np.float32)
        elif found := plain_leader(every, row, self._others, shared):
            leader, identity = found
            kin = shared * (self._homes[self._others] == self._homes[leader])
            kin[self._others == leader] = 0
            best = np.argsort(-kin, kind="stable")[: NEAR_CENTRES * (identity < NEAR_COPY)]
            votes = letter_votes(every, row, [leader, *self._others[best[kin[best] > 0]]])
        else:
            return False
        self.plan.votes[row], self.plan.leaders[row] = votes, leader
        self._settle(row, self._homes[leader])
        return True

    def place_alone(self, row: int, shared: Floats) -> None:
        """By the profile of its likeliest family, or else leave it for the anchors."""
        residues, nearest = self._every.residues[row], self._others[shared.argmax()]
        short = len(residues) < PEPTIDE_BELOW
        host = self._every.residues[nearest]
        piece = short and (residues in host or 2 * len(residues) < len(host))
        home = int(self._homes[self._old[shared[: len(self._old)].argmax()]])
        if not piece and (profile := self._profile(home)) and (votes := profile.votes(row)):
            self.plan.votes[row] = votes
            self._settle(row, home)
        elif short:
            self.plan.peptides.append(row)
        else:
            self.plan.remote.append(row)
            self._settle(row, row)  # past the number of any family

    def _profile(self, home: int) -> FamilyProfile | None:
        if home not in self._profiles:
            rows = self._old[self._homes[self._old] == home]
            deep = len(rows) >= FEWEST_ROWS
            self._profiles[home] = FamilyProfile(self._every, rows, self._columns) if deep else None
        return self._profiles[home]

    def _settle(self, row: int, home: int) -> None:
        self._homes[row] = home
        self._known.setdefault(self._every.residues[row], row)
