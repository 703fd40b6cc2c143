"""The options of the Projections page."""

from dataclasses import dataclass
from typing import Literal

from pha_core.family.projection import FEWEST, NEIGHBOURS, Method
from pha_core.workspace.options import PageOptions, option

_SOURCES = {
    "distances": "Current distances",
    "embeddings": "Mean embeddings",
    "alignment": "One-hot alignment",
}


@dataclass(frozen=True, kw_only=True)
class ProjectionOptions(PageOptions):
    """`colour` is "group", "length", "silhouette", or `LABEL_PREFIX` and a column of numbers."""

    TITLE, VIEW = "Projections", "pca"
    SENTENCE = "Sequences were projected {}."

    methods: tuple[Method, ...] = option(
        ("PCA",),
        "Methods",
        names={each: each for each in FEWEST},
        help="Choose several to see them side by side.",
        screen_only=True,
    )
    source: Literal["distances", "embeddings", "alignment"] = option(
        "distances",
        "Input",
        names=_SOURCES,
        help="The current distances are the ones that are clustered; see the Epsilon page.",
        says={
            "distances": "from the same distances",
            "embeddings": "from their mean embeddings",
            "alignment": "from the one-hot encoded alignment",
        }.get,
    )
    colour: str = option(
        "group",
        "Point colour",
        help="Groups are the clusters, named groups or labels chosen in the sidebar. A silhouette "
        "near 1 means that a sequence sits well in its cluster; below 0, it is nearer another.",
    )
    solid: bool = option(False, "3-D", says=lambda solid: f"on {'three' if solid else 'two'} axes")
    neighbours: int = option(
        NEIGHBOURS,
        "Neighbours",
        limits=(2, 100),
        help="How many near points t-SNE (its perplexity) and UMAP try to keep together.",
        says="with up to {} neighbours for t-SNE and UMAP".format,
    )
    seed: int = option(
        0,
        "Seed",
        limits=(0, 9999),
        help="Of t-SNE and UMAP. Trust only what stays when the seed changes.",
        says="whose seed was {}".format,
    )
    checks: bool = option(
        False,
        "Show how far the picture distorts",
        help="The Shepard plot of drawn against true distances, and the scree plot of PCA.",
        screen_only=True,
    )
    axis: int = option(1, "Axis", names={each: f"PC{each}" for each in (1, 2, 3)}, screen_only=True)
