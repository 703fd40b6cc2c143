"""The options of the two views of the Logos page."""

from dataclasses import dataclass
from typing import Any, Literal

from pha_core.family.logo import LogoStyle, Units
from pha_core.limits import MAX_RESIDUES
from pha_core.wording import counted
from pha_core.workspace.options import Members, PageOptions, option, tab

ColumnSet = Literal["main", "all", "subfamily", "selected"]
PER_LINE = 50
_MAIN = "Main columns are the reference's, and those that are half filled in any logo."


def column_set_option(default: ColumnSet | None, help: str = _MAIN) -> Any:
    names = {
        "main": "Main columns",
        "all": "All columns",
        "subfamily": "Subfamily positions",
        "selected": "Selected columns",
    }
    return option(default, "Columns", names=names, help=help)


def positions_option() -> Any:
    return option(None, "Residues of the reference", limits=(1, MAX_RESIDUES), of_reference=True)


def _either(what: str) -> Any:
    return lambda on: f"{'with' if on else 'without'} {what}"


@dataclass(frozen=True, kw_only=True)
class LogoOptions(PageOptions):
    TITLE, VIEW = "Logos", "logos"
    SENTENCE = "Conservation is shown as sequence logos [logo] {}."

    tab: str = tab(logos="Logos", pssm="PSSM")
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
    columns: ColumnSet = column_set_option("main")
    positions: tuple[int, int] | None = positions_option()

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
    columns: ColumnSet = column_set_option("main")
    positions: tuple[int, int] | None = positions_option()
