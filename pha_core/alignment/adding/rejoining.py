"""A whole domain that lies on a further copy in a repeat protein goes back to its family.

Its closest match is that copy, but there it shares no column with the other members.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pha_core.alignment.adding.placement import Placement
from pha_core.runtime.arrays import Bools, Floats, Ints, numbers_in, spread_over
from pha_core.settings import Settings
from pha_core.types.alignment import Alignment
from pha_core.types.coverage import FRAGMENT_BELOW, PEPTIDE_BELOW

_WITNESSES, _FEWEST_WITNESSES, _FIRST_ASKED = 8, 2, 16
_MAX_EVALUE = 0.01
_AWAY_BELOW, _BACK_FROM = 0.25, 0.5  # of the core


class Rejoining(NamedTuple):
    """The `rows` have moved. `sources` has the earlier column of each column, or -1. A column
    that the move emptied is still there."""

    alignment: Alignment
    rows: Ints
    sources: Ints


def rejoin(alignment: Alignment, settings: Settings, fixed: int = 0) -> Rejoining | None:
    """If any row has to move. The first `fixed` rows stay."""
    family = alignment.coverage.families == 0
    core = 2 * alignment.filled[family].sum(axis=0) > family.sum()
    away = np.flatnonzero(family & _away(alignment, core))
    away, every = away[away >= fixed], alignment.sequences
    if not len(away) or len(witnesses := _witnesses(alignment, core)) < _FEWEST_WITNESSES:
        return None
    from pha_core.alignment.adding.placing import votes_of_kin

    # Many rows there are more likely another domain of a fusion, so a few are asked first.
    few = spread_over(np.array(sorted(away, key=every.residues.__getitem__)), _FIRST_ASKED)
    votes = votes_of_kin(every, few, witnesses, settings, _MAX_EVALUE)
    if votes and len(rest := np.setdiff1d(away, few)):
        votes |= votes_of_kin(every, rest, witnesses, settings, _MAX_EVALUE)
    # A match to what a witness has beside the core would be no way back.
    in_core = np.append(core, False)[alignment.residue_columns]
    votes = {
        row: (own, theirs, weights)
        for row, (own, theirs, weights) in votes.items()
        if weights[in_core[theirs]].sum() >= _BACK_FROM * core.sum()
    }
    if not votes:
        return None
    held = np.setdiff1d(np.arange(len(alignment)), [*votes])
    placed = Placement.of(alignment.select_rows(held), held, every, votes)
    index = placed.moved(alignment.index)
    index[placed.rows] = placed.index(every)
    marks = alignment.guideposts
    moved = Alignment(every, index, None, None if marks is None else placed.moved(marks, False))
    if alignment.confidence is not None:
        confidence: Floats = alignment.confidence.copy()
        for row, (own, theirs, weights) in votes.items():
            agreeing = moved.columns_of(row)[own] == moved.residue_columns[theirs]
            support = weights * agreeing * alignment.confidence[theirs]
            confidence[numbers_in(every.offsets, np.array([row]))] = np.bincount(
                own, support, every.lengths[row]
            )
        moved = replace(moved, confidence=confidence)
    return Rejoining(moved, placed.rows, placed.moved(np.arange(alignment.width)))


def _away(alignment: Alignment, core: Bools) -> Bools:
    """The rows that are long enough to fill the core, and hardly touch it."""
    size, lengths = core.sum(), alignment.sequences.lengths
    long = lengths >= max(FRAGMENT_BELOW * size, PEPTIDE_BELOW)
    outside = alignment.filled[:, core].sum(axis=1) < _AWAY_BELOW * size
    return np.asarray(long & outside & (size >= PEPTIDE_BELOW))


def _witnesses(alignment: Alignment, core: Bools) -> Ints:
    """Members that are the core and little else. Pieces of another row are no family."""
    inside, every = alignment.filled[:, core].sum(axis=1), alignment.sequences
    plain = (inside >= FRAGMENT_BELOW * core.sum()) & (2 * inside >= every.lengths)
    ranked = sorted(np.flatnonzero(plain).tolist(), key=every.residues.__getitem__)
    own = dict[str, int]()
    for row in spread_over(np.array(ranked, np.int64), 2 * _WITNESSES).tolist():
        longer = np.flatnonzero(FRAGMENT_BELOW * every.lengths > every.lengths[row])
        if not any(every.residues[row] in every.residues[other] for other in longer):
            own.setdefault(every.residues[row], row)
    return spread_over(np.array([*own.values()], np.int64), _WITNESSES)
