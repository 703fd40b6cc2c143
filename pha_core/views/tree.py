"""The tree that the options ask for."""

from contextlib import suppress
from dataclasses import dataclass, replace

from pha_core.errors import UnavailableError
from pha_core.family.divergence import units_of
from pha_core.family.joining import TREE_METHODS
from pha_core.family.phylogeny import Phylogeny, bootstrap, dendrogram, phylogeny
from pha_core.types.tree import Tree
from pha_core.views.alignment import chosen_trimming, is_trimmed
from pha_core.views.work import Work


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
    """The tree is there at once; its support joins it when the bootstrap has finished."""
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


def named_as_trimmed(work: Work, tree: Tree) -> Tree | None:
    """The phylogeny under the trimmed alignment's names, if trimming changes any."""
    alignment, names = work.alignment(), {}
    if is_trimmed(work, alignment):
        with suppress(UnavailableError):  # the Alignment page says why nothing is left
            names = dict(zip(alignment.ids, chosen_trimming(work, alignment).ids, strict=True))
    ids = tuple(names.get(name, name) for name in tree.ids)
    return None if ids == tree.ids else replace(tree, ids=ids)


def chosen_dendrogram(work: Work) -> ShownTree:
    work.sweep()
    tree = work.need(work.run.task(dendrogram, work.run.distances), "Building the dendrogram")
    units = f"{work.run.settings.distance} distance"
    method = f"Average linkage of the {units}. It shows likeness and says nothing of descent."
    return ShownTree(tree, units, method)
