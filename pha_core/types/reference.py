"""The sequence whose residues number the figures, where none was chosen."""

import numpy as np

from pha_core.types.alignment import Alignment
from pha_core.types.coverage import FRAGMENT_BELOW, PEPTIDE_BELOW
from pha_core.types.sequences import Sequences


def usual_reference(source: Sequences | Alignment) -> int:
    """A kept alignment's first row; of sequences to align, the first that is no fragment."""
    if isinstance(source, Alignment):
        return 0
    lengths = source.lengths
    proteins = lengths[(lengths >= PEPTIDE_BELOW) | (2 * lengths >= lengths.max())]
    return int(np.argmax(lengths >= FRAGMENT_BELOW * np.median(proteins)))
