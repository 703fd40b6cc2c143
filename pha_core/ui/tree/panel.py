"""The choices behind a phylogeny, shared by the Tree page and the publication figure."""

from dataclasses import dataclass

import streamlit as st

from pha_core.family.divergence import CORRECTIONS, Correction
from pha_core.family.joining import TREE_METHODS, TreeMethod
from pha_core.family.phylogeny import Phylogeny, bootstrap, phylogeny
from pha_core.grouping import Grouping
from pha_core.limits import MAX_ALL_PAIRS
from pha_core.types.alignment import Alignment
from pha_core.types.tree import Tree
from pha_core.ui import jobs, results, text, widgets

_REPLICATES = {0: "Off", 100: "100 replicates", 1000: "1,000 replicates"}


@dataclass(frozen=True)
class TreeChoices:
    method: TreeMethod
    correction: Correction
    outgroup: tuple[str, ...]
    replicates: int

    def describe(self) -> str:
        root = "its midpoint" if self.method == "nj" else "its last join"
        correction = "uncorrected" if self.correction == "none" else self.correction.title()
        support = f" Numbers are support in {self.replicates:,} replicates, from 50% up."
        return (
            f"{TREE_METHODS[self.method]} on {correction} distances from the alignment, rooted "
            f"at {'the outgroup' if self.outgroup else root}.{support if self.replicates else ''}"
        )


def tree_controls(grouping: Grouping) -> TreeChoices:
    method = widgets.choice(
        "Method",
        TREE_METHODS,
        "tree-method",
        width=180,
        help="UPGMA assumes that all lineages change at the same rate; neighbour joining does not.",
    )
    # A space keeps these apart from ids, which have none.
    groups = {f"All of {name}": label for label, name in enumerate(grouping.names)}
    sizes = grouping.sizes
    picked = st.multiselect(
        "Outgroup",
        [
            *(name for name, label in groups.items() if 1 < sizes[label] < len(grouping.ids)),
            *grouping.ids[:MAX_ALL_PAIRS],
        ],
        placeholder="None: root at the midpoint" if method == "nj" else "None",
        key="tree-outgroup",
        persist_state="session",
        width=240,
        help="Sequences or groups known to have branched off first. The root goes on their branch.",
    )
    outgroup = [name for name in picked if name not in groups]
    for name in groups.keys() & set(picked):
        outgroup += [grouping.ids[row] for row in grouping.members(groups[name])]
    replicates = widgets.choice(
        "Bootstrap",
        _REPLICATES,
        "tree-replicates",
        width=150,
        help="Rebuild the tree from resampled columns, and show how often each branch returns.",
    )
    with st.popover("More"):
        correction = st.radio(
            "Correction for repeated substitutions",
            list(CORRECTIONS),
            format_func=CORRECTIONS.__getitem__,
            key="tree-correction",
            persist_state="session",
            help="Scoredist still tells remote homologs apart; Kimura fails below 15% identity.",
        )
    return TreeChoices(method, correction, tuple(sorted(set(outgroup))), replicates)


def chosen_tree(alignment: Alignment, choices: TreeChoices) -> Tree:
    """The tree is there at once; its support joins it when the bootstrap has finished."""
    run, method, correction = results.analysis(), choices.method, choices.correction
    building = run.task(phylogeny, alignment, method, correction)
    subject = results.aligned_input(), method, correction
    found = jobs.need(building, "Building the tree", subject=subject)
    if choices.outgroup:
        found = jobs.now(run.task(Phylogeny.with_outgroup, found, choices.outgroup))
    if found.notices:
        text.caution(text.plain(" ".join(found.notices)))
    if choices.replicates:
        task = run.task(bootstrap, alignment, method, correction, choices.replicates)
        if counted := jobs.maybe(task, "Bootstrapping"):
            return counted.annotate(found.tree)
    return found.tree
