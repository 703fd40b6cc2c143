"""Five sequences, their distances, and the trees of genes and of species."""

from dataclasses import dataclass

import numpy as np

from pha_core.family.divergence import divergence
from pha_core.family.joining import Joiner, TreeMethod, join_all
from pha_core.lessons.toys import toy_alignment
from pha_core.runtime.arrays import Floats
from pha_core.types.tree import Tree

NAMES = ("Alpha", "Beta", "Gamma", "Delta", "Epsilon")
FIVE = toy_alignment(("KLGFAE", "KLPCTR", "DLPCAE", "DSGFAE", "KLGFTR"), NAMES)
# When each lineage parted from ours, in round millions of years.
SPECIES = {"Human": 0, "Mouse": 100, "Chicken": 300, "Frog": 350, "Zebrafish": 450}


def differences() -> Floats:
    """How many columns differ between each two of `FIVE`."""
    return np.round(divergence(FIVE.codes, "none").values * FIVE.width)


@dataclass(frozen=True, eq=False)
class JoinStep:
    """The nodes that are left, and which two of them join next. `tree` is the finished one."""

    tree: Tree
    done: int
    names: list[str]
    distances: Floats
    criterion: Floats
    next_pair: list[int]


def join_step(method: TreeMethod, done: int) -> JoinStep:
    tree, joiner = join_all(differences(), NAMES, method), Joiner(differences(), method)
    joiner.advance(done)
    order = np.argsort([tree.leaves(node).min() for node in joiner.nodes])
    nodes, cells = joiner.nodes[order], np.ix_(order, order)
    names = [
        NAMES[node]
        if node < len(tree)
        else "+".join(sorted(NAMES[k][0] for k in tree.leaves(node)))
        for node in nodes
    ]
    pair = np.flatnonzero(np.isin(nodes, tree.joins[done : done + 1])).tolist()
    return JoinStep(tree, done, names, joiner.distances[cells], joiner.criterion[cells], pair)


def gene_tree(duplicated: float, losses: bool = False) -> Tree:
    """A gene that doubled this long ago in our lineage, and changed at a steady rate.

    With `losses`, the mouse keeps only the beta copy and all others only the alpha copy.
    """
    genes = []
    for species, parted in SPECIES.items():
        kept = "αβ" if not losses else "β" if species == "Mouse" else "α"
        genes += [(species, copy) for copy in (kept if parted < duplicated else [""])]
    parted_at = np.array([SPECIES[species] for species, _ in genes])
    ages = np.maximum.outer(parted_at, parted_at) * (parted_at[:, None] != parted_at)
    copies = np.array([copy for _, copy in genes])
    ages = np.where(copies[:, None] != copies, np.maximum(ages, duplicated), ages)
    return join_all(2.0 * ages, [" ".join(gene).strip() for gene in genes], "upgma")


def species_tree() -> Tree:
    return gene_tree(0)
