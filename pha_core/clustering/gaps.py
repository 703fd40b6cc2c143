"""Which ranges of epsilon deserve a look, and which one to suggest."""

from dataclasses import dataclass

import numpy as np

from pha_core.clustering.hierarchy import Hierarchy
from pha_core.runtime.arrays import Bools, Floats, Ints

MOST_GAPS = 5
CLEAR_SILHOUETTE = 0.25  # the usual line below which a clustering shows no substantial structure
CLEAR_WIDTH = 0.05  # of the gap's upper end
CHANCE_SILHOUETTE = 0.1  # about the most that unrelated sequences reach


@dataclass(frozen=True)
class Gap:
    """A range of epsilon, from `low` up to but without `high`, in which no cluster changes."""

    low: float
    high: float
    cluster_count: int
    silhouette: float | None
    clear: bool

    @property
    def epsilon(self) -> float:
        """The middle, in as few digits as keep it there, so that it can be typed again."""
        middle, slack = (self.low + self.high) / 2, (self.high - self.low) / 4
        rounded = (float(f"{middle:.{digits}g}") for digits in range(3, 18))
        return next(each for each in rounded if abs(each - middle) <= slack)


def gap_scores(
    hierarchy: Hierarchy,
    bounds: Floats,
    silhouettes: Floats,
    powers: tuple[float, ...] = (1, 0.75, 1),
) -> Floats:
    """The silhouette alone is fond of splitting off one stray, or of a few very tight pairs.

    So it is weighed by the share of pairs in which neither sequence is alone, by the share of pairs
    that are kept apart, and by the gap's relative width, each raised to its one of `powers`.
    """
    count, children = len(hierarchy), hierarchy.children
    merged = np.searchsorted(hierarchy.heights, bounds[:-1], "right")
    sizes = np.concatenate([np.ones(count), hierarchy.merges[:, 3]])

    def share(per_merge: Floats | Ints, total: int) -> Floats:
        return np.asarray(np.concatenate([[0], per_merge.cumsum()])[merged] / total)

    in_company = share((children < count).sum(axis=1), count) ** 2
    apart = 1 - share(sizes[children].prod(axis=1), max(count * (count - 1) // 2, 1))
    widths = np.diff(bounds) / bounds[1:]
    weights = np.column_stack([in_company, apart, 1 + widths]) ** powers
    return np.asarray(np.nan_to_num(silhouettes) * weights.prod(axis=1))


def rank_gaps(
    hierarchy: Hierarchy, bounds: Floats, silhouettes: Floats, related: float | None
) -> list[int]:
    """The place of the suggested gap among the `bounds`, then the others by score times width.

    Where no clustering beats chance, the suggestion joins the sequences within `related` of each
    other, if the distance has such a level, and all of them if nothing scores at all.
    """
    scores = gap_scores(hierarchy, bounds, silhouettes)
    best = int(scores.argmax())
    if related is not None and not silhouettes[best] >= CHANCE_SILHOUETTE:
        best = int(np.searchsorted(bounds[:-1], related, "right")) - 1
    elif scores[best] <= 0:
        best = len(scores) - 1
    others = [k for k in np.argsort(-scores * np.diff(bounds), kind="stable") if scores[k] > 0]
    return list(dict.fromkeys([best, *others]))[:MOST_GAPS]


def clear_gaps(bounds: Floats, silhouettes: Floats) -> Bools:
    return (np.diff(bounds) >= CLEAR_WIDTH * bounds[1:]) & (silhouettes >= CLEAR_SILHOUETTE)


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
    elif suggested.low == hierarchy.heights[-1]:
        outcome = "keeps all sequences in one cluster"
    else:
        outcome = "scores best, but treat its clusters with care"
    return f"There is no clear gap. {start} {outcome}."
