"""A toy alignment in which two columns vary together."""

import numpy as np

from pha_core.coevolution.covariance import mutual_information
from pha_core.coevolution.target import choose_target
from pha_core.lessons.toys import among_seen, toy_alignment
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.alignment import GAP_CODE, Alignment

PAIRED = (1, 4)
# No two of these columns say much about each other, except those in `PAIRED`.
_COLUMNS = (
    "GGGGGGGGGGGG",
    "KEEKEKKEKEEK",
    "LVLVVLLLVVLV",
    "SSTTSTSTSTST",
    "EKKEKEEKEKKE",
    "FWFFFWFWWWFW",
)
# Rows that trade letters, chosen so that no other pair of columns covaries at the end.
_SWAPS = ((7, 5), (10, 0), (9, 11))
MOST_SWAPS = len(_SWAPS)


def puzzle(swaps: int = 0) -> Alignment:
    """Twelve rows. Each swap exchanges two letters within the second of the paired columns."""
    columns = [list(column) for column in _COLUMNS]
    shuffled = columns[PAIRED[1]]
    for first, second in _SWAPS[:swaps]:
        shuffled[first], shuffled[second] = shuffled[second], shuffled[first]
    return toy_alignment(["".join(row) for row in zip(*columns, strict=True)])


def shared_bits(alignment: Alignment) -> Floats:
    return mutual_information(alignment.codes, GAP_CODE + 1, np.ones(len(alignment)), GAP_CODE)


def pair_counts(alignment: Alignment, first: int, second: int) -> tuple[str, str, Ints]:
    """The letters of each column, and how many rows hold each pair of them."""
    counts = choose_target(alignment).pair_counts(first, second)
    return among_seen(counts, alignment.codes[:, [first, second]])
