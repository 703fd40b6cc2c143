"""What is known about residues: held by sequence and position, and laid on columns to be drawn."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple
from zlib import crc32

import numpy as np

from pha_core.errors import InputError
from pha_core.runtime.arrays import Floats, Ints

Kind = Literal["structure", "values", "spans", "marks", "letters"]
MARKS, SECONDARY_STRUCTURE, BURIAL = "Marks", "Secondary structure", "Burial"
HELIX, STRAND, TURN, COIL = "helix", "strand", "turn", "coil"
STATE_LETTERS = {HELIX: "H", STRAND: "E", TURN: "T", COIL: "C"}
LONGEST_LABEL = 200
_COLOURS = {MARKS: "#E8457C", BURIAL: "#7C8DA3", HELIX: "#4C7FC8", STRAND: "#E09A1B"}
_COLOURS |= {"Active site": "#D55E00", "Binding site": "#9888F8", "Domain": "#56B4E9"}
_OTHER_COLOURS = ("#009E73", "#1F77C4", "#CC79A7", "#00A8B8", "#70A848", "#A858B8", "#A07848")


def colour_of(name: str) -> str:
    """Of a track or a state of secondary structure: the same whichever others there are."""
    return _COLOURS.get(name) or _OTHER_COLOURS[crc32(name.encode()) % len(_OTHER_COLOURS)]


@dataclass(frozen=True)
class Feature:
    """Positions `start:stop` of the sequence `id`. Features of one `kind` share a track.

    A `bond`, such as a disulfide, is of the first residue and the last, not those between.
    """

    id: str
    start: int
    stop: int
    kind: str = MARKS
    label: str = ""
    bond: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.stop:
            raise InputError("A feature must hold at least one residue.")

    @property
    def state(self) -> str:
        """Its letter if it is a state of secondary structure, and otherwise empty."""
        return STATE_LETTERS.get(self.label, "") if self.kind == SECONDARY_STRUCTURE else ""

    @property
    def pieces(self) -> tuple[range, ...]:
        if self.bond and self.stop - self.start > 1:
            return range(self.start, self.start + 1), range(self.stop - 1, self.stop)
        return (range(self.start, self.stop),)

    def cut_to(self, name: str, kept: Ints) -> "Feature | None":
        """On the sequence `name`, which holds only the `kept` positions, if any of it is left."""
        found = (np.searchsorted(kept, [each.start, each.stop]).tolist() for each in self.pieces)
        if not (left := [(start, stop) for start, stop in found if start < stop]):
            return None
        return replace(self, id=name, start=left[0][0], stop=left[-1][1])


class Span(NamedTuple):
    """Columns `start:stop`."""

    start: int
    stop: int
    label: str = ""


@dataclass(frozen=True, eq=False)
class Track:
    """One line of annotation over the `width` columns of an alignment.

    | `kind` | Has | Drawn as |
    |---|---|---|
    | structure | `spans` labelled `HELIX`, `STRAND`, `TURN` or `COIL` | Coils, arrows and a line |
    | values | `values` from 0 to 1 for each column, NaN where unknown | Bars |
    | spans | `spans`, in order of their starts; they may overlap | Labelled boxes |
    | marks | `spans`, usually of one column | A symbol on each column |
    | letters | `letters`, one for each column, a space for none | Text |

    `source` says in words where it came from.
    """

    name: str
    kind: Kind
    width: int
    spans: tuple[Span, ...] = ()
    values: Floats | None = None
    letters: str = ""
    source: str = ""

    def notes(self) -> list[str]:
        """What it says about each column, in words; empty where it says nothing."""
        if self.values is not None:
            return ["" if np.isnan(each) else f"{each:.2f}" for each in self.values.tolist()]
        if self.letters:
            return [each.strip() for each in self.letters]
        labels: list[dict[str, None]] = [{} for _ in range(self.width)]
        for start, stop, label in self.spans:
            for column in range(start, stop):
                labels[column][label or "yes"] = None
        return ["; ".join(each) for each in labels]
