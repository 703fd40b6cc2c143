"""Which rows of a finished alignment new sequences are compared with. No model is needed."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from pha_core.alignment.engine.fragments import leaders_of, placed_by_letters
from pha_core.alignment.engine.pairing import spread_out
from pha_core.embedding.neighbours import most_similar
from pha_core.pairs.parents import MAX_EVALUE, find_parents, place_by_letters
from pha_core.pairs.words import word_table
from pha_core.progress import report
from pha_core.runtime.arrays import Ints, spread_over
from pha_core.types.alignment import GAP_CODE, Alignment
from pha_core.types.coverage import FRAGMENT_BELOW
from pha_core.types.sequences import Sequences, first_copies

MOST_ANCHORS = 64
_SPREAD, _NEAREST = 24, 8
_SAMPLED_ROWS, _SAMPLED_COLUMNS = 1024, 300
_BLOCK = 64


@dataclass(frozen=True, eq=False)
class Anchors:
    """`rows` are the old rows to embed. `leaders` has, for each new sequence, the row whose
    letters place it, or -1; there the new rows are numbered on from the old."""

    rows: Ints
    leaders: Ints


def choose_anchors(alignment: Alignment, new: Sequences) -> Anchors:
    old = alignment.sequences
    usable = np.intersect1d(first_copies(old), np.flatnonzero(alignment.filled.any(axis=1)))
    nearest = usable[_nearest(new, old.select(usable))]
    twins, leaders = first_copies(new), leaders_of(find_parents(new), new.lengths)
    leaders = np.where(twins < np.arange(len(new)), twins, leaders)
    leaders = np.where(leaders < 0, -1, leaders + len(old))
    for row in np.unique(twins):
        report("Looking for near-copies", int(row), len(new))
        if _letters_place(new.residues[row], old.residues[nearest[row, 0]]):
            leaders[row] = nearest[row, 0]
    if len(usable) <= MOST_ANCHORS:
        return Anchors(usable, leaders)
    # Every sequence's nearest before any second nearest, and the most wanted first.
    wanted = _spread(alignment, usable).tolist()
    for column in nearest[leaders < 0].T:
        rows, counts = np.unique(column, return_counts=True)
        wanted += rows[np.argsort(-counts, kind="stable")].tolist()
    return Anchors(np.sort(list(dict.fromkeys(wanted))[:MOST_ANCHORS]), leaders)


def _letters_place(residues: str, host: str) -> bool:
    pairs, identity, expected = place_by_letters(residues, host)
    fits = len(pairs) >= FRAGMENT_BELOW * len(residues) and expected <= MAX_EVALUE
    return fits and bool(placed_by_letters(identity, len(residues), len(host)))


def _nearest(new: Sequences, old: Sequences) -> Ints:
    """By shared words; of equals, the one with fewest other words, so a copy comes first."""
    ours, theirs = word_table(new), word_table(old)
    sizes, turned = theirs.sum(axis=1), sparse.csr_array(theirs.T)
    scale = (sizes + 1) ** -0.1
    blocks = (ours[start : start + _BLOCK] @ turned for start in range(0, len(new), _BLOCK))
    return np.vstack([most_similar(each.toarray() * scale, _NEAREST) for each in blocks])


def _spread(alignment: Alignment, rows: Ints) -> Ints:
    """Whole rows from all over the family, by their letters in its fullest columns."""
    whole = rows[~alignment.coverage.fragments[rows]]
    rows = spread_over(whole if len(whole) else rows, _SAMPLED_ROWS)
    columns = np.argsort(-alignment.filled[rows].sum(axis=0), kind="stable")[:_SAMPLED_COLUMNS]
    letters = np.eye(GAP_CODE + 1, GAP_CODE, dtype=np.float32)[alignment.codes[rows][:, columns]]
    return rows[spread_out(letters.reshape(len(rows), -1), _SPREAD)[:_SPREAD]]
