"""ESM-2's contact log-odds for several rows, averaged through the alignment."""

import numpy as np

from pha_core.coevolution.target import Target
from pha_core.embedding.catalogue import WINDOW
from pha_core.family.weights import IDENTITY
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.settings import Settings
from pha_core.types.alignment import GAP_CODE

_CONTEXT = 50  # residues that the model also reads on each side of the target
_LEAST_COVERAGE = 0.5
_LEAST_IDENTITY = 0.15  # below this, a row may well have another fold
_REFERENCE_SHARE = 0.25
_UNSEEN_LOGIT = -9.0  # for residues too far apart to share a window


def diverse_rows(target: Target, count: int) -> list[int]:
    """The reference, then a repeatable weighted draw of its homologs with no two nearly alike."""
    codes = target.codes
    coverage = (codes != GAP_CODE).mean(axis=1)
    open_ = (coverage >= _LEAST_COVERAGE) & (target.weights > 0)
    open_ &= _identities(codes, target.reference) >= _LEAST_IDENTITY
    chances = target.weights * coverage**4 / np.random.default_rng(0).exponential(size=len(codes))
    rows = [target.reference]
    while len(rows) < count:
        open_ &= _identities(codes, rows[-1]) < IDENTITY
        open_[rows[-1]] = False
        if not open_.any():
            break
        rows.append(int(np.argmax(chances * open_)))
    return rows


def _identities(codes: Ints, row: int) -> Floats:
    """The share of each row's residues that row `row` has too."""
    filled = codes != GAP_CODE
    return np.asarray(((codes == codes[row]) & filled).sum(axis=1) / filled.sum(axis=1).clip(1))


def language_logits(target: Target, settings: Settings, row_count: int) -> Floats:
    """A matrix over the target's columns. The reference counts extra: the map is about it."""
    from pha_core.embedding.contact_head import contact_logits
    from pha_core.embedding.embedder import Embedder, window_starts

    rows, windows, placings = diverse_rows(target, row_count), [], []
    for row in rows:
        positions = target.alignment.index[row, target.columns]
        first = max(positions[positions >= 0][0] - _CONTEXT, 0)
        residues = target.alignment.sequences.residues[row][first : positions.max() + 1 + _CONTEXT]
        weight = 1 + (_REFERENCE_SHARE * len(rows) if row == target.reference else 0)
        for start in first + np.array(window_starts(len(residues))):
            inside = np.flatnonzero((positions >= start) & (positions < start + WINDOW))
            if len(inside):
                windows.append(residues[start - first :][:WINDOW])
                placings.append((inside, positions[inside] - start, weight))
    totals, weights = np.zeros((2, target.width, target.width))
    maps = contact_logits(Embedder.of(settings), windows)
    for done, (inside, places, weight) in enumerate(placings):
        report("Reading contacts from ESM-2", done, len(windows))
        totals[np.ix_(inside, inside)] += weight * next(maps)[np.ix_(places, places)]
        weights[np.ix_(inside, inside)] += weight
    logits = np.divide(totals, weights, out=np.full_like(totals, _UNSEEN_LOGIT), where=weights > 0)
    return read_only((logits + logits.T) / 2)
