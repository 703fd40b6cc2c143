"""From an alignment to a rooted tree with bootstrap support."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from pha_core.alignment.unrelated import describe_groups
from pha_core.clustering.clusters import members_of
from pha_core.family.divergence import MAX_DISTANCE, Correction, Divergence, ceiling_of, divergence
from pha_core.family.joining import TreeMethod, join_all
from pha_core.family.rooting import misplaced_count, root_at_midpoint, root_on_outgroup
from pha_core.limits import check_all_pairs
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.runtime.compute import thread_map
from pha_core.types.alignment import GAP_CODE, Alignment
from pha_core.types.display import captioned
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.types.tree import Tree

_NO_LENGTH = 1e-9


@dataclass(frozen=True, eq=False)
class Phylogeny:
    """A tree, and plain-text `notices` about anything that makes it less certain."""

    tree: Tree
    notices: tuple[str, ...]

    def _repr_html_(self) -> str:
        return captioned(self.tree._repr_html_(), *self.notices)

    def with_outgroup(self, outgroup: Collection[str]) -> "Phylogeny":
        tree, notices = root_on_outgroup(self.tree, outgroup), self.notices
        if wrong := misplaced_count(tree, outgroup):
            notices += (
                "No single branch parts the outgroup from the rest. The root is on the branch "
                f"that comes closest, with {wrong} on the wrong side.",
            )
        return Phylogeny(tree, notices)


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """The `shares` of resampled trees that hold each of the sorted `splits`, whatever the root."""

    splits: Ints
    shares: Floats

    def annotate(self, tree: Tree) -> Tree:
        """The tree with support on every branch that has two or more leaves on each side."""
        keys = _split_keys(tree)
        support = np.zeros(len(keys))
        seen = np.isin(keys, self.splits)
        support[seen] = self.shares[np.searchsorted(self.splits, keys[seen])]
        support[np.minimum(tree.sizes, len(tree) - tree.sizes) < 2] = np.nan
        return replace(tree, support=support)


def phylogeny(
    alignment: Alignment, method: TreeMethod = "nj", correction: Correction = "scoredist"
) -> Phylogeny:
    """Neighbour joining is rooted at its midpoint; UPGMA finds its own root."""
    check_all_pairs(len(alignment))
    families = members_of(alignment.coverage.families)
    found = [divergence(alignment.codes[rows], correction) for rows in families]
    tree = _joined(found, families, alignment.ids, method, correction)
    pairs, notices = sum(len(rows) * (len(rows) - 1) // 2 for rows in families), []
    if len(families) > 1:
        notices.append(
            f"{describe_groups(alignment)} Each has a tree of its own. The branches that join "
            "these trees are only there to draw them, and say nothing of descent."
        )
    if saturated := sum(each.saturated for each in found):
        notices.append(
            f"{saturated:,} of {pairs:,} pairs are too unlike for this correction, and were "
            f"set to {MAX_DISTANCE:g} substitutions per site. The deepest branches are uncertain."
        )
    if estimated := sum(each.estimated for each in found):
        notices.append(
            f"{estimated:,} of {pairs:,} pairs share too few columns to be compared. Each "
            "was estimated through a third sequence that overlaps both, or else set to the maximum."
        )
    midpoint = method == "nj" and len(families) == 1
    return Phylogeny(root_at_midpoint(tree) if midpoint else tree, tuple(notices))


def _joined(
    found: list[Divergence],
    families: list[Ints],
    ids: tuple[str, ...],
    method: TreeMethod,
    correction: Correction,
) -> Tree:
    """Several families are each rooted alone, and hang from one point on stems of one length."""
    if len(families) == 1:
        return join_all(found[0].values, ids, method)
    joins, lengths, roots = list[list[int]](), np.zeros(2 * len(ids) - 1), []
    for rows, own in zip(families, found, strict=True):
        nodes = np.append(rows, len(ids) + len(joins) + np.arange(len(rows) - 1))
        if len(rows) > 1:
            tree = join_all(own.values, [ids[row] for row in rows], method)
            tree = root_at_midpoint(tree) if method == "nj" else tree
            joins += nodes[tree.joins].tolist()
            lengths[nodes] = tree.lengths
        roots.append(int(nodes[-1]))
    lengths[roots] = ceiling_of(correction) / 2
    while len(roots) > 1:
        joins.append(roots[:2])
        roots = [*roots[2:], len(ids) + len(joins) - 1]
    return Tree(ids, np.array(joins), lengths)


def bootstrap(
    alignment: Alignment,
    method: TreeMethod = "nj",
    correction: Correction = "scoredist",
    replicates: int = 100,
    seed: int = 0,
) -> Bootstrap:
    """Rebuild the tree from columns drawn with replacement, and count its splits."""
    check_all_pairs(len(alignment))
    codes = alignment.codes[:, (alignment.codes != GAP_CODE).sum(axis=0) >= 2]
    width, families = codes.shape[1], members_of(alignment.coverage.families)

    def splits(replicate: int) -> Ints:
        drawn = np.random.default_rng([seed, replicate]).integers(width, size=width)
        copies = np.bincount(drawn, minlength=width)
        found = [divergence(codes[rows], correction, copies) for rows in families]
        tree = _joined(found, families, alignment.ids, method, correction)
        # A branch of no length is only the order in which a tie was broken.
        return np.unique(_split_keys(tree)[tree.lengths > _NO_LENGTH])

    found = thread_map(splits, range(replicates), "Resampling columns")
    keys, counts = np.unique(np.concatenate(found), return_counts=True)
    return Bootstrap(read_only(keys), read_only(counts / replicates))


def dendrogram(distances: DistanceMatrix) -> Tree:
    """Average linkage of any distances. It shows likeness and makes no claim about descent."""
    return join_all(distances.values, distances.ids, "upgma")


def _split_keys(tree: Tree) -> Ints:
    """A number for the split made by each branch, the same from either side of it."""
    sums = tree.sum_below(np.random.default_rng(0).integers(2**63 // len(tree), size=len(tree)))
    return np.minimum(sums, sums[-1] - sums)
