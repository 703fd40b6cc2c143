"""The options of the tools under the table of sequences."""

from dataclasses import dataclass
from typing import Literal

from pha_core.workspace.options import PageOptions, option


@dataclass(frozen=True, kw_only=True)
class CurationOptions(PageOptions):
    TITLE, VIEW = "Sequences", "domains"
    SENTENCE = "Domains were found {}."

    tool: Literal["domains"] | None = option(
        None, "Curate the family", names={"domains": "Find domains"}, screen_only=True
    )
    domains: bool = option(
        False,
        "Domains in the report",
        says=lambda on: "from local matches between the residues' embeddings" * on,
    )
