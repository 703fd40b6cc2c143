"""Which rows are of the reference's family, since PHA aligns whatever it is given."""

import numpy as np

from pha_core.family.conservation import profile
from pha_core.family.divergence import blosum62
from pha_core.runtime.arrays import Bools
from pha_core.types.alignment import Alignment

# In BLOSUM62's half bits. Strict at first, because one stranger would bring in its whole family.
_LEAST_SCORES = (40, 25, 10, 10)
_LEAST_CONFIDENCE = 0.7  # columns that join two unrelated families stay under this


def relatives(alignment: Alignment, reference: int) -> Bools:
    """Rows that fit a profile grown from the reference, or are confidently paired with it.

    An alignment without confidence came from elsewhere, and is taken as one family.
    """
    if alignment.confidence is None:
        return np.ones(len(alignment), bool)
    columns = np.flatnonzero(alignment.filled[reference])
    codes, found = alignment.codes[:, columns], np.arange(len(alignment)) == reference
    for least in _LEAST_SCORES:
        scores = (profile(codes[found]).frequencies @ blosum62()[:-1]).astype(np.float32)
        found |= scores[np.arange(len(columns)), codes].sum(axis=1) > least
    cells = alignment.spread(alignment.confidence, 0)[:, columns]
    shared = alignment.filled[:, columns].sum(axis=1)
    sure = np.minimum(cells, cells[reference]).sum(axis=1) >= _LEAST_CONFIDENCE * shared
    return np.asarray(found | sure)
