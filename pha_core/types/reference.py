"""The sequence whose residues number the figures, where none was chosen."""

import numpy as np

from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences

_FRAGMENT_BELOW = 0.8  # of the median length


def usual_reference(source: Sequences | Alignment) -> int:
    """A kept alignment's first row; of sequences to align, the first that is no fragment."""
    if isinstance(source, Alignment):
        return 0
    return int(np.argmax(source.lengths >= _FRAGMENT_BELOW * np.median(source.lengths)))
