"""The options of the tools under the table of sequences."""

from dataclasses import dataclass
from typing import Any, Literal

from pha_core.curation.classes.result import MIN_CONFIDENCE
from pha_core.curation.cleaning.result import CleaningRules
from pha_core.workspace.options import PageOptions, option


def _rule(label: str, help: str) -> Any:
    """It shapes only the preview: a clean-up that is applied keeps its own rules."""
    return option(True, label, help=help, screen_only=True)


def _percent(share: float | None, label: str, least: int = 0) -> Any:
    return option(round(100 * (share or 0)), label, limits=(least, 100), step=1, screen_only=True)


@dataclass(frozen=True, kw_only=True)
class CurationOptions(PageOptions):
    TITLE, VIEW = "Sequences", "domains"
    SENTENCE = "Domains were found {}."

    tool: Literal["domains", "cleaning", "classes"] | None = option(
        None,
        "Curate the family",
        names={
            "domains": "Find domains",
            "cleaning": "Clean up",
            "classes": "Classify new sequences",
        },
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
    redundant: bool = _rule(
        "Near-copies",
        "Identity is the share of a sequence's aligned residues that one which stays has too.",
    )
    identity: int = _percent(CleaningRules.max_identity, "Identity of a near-copy", 20)
    short: bool = _rule(
        "Fragments",
        "Coverage is the share that it fills of the columns which half of the family fills.",
    )
    coverage: int = _percent(CleaningRules.min_coverage, "Least coverage")
    unknown: bool = _rule("Many X", "The share of a sequence that is X.")
    most_x: int = _percent(CleaningRules.max_unknown, "Most unknown residues")
    outsiders: bool = _rule(
        "Outsiders", "Sequences that match the largest related group no better than chance."
    )

    @property
    def rules(self) -> CleaningRules:
        return CleaningRules(
            max_identity=self.identity / 100 if self.redundant else None,
            min_coverage=self.coverage / 100 if self.short else None,
            max_unknown=self.most_x / 100 if self.unknown else None,
            outsiders=self.outsiders,
        )
