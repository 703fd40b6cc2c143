"""The options of the Diagrams page."""

from dataclasses import dataclass
from typing import Literal

from pha_core.workspace.options import Members, PageOptions, option, tab

FEATURES = {0: "H0 components", 1: "H1 loops", 2: "H2 voids"}


@dataclass(frozen=True, kw_only=True)
class DiagramOptions(PageOptions):
    """Where one is None: the reference, the sequence after it, the dimension that is clustered,
    and the largest group."""

    TITLE = "Diagrams"

    tab: str = tab(
        protein="One protein", pair="Two proteins", matrix="All pairs", means="Cluster means"
    )
    protein: str | None = option(None, "Protein", names_input=True)
    features: tuple[int, ...] = option((0,), "Features", names=FEATURES)
    other: str | None = option(None, "Compared with", names_input=True)
    dimension: int | None = option(
        None,
        "Features",
        names={each: f"H{each}" for each in FEATURES},
        help="H0 components, H1 loops or H2 voids.",
    )
    matrix: Literal["clustered", "wasserstein"] = option(
        "clustered",
        "Distance",
        names={"clustered": "The one used for the clusters", "wasserstein": "wasserstein"},
    )
    group: Members | None = option(None, "Group", in_link=False, names_input=True)
