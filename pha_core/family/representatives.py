"""A few rows that stand for a whole alignment."""

import numpy as np

from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.types.alignment import GAP_CODE, Alignment

_MOST_COMPARED = 600
_MOST_COLUMNS = 400
_WHOLE = 0.8  # of the columns that the usual row fills


def representative_rows(
    alignment: Alignment, columns: Ints, labels: Ints, allowed: Bools, first: int, count: int
) -> list[int]:
    """The row `first`, then the most typical of each group, largest first, while rows remain.

    Each further row is the one that most raises the identity of all to their nearest among the
    chosen, so outliers come last. Fragments are a last resort.
    """
    held = alignment.filled[:, columns].sum(axis=1)
    rows = np.flatnonzero(allowed & (held > 0))
    if len(rows) <= count:
        return rows.tolist()
    if len(whole := rows[held[rows] >= _WHOLE * np.median(held[rows])]) >= count:
        rows = np.union1d(whole, rows[rows == first])
    groups, sizes = np.unique(labels[rows], return_counts=True)
    waiting = [groups[k] for k in np.argsort(-sizes, kind="stable") if sizes[k] > 1][:count]
    if len(rows) > _MOST_COMPARED:
        spaced = rows[np.linspace(0, len(rows) - 1, _MOST_COMPARED).astype(int)]
        firsts = [rows[labels[rows] == each][0] for each in waiting]
        rows = np.unique([*spaced, *firsts, *rows[rows == first]])
    likeness = _identities(alignment.codes[rows][:, columns])
    chosen = np.flatnonzero(rows == first).tolist()
    while len(chosen) < count:
        waiting = [each for each in waiting if each not in labels[rows[chosen]]]
        among = labels[rows] == waiting[0] if waiting else np.ones(len(rows), bool)
        nearest = likeness[chosen].max(axis=0, initial=0)
        gains = np.where(among, (likeness - nearest).clip(0)[:, among].sum(axis=1), -1)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
    return sorted(rows[chosen].tolist())


def _identities(codes: Ints) -> Floats:
    """Of each row, with the share of each other row's residues that it has too."""
    fullest = np.argsort((codes == GAP_CODE).sum(axis=0), kind="stable")[:_MOST_COLUMNS]
    letters = (codes[:, fullest, None] == np.arange(GAP_CODE)).reshape(len(codes), -1)
    same = letters.astype(np.float32) @ letters.T.astype(np.float32)
    return np.asarray(same / np.maximum(same.diagonal(), 1), float)
