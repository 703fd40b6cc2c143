"""Telling the user which sequences were not aligned with the others."""

import numpy as np

from pha_core.clustering.clusters import members_of
from pha_core.types.alignment import Alignment
from pha_core.wording import Notice, counted, listing, naming

OVERLAY = "To overlay them anyway, set one_family=True."
_DOUBTFUL_BELOW = 0.1  # mean confidence


def separate_groups(alignment: Alignment) -> list[tuple[str, ...]]:
    """The ids of each group that has columns of its own, largest first; none if all are one."""
    groups = members_of(alignment.coverage.families)
    return [tuple(alignment.ids[row] for row in rows) for rows in groups] * (len(groups) > 1)


def describe_groups(alignment: Alignment, end: str = "") -> str:
    """Empty if there is one family."""
    groups = separate_groups(alignment)
    if not groups:
        return ""
    how = (
        "share no column"
        if alignment.confidence is None
        else "match each other no better than chance, so each has columns of its own"
    )
    start = f"These sequences form {len(groups):,} groups that {how}"
    return Notice.of(
        *(f"{start}: {_named(groups, most)}. {end}".strip() for most in (4, len(alignment)))
    )


def _named(groups: list[tuple[str, ...]], most: int) -> str:
    several, alone = [ids for ids in groups if len(ids) > 1], [g[0] for g in groups if len(g) == 1]
    parts = [f"{counted(len(ids), 'sequence')} ({listing(ids, most)})" for ids in several[:most]]
    parts += [counted(len(several) - most, "smaller group")] * (len(several) > most)
    parts += [f"{'each ' * (len(alone) > 1)}alone, {listing(alone, most)}"] * bool(alone)
    return "; ".join(parts)


def describe_doubtful(alignment: Alignment) -> str:
    """Those that were overlaid, though hardly a residue of theirs is placed with confidence."""
    if alignment.confidence is None:
        return ""
    sequences, families = alignment.sequences, alignment.coverage.families
    means = np.add.reduceat(alignment.confidence, sequences.offsets[:-1]) / sequences.lengths
    doubtful = (means < _DOUBTFUL_BELOW) & (np.bincount(families)[families] > 1)
    names = [sequences.ids[row] for row in means.argsort() if doubtful[row]]
    start = f"{counted(len(names), 'sequence')} could hardly be aligned, and may not be related"
    return naming(f"{start} to the others: ", names) if names else ""


def describe_unrelated(alignment: Alignment, advice: str = OVERLAY) -> list[str]:
    """Notices for a computed alignment. `advice` follows the one about groups."""
    if alignment.confidence is None:
        return []
    notices = describe_groups(alignment, advice), describe_doubtful(alignment)
    return [notice for notice in notices if notice]
