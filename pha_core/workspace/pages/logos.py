"""The options of the three views of the Logos page."""

from dataclasses import dataclass
from typing import Any, Literal

from pha_core.family.logo import LogoStyle, Units
from pha_core.limits import MAX_RESIDUES
from pha_core.wording import counted
from pha_core.workspace.options import Members, PageOptions, option, tab

ColumnSet = Literal["main", "all", "subfamily", "selected"]
PER_LINE = 50
REPRESENTATIVES, MOST_ROWS = 24, 200


def _columns(default: ColumnSet | None) -> Any:
    names = {
        "main": "Main columns",
        "all": "All columns",
        "subfamily": "Subfamily positions",
        "selected": "Selected columns",
    }
    help = "Main columns are the reference's, and those that are half filled in any logo."
    return option(default, "Columns", names=names, help=help)


def _positions() -> Any:
    return option(None, "Positions in the reference", limits=(1, MAX_RESIDUES), of_reference=True)


def _either(what: str) -> Any:
    return lambda on: f"{'with' if on else 'without'} {what}"


@dataclass(frozen=True, kw_only=True)
class LogoOptions(PageOptions):
    TITLE, VIEW = "Logos", "logos"
    SENTENCE = "Conservation is shown as sequence logos [logo] {}."

    tab: str = tab(logos="Logos", pssm="PSSM", figure="Publication figure")
    units: Units = option(
        "bits",
        "Height",
        names={"bits": "Bits", "probability": "Probability"},
        says={"bits": "in bits", "probability": "of probabilities"}.get,
    )
    groups: tuple[Members, ...] = option(
        (),
        "Groups",
        help="Draw and compare only these. They keep their sequences when epsilon moves.",
        says=lambda groups: f"for {counted(len(groups), 'chosen group')}" if groups else "",
        in_link=False,
        names_input=True,
    )
    weighted: bool = option(
        True,
        "Sequence weights",
        help="Sequences that are 80% identical or more share one vote.",
        says=_either("sequence weights at 80% identity"),
    )
    corrected: bool = option(
        True,
        "Small-sample correction",
        help="Subtract the bits that as few random sequences would show by chance.",
        says=_either("the small-sample correction of bits"),
    )
    scaled: bool = option(
        True,
        "Scale by occupancy",
        help="Shorten each stack by the share of sequences that have a gap there.",
        says=_either("scaling by occupancy"),
    )
    per_line: int = option(PER_LINE, "Columns per line", limits=(20, 100), step=10)
    columns: ColumnSet = _columns("main")
    positions: tuple[int, int] | None = _positions()

    @property
    def style(self) -> LogoStyle:
        return LogoStyle(units=self.units, corrected=self.corrected, scaled=self.scaled)


@dataclass(frozen=True, kw_only=True)
class PssmOptions(PageOptions):
    TITLE = "PSSM"

    group: Members | None = option(None, "Of", in_link=False, names_input=True)
    values: Literal["log-odds", "probabilities"] = option(
        "log-odds", "Values", names={"log-odds": "Log-odds", "probabilities": "Probabilities"}
    )
    columns: ColumnSet = _columns("main")
    positions: tuple[int, int] | None = _positions()


@dataclass(frozen=True, kw_only=True)
class FigureOptions(PageOptions):
    """Unless `columns` are chosen, they are the subfamily positions if there are any."""

    TITLE = "Publication figure"

    rows: Literal["representatives", "selected"] = option(
        "representatives",
        "Sequences",
        names={"representatives": "Representatives", "selected": "Selected sequences"},
        help="Representatives are spread over the groups and the tree.",
    )
    count: int = option(REPRESENTATIVES, "How many", limits=(2, MOST_ROWS))
    columns: ColumnSet | None = _columns(None)
    positions: tuple[int, int] | None = _positions()
