"""Which ranges of epsilon deserve a look, and which one to suggest."""

from dataclasses import dataclass

import numpy as np

from pha_core.clustering.hierarchy import Hierarchy
from pha_core.runtime.arrays import Bools, Floats, Ints

MOST_GAPS = 5
SUPERFAMILIES = "Superfamilies"
CLEAR_SILHOUETTE = 0.25  # the usual line below which a clustering shows no substantial structure
CLEAR_WIDTH = 0.05  # of the gap's upper end
NARROW_WIDTH, NARROW_SILHOUETTE = 0.15, 0.35  # a smear of points can just reach both of those
CHANCE_SILHOUETTE = 0.1  # about the most that unrelated sequences reach


@dataclass(frozen=True)
class Gap:
    """A range of epsilon, from `low` up to but without `high`, in which no cluster changes.

    It has a `name` if it is one of the set's levels.
    """

    low: float
    high: float
    cluster_count: int
    silhouette: float | None
    clear: bool
    name: str = ""

    @property
    def epsilon(self) -> float:
        """The middle, in as few digits as keep it there, so that it can be typed again."""
        middle, slack = (self.low + self.high) / 2, (self.high - self.low) / 4
        rounded = (float(f"{middle:.{digits}g}") for digits in range(3, 18))
        return next(each for each in rounded if abs(each - middle) <= slack)


def gap_scores(
    hierarchy: Hierarchy,
    lows: Floats,
    highs: Floats,
    silhouettes: Floats,
    powers: tuple[float, ...] = (1, 0.75, 1),
) -> Floats:
    """The silhouette alone is fond of splitting off one stray, or of a few very tight pairs.

    So it is weighed by the share of pairs in which neither sequence is alone, by the share of pairs
    that are kept apart, and by the gap's relative width, each raised to its one of `powers`.
    """
    count, children = len(hierarchy), hierarchy.children
    merged = np.searchsorted(hierarchy.heights, lows, "right")
    sizes = np.concatenate([np.ones(count), hierarchy.merges[:, 3]])

    def share(per_merge: Floats | Ints, total: int) -> Floats:
        return np.asarray(np.concatenate([[0], per_merge.cumsum()])[merged] / total)

    in_company = share((children < count).sum(axis=1), count) ** 2
    apart = 1 - share(sizes[children].prod(axis=1), max(count * (count - 1) // 2, 1))
    widths = 1 - lows / highs
    weights = np.column_stack([in_company, apart, 1 + widths]) ** powers
    return np.asarray(np.nan_to_num(silhouettes) * weights.prod(axis=1))


def clear_gaps(lows: Floats, highs: Floats, silhouettes: Floats) -> Bools:
    widths = 1 - lows / highs
    each = (widths >= CLEAR_WIDTH) & (silhouettes >= CLEAR_SILHOUETTE)
    return np.asarray(each & ((widths >= NARROW_WIDTH) | (silhouettes >= NARROW_SILHOUETTE)))


def advise(suggested: Gap, hierarchy: Hierarchy) -> str:
    """What the suggestion is worth, in a sentence or two."""
    if np.isinf(hierarchy.joins).all():
        return "min_samples is larger than the number of sequences, so all are noise."
    if len(hierarchy) == 1:
        return "There is only one sequence, so there is no gap to choose."
    if not hierarchy.heights.any():
        return "All distances are 0, so the sequences are one cluster at any epsilon."
    start = f"The suggested epsilon, {suggested.epsilon:.10g},"
    if suggested.clear:
        return f"{start} lies in a clear gap."
    if suggested.low < hierarchy.heights[0]:
        outcome = "keeps every sequence apart, because none is close to another"
    elif suggested.name == SUPERFAMILIES:
        outcome = "joins what is closer than chance; check the weakest links"
    elif suggested.low == hierarchy.heights[-1]:
        outcome = "keeps all sequences in one cluster"
    else:
        outcome = "scores best, but treat its clusters with care"
    return f"There is no clear gap. {start} {outcome}."
