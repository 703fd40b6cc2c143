"""The options of the Contacts page."""

from dataclasses import dataclass
from typing import Literal

from pha_core.coevolution import choices
from pha_core.coevolution.choices import Method
from pha_core.limits import MAX_RESIDUES
from pha_core.workspace.options import PageOptions, option, tab

LAYERS = {
    "scores": "All scores",
    "raw": "Raw",
    "average_product": "Average product",
    "corrected": "Corrected",
}
_APC = "after average product correction [apc]"
_POTTS = f"a pseudolikelihood Potts model [gremlin] {_APC}"
_EVIDENCE = {
    "combined": "the attention of ESM-2 [esm] and, as far as the depth of the alignment allowed, "
    + _POTTS,
    "esm": "the attention of ESM-2 [esm]",
    "gremlin": _POTTS,
    "dca": f"the inverse covariance of the columns {_APC}",
    "mi": f"mutual information {_APC}",
}


@dataclass(frozen=True, kw_only=True)
class ContactOptions(PageOptions):
    """Unless they are chosen, there are as many `pairs` as residues."""

    TITLE, VIEW = "Contacts", "contacts"
    SENTENCE = "Contacts were predicted {}."

    tab: str = tab(solid="3-D view", pair="Selected pair", top="Top pairs", fit="Fit")
    method: Method = option(
        "combined",
        "Method",
        names=choices.METHOD_NAMES,
        help=choices.METHOD_HELP,
        says=lambda method: f"from {_EVIDENCE[method]}",
    )
    below: Method | Literal["same"] = option(
        "same",
        "Below the diagonal",
        names={"same": "The same", **choices.METHOD_NAMES},
        says=lambda method: "" if method == "same" else f"and to compare from {_EVIDENCE[method]}",
    )
    layer: str = option(
        "structure",
        "Behind the pairs",
        names={"structure": "The structure's contacts, if any"} | LAYERS,
    )
    residues: tuple[int, int] | None = option(
        None,
        "Residues of the reference",
        limits=(1, MAX_RESIDUES),
        help="One domain at a time needs less memory and fewer sequences.",
        says=lambda ends: "within residues {} to {} of the reference".format(*ends) if ends else "",
        of_reference=True,
    )
    model_rows: int = option(
        choices.MODEL_ROWS,
        "Rows for ESM-2",
        limits=(1, 64),
        help=choices.MODEL_ROWS_HELP,
        says=lambda rows: "" if rows == choices.MODEL_ROWS else f"with {rows} rows read by ESM-2",
    )
    pairs: int | None = option(
        None,
        "Pairs",
        limits=(1, 3 * MAX_RESIDUES),
        help="How many of the best pairs to show. A folded domain has about two per residue.",
        says=lambda count: f"keeping the best {count:,}" if count else "",
    )
    separation: int = option(
        choices.SEPARATION,
        "Separation",
        limits=(1, 48),
        help=choices.SEPARATION_HELP,
        says="for pairs at least {} residues apart".format,
    )
    shading: Literal["conservation", "subfamily"] = option(
        "conservation",
        "Colour the chain by",
        names={"conservation": "Conservation", "subfamily": "Subfamily-specific"},
        screen_only=True,
    )
