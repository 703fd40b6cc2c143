"""Where a tree's root goes. Moving it changes no path between two leaves."""

from collections.abc import Collection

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
    count, parents, lengths = len(tree), tree.parents.tolist(), tree.lengths.tolist()
    children = dict(enumerate(tree.joins.tolist(), count))
    path = [node]
    while parents[path[-1]] != tree.root:
        path.append(parents[path[-1]])

    # The old root dissolves, and each node on the path adopts the one that was its parent.
    adopted = sum(children[tree.root]) - path[-1]
    lengths[adopted] += lengths[path[-1]]
    for below, fork in zip(path[-2::-1], path[:0:-1], strict=True):
        children[fork] = [sum(children[fork]) - below, adopted]
        lengths[fork], adopted = lengths[below], fork
    children[tree.root] = [node, adopted]
    lengths[node], lengths[adopted] = above, max(lengths[adopted] - above, 0.0)

    turned = [*path[:0:-1], tree.root]
    order = [*sorted(set(range(tree.root)) - set(turned)), *turned]
    joins = np.argsort(order)[[children[fork] for fork in order[count:]]]
    return Tree(tree.ids, joins, np.array(lengths)[order])
