"""Toy alignments for logos: one to edit, and one made of two subgroups."""

from dataclasses import dataclass

import numpy as np

from pha_core.errors import InputError, LimitError
from pha_core.family.conservation import Profile, profile
from pha_core.family.specificity import specificity
from pha_core.formats import parse_alignment
from pha_core.formats.choices import UnalignedError
from pha_core.lessons.toys import toy_alignment
from pha_core.types.alignment import Alignment

EDITABLE = "GKSLDAWE\nGKTIDPWK\nGRSVESWQ\nGKTLDGWN\nGRSIEKFA\nGKTVDTWR"
MOST_ROWS, MOST_COLUMNS = 30, 20
GROUP_SIZE = 6
_FIRST = ("GKDLHA", "GKELHS", "GKDIHT", "GKEVHA", "GKDLHS", "GKEIHT")
_SECOND = ("GEDLSA", "GEEINS", "GEDLQT", "GEEVTA", "GEDIAS", "GEELGT")


def read_rows(text: str) -> Alignment:
    try:
        alignment = parse_alignment(text, headerless="lines", protein=True)
    except UnalignedError as error:
        raise InputError("Give every row the same length. A hyphen stands for a gap.") from error
    if len(alignment) > MOST_ROWS or alignment.width > MOST_COLUMNS:
        raise LimitError(
            f"This lesson draws up to {MOST_ROWS} rows of {MOST_COLUMNS} columns. For a real "
            "alignment, use the Logos page."
        )
    return alignment


@dataclass(frozen=True, eq=False)
class Subgroups:
    """`marked` are the columns that tell the two groups apart."""

    alignment: Alignment
    pooled: Profile
    groups: list[Profile]
    marked: list[int]


def subgroups(second_count: int) -> Subgroups:
    """All of group A, then this many rows of group B."""
    names = [f"{group}{number + 1}" for group in "AB" for number in range(GROUP_SIZE)]
    rows = _FIRST + _SECOND[:second_count]
    alignment = toy_alignment(rows, names[: len(rows)])
    codes, labels = alignment.codes, np.arange(len(rows)) // GROUP_SIZE
    groups = [profile(codes[labels == label]) for label in (0, 1)]
    return Subgroups(alignment, profile(codes), groups, specificity(codes, labels).top().tolist())
