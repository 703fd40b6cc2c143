"""The options of the Epsilon page. What decides the clusters is in `Settings`."""

from dataclasses import dataclass

from pha_core.workspace.options import PageOptions, tab


@dataclass(frozen=True, kw_only=True)
class EpsilonOptions(PageOptions):
    TITLE = "Epsilon"

    tab: str = tab(clusters="Clusters", members="Members", opinion="Second opinion", pins="Pins")
