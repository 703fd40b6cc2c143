"""The options of the Figure page."""

from dataclasses import dataclass
from typing import Literal

from pha_core.workspace.options import PageOptions, option
from pha_core.workspace.pages.logos import ColumnSet, column_set_option, positions_option

MOST_ROWS = 200
FigureColours = Literal["boxed", "grey", "viewer"]


@dataclass(frozen=True, kw_only=True)
class FigureOptions(PageOptions):
    TITLE = "Figure"

    width: int = option(
        180,
        "Width",
        help="A journal's single column is about 85 mm, and its page about 180 mm.",
        limits=(60, 300),
    )
    rows: Literal["representatives", "selected"] = option(
        "representatives",
        "Sequences",
        names={"representatives": "Representatives", "selected": "Selected sequences"},
        help="Representatives are the reference and typical members of each group.",
    )
    count: int = option(16, "How many", limits=(2, MOST_ROWS))
    columns: ColumnSet | None = column_set_option(
        None, "Main columns leave out long insertions that few rows have, and count them."
    )
    positions: tuple[int, int] | None = positions_option()
    colours: FigureColours = option(
        "boxed",
        "Colours",
        names={"boxed": "Conserved in red", "grey": "Conserved in grey", "viewer": "As the viewer"},
    )
    similar: float = option(
        0.7,
        "Box a column from this share of similar residues",
        help="Similar residues are AVILM, FWY, KRH, DE or STNQ. G, P and C each stand alone.",
        limits=(0.55, 1.0),
        step=0.05,
    )
    font: int = option(7, "Font size in points", limits=(6, 12))
    tracks: bool = option(True, "Tracks and marks")
    tree: bool = option(False, "Tree", help="As on the Tree page, pruned to these rows.")
    logos: bool = option(False, "Logos", help="As on the Logos page, counted over all rows.")
    page: int = option(1, "Page", limits=(1, 10_000), screen_only=True)
