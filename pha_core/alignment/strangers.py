"""Sequences that were aligned with the others, but perhaps should not have been."""

import numpy as np

from pha_core.types.alignment import Alignment
from pha_core.wording import counted, listing

_STRANGER_BELOW = 0.1  # mean confidence


def describe_strangers(alignment: Alignment) -> list[str]:
    """A sentence that names the sequences whose residues are hardly ever placed with confidence."""
    if alignment.confidence is None or len(alignment) < 2:
        return []
    sequences = alignment.sequences
    means = np.add.reduceat(alignment.confidence, sequences.offsets[:-1]) / sequences.lengths
    names = [sequences.ids[row] for row in means.argsort() if means[row] < _STRANGER_BELOW]
    if not names:
        return []
    return [
        f"{counted(len(names), 'sequence')} could hardly be aligned, and may not be related to the "
        f"others: {listing(names)}."
    ]
