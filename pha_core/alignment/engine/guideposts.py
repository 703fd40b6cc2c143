"""Steps 4 and 5: guideposts from the network of reciprocal best hits, in the order of a DAG."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pha_core.pairs.hits import Hits, concatenate
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.runtime.compute import kernel

STRONG_HIT = 0.7


@dataclass(frozen=True, eq=False)
class Guideposts:
    """Groups of residues, at most one from each sequence, numbered through the whole set.

    `ordered` is a topological order of the graph in which a group points to the next one along
    each sequence. `refused` are the groups that were dropped to keep that graph free of cycles.
    """

    ordered: tuple[Ints, ...]
    refused: tuple[Ints, ...]

    def favour(self, hits: Hits, residue_count: int) -> Floats:
        """The hits' weights, doubled inside a guidepost, so that the rest falls in between."""
        posts = self.of_residue(residue_count)
        inside = (posts[hits.first] >= 0) & (posts[hits.first] == posts[hits.second])
        return np.where(inside, 2 * hits.weights, hits.weights)

    def of_residue(self, residue_count: int) -> Ints:
        """Each residue's place in `ordered`, or -1."""
        numbers = np.full(residue_count, -1, np.int32)
        for number, residues in enumerate(self.ordered):
            numbers[residues] = number
        return numbers


def find_guideposts(
    hits: Hits, offsets: Ints, threshold: float = STRONG_HIT, *, also: Hits | None = None
) -> Guideposts:
    """Join reciprocal best hits of at least `threshold`, strongest first, and then those of
    `also`. Then order the groups."""
    *links, weights = concatenate([_strong(each, threshold) for each in (hits, also) if each])
    if not len(weights):
        return Guideposts((), ())
    residues, ends = np.unique(links, return_inverse=True)
    ends = ends.reshape(2, -1)
    rows = np.unique(np.searchsorted(offsets, residues, "right"), return_inverse=True)[1]
    groups = np.unique(_join(ends[0], ends[1], rows), return_inverse=True)[1]
    inside = groups[ends[0]] == groups[ends[1]]
    strengths = np.bincount(groups[ends[0]], weights * inside, groups.max() + 1)
    members = np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()[:-1])
    chains = [groups[(rows == row) & (strengths[groups] > 0)] for row in range(rows.max() + 1)]
    ordered, refused = _sort([chain.tolist() for chain in chains], strengths.tolist())
    return Guideposts(
        *(tuple(read_only(residues[members[g]]) for g in part) for part in (ordered, refused))
    )


def _strong(hits: Hits, threshold: float) -> tuple[Ints, Ints, Floats]:
    chosen = np.flatnonzero(hits.reciprocal_best() & (hits.weights >= threshold))
    chosen = chosen[np.argsort(-hits.weights[chosen], kind="stable")]
    return hits.first[chosen], hits.second[chosen], hits.weights[chosen]


@kernel
def _join(first: Ints, second: Ints, rows: Ints) -> Ints:
    """Merge along each link in turn, unless the merged group would repeat a sequence."""
    groups, following = np.arange(len(rows)), np.arange(len(rows))
    holds = np.zeros((len(rows), rows.max() + 1), np.bool_)
    for residue in range(len(rows)):
        holds[residue, rows[residue]] = True
    for link in range(len(first)):
        kept, absorbed = groups[first[link]], groups[second[link]]
        if kept == absorbed or (holds[kept] & holds[absorbed]).any():
            continue
        member = absorbed
        while groups[member] == absorbed:  # each group's members form a ring
            groups[member], holds[kept, rows[member]] = kept, True
            member = following[member]
        following[kept], following[absorbed] = following[absorbed], following[kept]
    return groups


def _sort(chains: list[list[int]], strengths: list[float]) -> tuple[list[int], list[int]]:
    """Depth-first topological sort that refuses the weakest group of each cycle it meets."""
    before: dict[int, dict[int, int]] = {group: {} for chain in chains for group in chain}
    for row, chain in enumerate(chains):
        for one, following in pairwise(chain):
            before[following][row] = one
    ordered: dict[int, None] = {}
    refused: dict[int, None] = {}

    def waits_for(group: int) -> int | None:
        for row in before[group]:
            earlier = before[group].get(row)
            while earlier is not None and earlier in refused:
                earlier = before[earlier].get(row)
            if earlier is not None and earlier not in ordered:
                return earlier
        return None

    for start in before:
        while start not in ordered and start not in refused:
            path = {start: None}
            while path:
                earlier = waits_for(next(reversed(path)))
                if earlier is None:
                    ordered[path.popitem()[0]] = None
                elif earlier in path:
                    cycle = list(path)[list(path).index(earlier) :]
                    weakest = min(cycle, key=strengths.__getitem__)
                    refused[weakest] = None
                    while weakest in path:
                        path.popitem()
                else:
                    path[earlier] = None
    return list(ordered), list(refused)
