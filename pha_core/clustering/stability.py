"""Whether to believe a cluster: how long it lives, how often it returns, and what would join it."""

from dataclasses import dataclass

import numpy as np

from pha_core.clustering.hierarchy import NOISE, Hierarchy, build_hierarchy
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.types.distance_matrix import DistanceMatrix

RESAMPLES, KEPT = 50, 0.8
SAME_FROM = 0.75  # the Jaccard index from which a cluster counts as found again (Hennig 2007)


@dataclass(frozen=True, eq=False)
class Resample:
    rows: Ints
    hierarchy: Hierarchy


@dataclass(frozen=True)
class Link:
    """The shortest way to another cluster, `neighbour`: from the row `inside` to the row `outside`,
    directly or by way of a `bridge` that is in neither. `distance` is its longest step."""

    neighbour: int
    inside: int
    outside: int
    bridge: int | None
    distance: float


def resample(distances: DistanceMatrix, min_samples: int) -> tuple[Resample, ...]:
    """Random parts of the set, each clustered at every epsilon. Copies stay or go together."""
    originals, distinct = (distances.values == 0).argmax(axis=1), distances.distinct()
    random, found = np.random.default_rng(0), []
    for turn in range(RESAMPLES):
        report("Resampling", turn, RESAMPLES)
        rows = np.sort(random.permutation(distinct)[: max(round(KEPT * len(distinct)), 1)])
        if min_samples > 1:  # there copies are neighbours, which count
            rows = np.flatnonzero(np.isin(originals, rows))
        found.append(
            Resample(read_only(rows), build_hierarchy(distances.select(rows), min_samples))
        )
    return tuple(found)


def return_rates(resamples: tuple[Resample, ...], labels: Ints, epsilon: float) -> Floats:
    """For each cluster, the share of the resamples with two of its members that find it again."""
    count = labels.max() + 1
    returned, tried = np.zeros((2, count))
    for each in resamples:
        old, new = labels[each.rows], each.hierarchy.labels_at(epsilon)
        sizes, both = np.bincount(old[old != NOISE], minlength=count), (old >= 0) & (new >= 0)
        pairs, shared = np.unique(old[both] * len(new) + new[both], return_counts=True)
        was, now = np.divmod(pairs, len(new))
        overlaps = shared / (sizes[was] + np.bincount(new[new != NOISE])[now] - shared)
        tried += sizes > 1
        returned[was[(overlaps >= SAME_FROM) & (sizes[was] > 1)]] += 1
    return read_only(np.where(tried > 0, returned / np.maximum(tried, 1), np.nan))


def lifetime(hierarchy: Hierarchy, rows: Ints) -> tuple[float, float]:
    """From which epsilon, and up to which, just these rows are a cluster, as at some they are."""
    count = len(hierarchy)
    inside = np.zeros(2 * count, bool)
    inside[rows] = True
    born = float(hierarchy.joins[rows].max())
    for merge, (a, b) in enumerate(hierarchy.children.tolist()):
        if inside[a] != inside[b]:
            return born, float(hierarchy.heights[merge])
        if inside[a]:
            inside[count + merge], born = True, max(born, float(hierarchy.heights[merge]))
    return born, np.inf


def link_out(distances: DistanceMatrix, labels: Ints, label: int) -> Link | None:
    """None where there is no other cluster of two or more."""
    values, own = distances.values, np.flatnonzero(labels == label)
    in_company = (labels != NOISE) & (np.bincount(labels + 1)[labels + 1] > 1)
    others, loners = np.flatnonzero(in_company & (labels != label)), np.flatnonzero(~in_company)
    if not len(others):
        return None
    reach = values[own].min(axis=0)
    outside = first_step = others[reach[others].argmin()]
    distance, bridge = reach[outside], None
    for loner in loners[reach[loners] < distance]:
        onward = others[values[loner, others].argmin()]
        if (longest := max(reach[loner], values[loner, onward])) < distance:
            distance, bridge, first_step, outside = longest, int(loner), loner, onward
    inside = own[values[own, first_step].argmin()]
    return Link(int(labels[outside]), int(inside), int(outside), bridge, float(distance))
