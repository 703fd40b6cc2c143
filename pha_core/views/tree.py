"""The tree that the options ask for."""

from dataclasses import dataclass

import numpy as np

from pha_core.family.divergence import units_of
from pha_core.family.imported_tree import ImportedTree, describe_pruning, import_tree
from pha_core.family.joining import TREE_METHODS
from pha_core.family.phylogeny import Phylogeny, bootstrap, dendrogram, phylogeny
from pha_core.runtime.arrays import Ints
from pha_core.tasks import Task
from pha_core.types.tree import Tree
from pha_core.views.work import Work
from pha_core.wording import shorten, uncited
from pha_core.workspace import UploadedFile


@dataclass(frozen=True)
class ShownTree:
    """`awaits_support` while its bootstrap has not finished."""

    tree: Tree
    units: str
    method: str
    support: str = ""
    notices: tuple[str, ...] = ()
    awaits_support: bool = False

    @property
    def caption(self) -> str:
        return f"{self.method} {self.support}".strip()


def chosen_phylogeny(work: Work) -> ShownTree:
    """The imported tree, or else ours, whose support joins it when the bootstrap has finished."""
    if file := work.workspace.tree:
        return _imported(work, file)
    run, options, alignment = work.run, work.options.tree, work.alignment()
    how = options.method, options.correction
    building = run.task(phylogeny, alignment, *how)
    found = work.need(building, "Building the tree", subject=(work.aligned_input, *how))
    root = "its midpoint" if options.method == "nj" else "its last join"
    outgroup = tuple(sorted(work.workspace.rows.keys() & set(options.outgroup)))
    if outgroup:
        found, root = run.task(Phylogeny.with_outgroup, found, outgroup).result(), "the outgroup"
    correction = "uncorrected" if options.correction == "none" else options.correction.title()
    method = (
        f"{TREE_METHODS[options.method]} on {correction} distances from the alignment, rooted at "
        f"{root}."
    )
    tree, support, counted = found.tree, "", None
    if options.replicates:
        resampling = run.task(bootstrap, alignment, *how, options.replicates)
        if counted := work.maybe(resampling, "Bootstrapping"):
            tree = counted.annotate(tree)
            support = f"Numbers are support in {options.replicates:,} replicates, from 50% up."
    waiting = bool(options.replicates and not counted)
    return ShownTree(tree, units_of(options.correction), method, support, found.notices, waiting)


def import_task(work: Work, file: UploadedFile) -> Task[ImportedTree]:
    workspace = work.workspace
    return work.run.task(import_tree, file.data, workspace.sequences, workspace.excluded)


def _imported(work: Work, file: UploadedFile) -> ShownTree:
    imported = work.need(import_task(work, file), "Reading the tree")
    found: Phylogeny = imported
    root = imported.root
    if outgroup := tuple(sorted(set(found.tree.ids) & set(work.options.tree.outgroup))):
        found = work.run.task(Phylogeny.with_outgroup, found, outgroup).result()
        root = "rooted at the outgroup"
    method = (
        f"The tree is from the file {shorten(file.name)}, {root}.",
        "It has no branch lengths." * (not found.tree.has_lengths),
        describe_pruning(imported),
    )
    support = "Numbers are its support in percent, from 50% up." * (found.tree.support is not None)
    return ShownTree(
        found.tree, "branch length", " ".join(filter(None, method)), support, found.notices
    )


def tree_order(work: Work) -> Ints:
    """The rows from the top of the tree to its bottom, then any that it lacks."""
    tree, rows = chosen_phylogeny(work).tree, work.workspace.rows
    leaves = (rows[tree.ids[leaf]] for leaf in tree.leaf_order.tolist())
    return np.array(list(dict.fromkeys([*leaves, *rows.values()])))


def importing_steps(work: Work) -> list[str]:
    """For the methods, in place of how PHA builds a tree."""
    file = work.workspace.tree
    return [uncited(_imported(work, file).method)] if file else []


def chosen_dendrogram(work: Work) -> ShownTree:
    work.sweep()
    tree = work.need(work.run.task(dendrogram, work.run.distances), "Building the dendrogram")
    units = f"{work.run.settings.distance} distance"
    method = f"Average linkage of the {units}. It shows likeness and says nothing of descent."
    return ShownTree(tree, units, method)
