"""The options of the Epsilon page. What decides the clusters is in `Settings`."""

from dataclasses import dataclass

from pha_core.workspace.options import Members, PageOptions, option, tab


@dataclass(frozen=True, kw_only=True)
class EpsilonOptions(PageOptions):
    TITLE = "Epsilon"

    tab: str = tab(
        clusters="Clusters", cards="Cards", members="Members", opinion="Second opinion", pins="Pins"
    )
    network: bool = option(False, "Network", screen_only=True)
    card: Members | None = option(
        None, "Cluster to describe", in_link=False, names_input=True, screen_only=True
    )
