"""The options of the Tree page, which the publication figure's tree follows too."""

from dataclasses import dataclass
from typing import Literal

from pha_core.family.divergence import CORRECTIONS, Correction
from pha_core.family.joining import TREE_METHODS, TreeMethod
from pha_core.wording import listing, uncited
from pha_core.workspace.options import PageOptions, option


@dataclass(frozen=True, kw_only=True)
class TreeOptions(PageOptions):
    TITLE, VIEW = "Tree", "tree"
    SENTENCE = "The tree was built {}."

    kind: Literal["phylogeny", "dendrogram"] = option(
        "phylogeny", "Show", names={"phylogeny": "Phylogeny", "dendrogram": "Dendrogram"}
    )
    shape: Literal["rectangular", "radial"] = option(
        "rectangular", "Shape", names={"rectangular": "Rectangular", "radial": "Radial"}
    )
    method: TreeMethod = option(
        "nj",
        "Method",
        names=TREE_METHODS,
        help="UPGMA assumes that all lineages change at the same rate; neighbour joining does not.",
        says={"nj": "by neighbour joining [nj]", "upgma": "by UPGMA"}.get,
    )
    correction: Correction = option(
        "scoredist",
        "Correction for repeated substitutions",
        names=CORRECTIONS,
        help="Scoredist still tells remote homologs apart; Kimura fails below 15% identity.",
        says={
            "scoredist": "on Scoredist distances [scoredist]",
            "kimura": "on Kimura distances",
            "poisson": "on Poisson distances",
            "none": "on uncorrected distances",
        }.get,
    )
    outgroup: tuple[str, ...] = option(
        (),
        "Outgroup",
        help="Sequences or groups known to have branched off first. The root goes on their branch.",
        says=lambda ids: f"with {uncited(listing(ids))} as the outgroup" if ids else "",
        names_input=True,
    )
    replicates: int = option(
        0,
        "Bootstrap",
        names={0: "Off", 100: "100 replicates", 1000: "1,000 replicates"},
        help="Rebuild the tree from resampled columns, and show how often each branch returns.",
        says=lambda count: f"with support from {count:,} bootstrap replicates" if count else "",
    )
