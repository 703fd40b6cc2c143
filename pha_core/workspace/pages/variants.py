"""The options of the Variants page."""

from dataclasses import dataclass

from pha_core.variants.choices import EVIDENCE_NAMES, Evidence, Painted
from pha_core.workspace.options import PageOptions, option, tab

_MODEL = "the log-odds that ESM-2 [esm] gives at the masked residue"
_PROFILE = "a profile of the reference's nearest relatives (with ESM-2's prediction as its prior)"
_POTTS = "energy differences in a pseudolikelihood Potts model [gremlin]"
_EVIDENCE = {
    "combined": f"{_MODEL} and, as far as the depth of the alignment allowed, {_PROFILE} and "
    f"{_POTTS}, averaged with the scores of the residue's neighbours in the chain and among its "
    "predicted contacts",
    "model": _MODEL,
    "profile": _PROFILE,
    "potts": _POTTS,
}


@dataclass(frozen=True, kw_only=True)
class VariantOptions(PageOptions):
    """`chosen` is a variant or a residue, as it was typed."""

    TITLE, VIEW = "Variants", "variants"
    SENTENCE = "Substitutions were scored {}."

    tab: str = tab(residue="This residue", listed="Score a list", measured="Your measurements")
    chosen: str = option("", "Variant or residue", names_input=True)
    evidence: Evidence = option(
        "combined",
        "Scores from",
        names=EVIDENCE_NAMES,
        says=lambda evidence: f"by {_EVIDENCE[evidence]}",
    )
    listed: str = option(
        "",
        "Variants to score",
        help="One on each line, or parted by commas. A colon joins changes that occur together.",
        names_input=True,
    )
    measure: str | None = option(None, "Measured column", names_input=True)
    painted: Painted = option(
        "score",
        "Colour the chain by",
        names={"score": "Mean score", "conservation": "Conservation"},
        screen_only=True,
    )
