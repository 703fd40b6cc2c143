"""Where a tree's root goes. Moving it changes no path between two leaves."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from pha_core.errors import UnavailableError
from pha_core.runtime.arrays import Ints
from pha_core.types.tree import Tree


def root_at_midpoint(tree: Tree) -> Tree:
    """Root halfway along the longest path between two leaves."""
    # One end of the longest path is always the deepest leaf.
    node = int(tree.depths[: len(tree)].argmax())
    deepest, longest, below = tree.depths[node], 0.0, node
    while below != tree.root:
        fork = tree.parents[below]
        sibling = tree.joins[fork - len(tree)].sum() - below
        farthest = tree.depths[tree.leaves(sibling)].max()
        longest, below = max(longest, deepest + farthest - 2 * tree.depths[fork]), fork
    middle = max(deepest - longest / 2, 0.0)
    while tree.depths[tree.parents[node]] > middle:
        node = int(tree.parents[node])
    return _reroot(tree, node, tree.depths[node] - middle)


def root_on_outgroup(tree: Tree, outgroup: Collection[str]) -> Tree:
    """Root in the middle of the branch that best parts these ids from the others."""
    if not 0 < len(set(outgroup) & set(tree.ids)) < len(tree):
        raise UnavailableError("An outgroup needs at least one sequence, and not all of them.")
    node = int(_misplaced(tree, outgroup).argmin())
    if tree.parents[node] == tree.root:
        return _reroot(tree, node, tree.lengths[tree.joins[-1]].mean())
    return _reroot(tree, node, tree.lengths[node] / 2)


def misplaced_count(tree: Tree, group: Collection[str]) -> int:
    """How many leaves the best branch leaves on the wrong side; 0 if one branch parts the group."""
    return int(_misplaced(tree, group).min())


def _misplaced(tree: Tree, group: Collection[str]) -> Ints:
    members = set(group)
    inside = tree.sum_below(np.array([name in members for name in tree.ids], np.int64))
    wrong = (tree.sizes - inside + inside[-1] - inside)[:-1]
    return np.minimum(wrong, len(tree) - wrong)


def _reroot(tree: Tree, node: int, above: float) -> Tree:
    """Put the root `above` this far up the branch over `node`."""
    count, parents = len(tree), tree.parents.tolist()
    children = dict(enumerate(tree.joins.tolist(), count))
    path = [node]
    while parents[path[-1]] != tree.root:
        path.append(parents[path[-1]])

    # The old root dissolves, and each node on the path adopts the one that was its parent.
    adopted = sum(children[tree.root]) - path[-1]
    heirs = np.arange(tree.root + 1)  # the node that each branch will lie above
    heirs[path[-1]] = adopted
    for below, fork in zip(path[-2::-1], path[:0:-1], strict=True):
        children[fork] = [sum(children[fork]) - below, adopted]
        heirs[below], adopted = fork, fork
    children[tree.root] = [node, adopted]

    turned = [*path[:0:-1], tree.root]
    order = [*sorted(set(range(tree.root)) - set(turned)), *turned]
    numbers = np.argsort(order)
    joins = numbers[[children[fork] for fork in order[count:]]]
    return _halved(tree.rebuilt(tree.ids, joins, numbers[heirs]), above)


def _halved(tree: Tree, above: float) -> Tree:
    """The root's second branch is all of the one that the root divides: give the first its part."""
    pair, lengths = tree.joins[-1], tree.lengths.copy()
    lengths[pair] = above, max(lengths[pair[1]] - above, 0.0)
    tree, inner = replace(tree, lengths=lengths), pair.min() >= len(tree)
    if tree.support is not None:
        support = tree.support.copy()
        support[pair] = support[pair[1]] if inner else np.nan
        tree = replace(tree, support=support)
    if tree.merged is not None:
        merged = tree.merged.copy()
        merged[pair] = merged[pair[1]] and inner
        tree = replace(tree, merged=merged)
    return tree if tree.has_lengths else tree.levelled()
