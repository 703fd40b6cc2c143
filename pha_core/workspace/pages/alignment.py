"""The options of the Alignment page."""

from dataclasses import dataclass
from typing import Literal

from pha_core.alignment import trim
from pha_core.analysis.evidence import MOST_COLUMNS
from pha_core.formats.choices import FORMAT_NAMES, Format
from pha_core.limits import MAX_ROWS
from pha_core.workspace.options import PageOptions, option, tab

Fade = Literal["Low confidence", "Unlike the consensus", "Nothing"]
CONSERVED = 0.6


@dataclass(frozen=True, kw_only=True)
class AlignmentOptions(PageOptions):
    """`colours` or a `fade` that an alignment cannot show give way, and return when one can."""

    TITLE, VIEW = "Alignment", "alignment-trimmed"
    SENTENCE = "In the trimmed alignment, columns were removed {}."

    tab: str = tab(accuracy="Accuracy", evidence="How this was built", compare="Compare")
    colours: str = option("Colour-blind safe", "Colours")
    conserved: float = option(
        CONSERVED,
        "Colour what fills this much of a column",
        help="A residue is coloured where it and residues like it reach this share. 0 colours all.",
        limits=(0.0, 1.0),
        step=0.05,
    )
    motif: str = option("", "Find a motif")
    hidden_tracks: tuple[str, ...] = option((), "Tracks not shown", in_link=False, names_input=True)
    editing: bool = option(False, "Edit", screen_only=True)
    first_row: int = option(0, "Rows in the viewer", limits=(0, MAX_ROWS), screen_only=True)
    order: Literal["group", "input", "tree"] = option(
        "group",
        "Order rows by",
        names={"group": "Cluster or group", "input": "Input", "tree": "Tree"},
    )
    numbering: Literal["reference", "column"] = option(
        "reference", "Number by", names={"reference": "Reference sequence", "column": "Column"}
    )
    fade: Fade = option("Low confidence", "Pale colour for")
    min_confidence: float = option(
        0.0,
        "Lowest confidence",
        help=trim.HELP["min_confidence"],
        limits=(0.0, 1.0),
        step=0.05,
        says=lambda least: f"where their mean confidence was below {least:g}" if least else "",
    )
    max_gaps: float = option(
        1.0,
        "Largest share of gaps",
        help=trim.HELP["max_gaps"],
        limits=(0.0, 1.0),
        step=0.05,
        says=lambda most: f"where over {100 * most:g}% of the rows had a gap" if most < 1 else "",
    )
    format: Format = option("afa", "Format", names=FORMAT_NAMES, screen_only=True)
    down: str | None = option(None, "Down", names_input=True)
    across: str | None = option(None, "Across", names_input=True)
    probabilities: bool = option(False, "Map the probabilities, not the similarities")
    # An id and a position, so that the stretch follows its residues through a realignment.
    window_start: tuple[str, int] | None = option(
        None, "First column, or select columns in the viewer", names_input=True
    )
    window_width: int | None = option(None, "Columns shown", limits=(1, MOST_COLUMNS))
