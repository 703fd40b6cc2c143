"""The options of the tools under the table of sequences."""

from dataclasses import dataclass
from typing import Literal

from pha_core.curation.classes.result import MIN_CONFIDENCE
from pha_core.workspace.options import PageOptions, option


@dataclass(frozen=True, kw_only=True)
class CurationOptions(PageOptions):
    TITLE, VIEW = "Sequences", "domains"
    SENTENCE = "Domains were found {}."

    tool: Literal["domains", "classes"] | None = option(
        None,
        "Curate the family",
        names={"domains": "Find domains", "classes": "Classify new sequences"},
        screen_only=True,
    )
    domains: bool = option(
        False,
        "Domains in the report",
        says=lambda on: "from local matches between the residues' embeddings" * on,
    )
    min_confidence: float = option(
        MIN_CONFIDENCE,
        "Least confidence for a class",
        limits=(0.0, 1.0),
        step=0.05,
        help="Higher gives fewer sequences a class, and fewer a wrong one.",
    )
