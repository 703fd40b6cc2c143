"""Which epsilon to suggest, and the other levels at which a set falls into groups."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pha_core.clustering.gaps import CHANCE_SILHOUETTE, SUPERFAMILIES, clear_gaps, gap_scores
from pha_core.clustering.hierarchy import NOISE, Hierarchy
from pha_core.clustering.silhouette import silhouette_curve
from pha_core.distances.registry import Landmarks
from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.types.distance_matrix import DistanceMatrix

LENIENCE = 0.08  # how far from the level of chance a mixture's gap may lie
_FEWEST_FOLDED = 10  # with fewer sequences left, the groups of near copies may be the clusters
_STRAY_SIZE, _STRAY_SHARE = 0.02, 0.1  # of one family: what each, and all, beside it may hold
_EMPTY_BELOW = 0.6  # a gap that starts below this share of its end has nothing in between
_LEVEL_SHARE, _LEVEL_SILHOUETTE, _LEVELS_APART = 0.5, 0.25, 1.5


@dataclass(frozen=True, eq=False)
class Judge:
    """Some sequences of a set, and what they make of each step between the whole set's `bounds`."""

    distances: DistanceMatrix
    hierarchy: Hierarchy
    bounds: Floats

    def of_rows(self, rows: Ints) -> "Judge":
        if len(rows) == len(self.distances):
            return self
        return Judge(self.distances.select(rows), self.hierarchy.select(rows), self.bounds)

    def step_at(self, epsilon: float) -> int:
        return int(np.searchsorted(self.bounds[:-1], epsilon, "right")) - 1

    @cached_property
    def silhouettes(self) -> Floats:
        return silhouette_curve(self.distances, self.hierarchy, self.bounds[:-1])

    @cached_property
    def ends(self) -> tuple[Floats, Floats]:
        """For each step, the range round it in which none of these sequences merge."""
        changes = np.concatenate(
            [self.bounds[[0, -1]], self.hierarchy.heights, self.hierarchy.joins]
        )
        changes = np.unique(changes[np.isfinite(changes)])
        after = np.searchsorted(changes, self.bounds[:-1], "right")
        return changes[after - 1], changes[after]

    @cached_property
    def scores(self) -> Floats:
        """Where other sequences cut a gap into several steps, the widest stands for it."""
        scores = gap_scores(self.hierarchy, *self.ends, self.silhouettes)
        widest = np.argsort(-np.diff(self.bounds), kind="stable")
        standing = widest[np.unique(self.ends[0][widest], return_index=True)[1]]
        return np.where(np.isin(np.arange(len(scores)), standing), scores, 0)

    @cached_property
    def clear(self) -> Bools:
        return clear_gaps(*self.ends, self.silhouettes)

    def sizes_at(self, step: int) -> Ints:
        labels = self.hierarchy.labels_at(self.bounds[step])
        return np.bincount(labels[labels != NOISE], minlength=1)


@dataclass(frozen=True, eq=False)
class Choice:
    """The suggested step, who judged it, and the names of the steps that are levels."""

    step: int
    judge: Judge
    names: dict[int, str]


def choose_step(whole: Judge, marks: Landmarks | None) -> Choice:
    """Copies would make perfect clusters of their own, so they and near copies have no say."""
    judge = whole.of_rows(whole.distances.distinct())
    if marks is None:
        best = int(judge.scores.argmax()) if judge.scores.max() > 0 else len(judge.scores) - 1
        return Choice(best, judge, _named(judge, best, ("Finer", "Main groups", "Coarser")))
    unlike = _without_near_copies(judge.distances, marks.near_copy)
    if len(unlike) >= _FEWEST_FOLDED:
        judge = judge.of_rows(unlike)
    kin = kinship_step(judge, marks)
    sizes = np.sort(judge.sizes_at(kin))[::-1]
    strays = sizes[1:]
    if sizes[0] < 2:
        return Choice(kin, judge, {})
    if (strays > max(2, _STRAY_SIZE * sizes[0])).any() or strays[
        strays > 1
    ].sum() > _STRAY_SHARE * sizes[0]:
        remote = judge.bounds[kin] > _EMPTY_BELOW * marks.related
        names = (
            ("Families", SUPERFAMILIES, "")
            if remote
            else ("Subfamilies", "Families", SUPERFAMILIES)
        )
        return Choice(kin, judge, _named(judge, kin, names, marks.doubtful))
    # One family, whose subfamilies do not depend on what else is in the file.
    labels = judge.hierarchy.labels_at(judge.bounds[kin])
    judge = judge.of_rows(np.flatnonzero(labels == judge.sizes_at(kin).argmax()))
    best = int(judge.scores.argmax())
    if not judge.silhouettes[best] >= CHANCE_SILHOUETTE:
        return Choice(kin, judge, {})
    return Choice(best, judge, _named(judge, best, ("Close kin", "Subfamilies", "Branches")))


def kinship_step(judge: Judge, marks: Landmarks, lenience: float = LENIENCE) -> int:
    """The best gap near the level of chance, which parts the related from the unrelated."""
    (lows, highs), sure = judge.ends, judge.step_at(marks.related)
    if lows[-1] <= marks.doubtful and judge.clear[judge.scores.argmax()]:
        return len(lows) - 1  # nothing here is as far apart as strangers are
    if lows[sure] <= _EMPTY_BELOW * highs[sure] or lows[sure] == lows[-1]:
        return sure
    away = np.maximum(lows - marks.chance, marks.chance - highs).clip(0)
    scores = judge.scores * np.exp(-((away / lenience) ** 2) / 2) * (highs > marks.related)
    best = int(scores.argmax())
    if scores[best] > 0 and (
        lows[best] <= marks.chance or judge.silhouettes[best] >= CHANCE_SILHOUETTE
    ):
        return best
    return sure


def _without_near_copies(distances: DistanceMatrix, within: float) -> Ints:
    """Of sequences this close, the one nearest to all the others stays, whatever the order."""
    near, kept = distances.values <= within, np.ones(len(distances), bool)
    for row in np.argsort(distances.values.sum(axis=1), kind="stable"):
        if kept[row]:
            kept[near[row]] = False
            kept[row] = True
    return np.flatnonzero(kept)


def _named(
    judge: Judge, best: int, names: tuple[str, str, str], doubtful: float = np.inf
) -> dict[int, str]:
    """The suggested step, with the best well-separated level below it and above it, if any.

    Only a mixture has a `doubtful` distance, past which no coarser level begins. Its suggested
    step is a level whatever its silhouette.
    """
    if not (doubtful < np.inf or judge.silhouettes[best] >= _LEVEL_SILHOUETTE):
        return {}
    starts = judge.bounds[:-1]
    alone = judge.hierarchy.alone_at(starts)
    members = np.searchsorted(np.sort(judge.hierarchy.joins), starts, "right")
    shared = members - np.searchsorted(judge.hierarchy.heights, starts, "right") - alone
    real = (judge.silhouettes >= _LEVEL_SILHOUETTE) & judge.clear & (shared > 1)
    real &= members - alone >= _LEVEL_SHARE * len(judge.distances)
    steps, found = np.arange(len(starts)), {best: names[1]}
    finer = (steps < best) & (shared >= _LEVELS_APART * shared[best])
    coarser = (steps > best) & (starts < doubtful) & (_LEVELS_APART * shared <= shared[best])
    for name, side in (names[0], finer), (names[2], coarser):
        scores = judge.scores * (real & side)
        if name and scores.max() > 0:
            found[int(scores.argmax())] = name
    return found
