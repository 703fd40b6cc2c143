"""Find a sequence motif, written as plain letters or in PROSITE's notation."""

import re
from dataclasses import dataclass

import numpy as np

from pha_core.errors import InputError
from pha_core.runtime.arrays import Bools, Ints, read_only
from pha_core.types.sequences import Sequences

HELP = (
    "Letters match themselves and `x` matches anything. `[ST]` is S or T, `{P}` is anything but "
    "P, `x(2)` and `x(2,4)` repeat, and `<` and `>` tie a motif to the ends of a sequence. "
    "Gaps are ignored. For example: `GxxxxGK[ST]` or `N-{P}-[ST]`."
)
LONGEST = 200
_ELEMENT = re.compile(
    r"(?:(?P<one>[A-Z.])|\[(?P<any>[A-Z]+)\]|\{(?P<but>[A-Z]+)\}|\[\^(?P<not>[A-Z]+)\])"
    r"(?:[({](?P<least>[0-9]{1,6})(?:,(?P<most>[0-9]{1,6}))?[)}])?"
)


@dataclass(frozen=True, eq=False)
class Matches:
    """Residues `starts[k]:stops[k]`, numbered through the whole set, lie in `rows[k]`."""

    rows: Ints
    starts: Ints
    stops: Ints

    @classmethod
    def in_row(cls, sequences: Sequences, row: int, stretches: list[range]) -> "Matches":
        starts, stops = np.array([(k.start, k.stop) for k in stretches]).T + sequences.offsets[row]
        return cls(*map(read_only, (np.full(len(stretches), row), starts, stops)))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def sequence_count(self) -> int:
        return len(np.unique(self.rows))

    def covered(self, residue_count: int) -> Bools:
        opened, closed = (
            np.bincount(ends, minlength=residue_count + 1) for ends in (self.starts, self.stops)
        )
        return np.asarray((opened - closed).cumsum()[:-1] > 0)


def find_motif(sequences: Sequences, motif: str) -> Matches:
    """The shortest match that begins at each residue, so matches may overlap."""
    text = re.sub(r"[\s-]", "", motif.upper())
    # PROSITE ends a pattern with a full stop.
    text = text.removesuffix(".") if "-" in motif else text
    elements = _parse(text.removeprefix("<").removesuffix(">"))
    # A zero after each sequence matches nothing, so no match runs on into the next.
    letters = np.insert(sequences.letters, sequences.offsets[1:], 0)
    nowhere = len(letters)
    stops = np.arange(nowhere, dtype=np.int32)
    if text.endswith(">"):
        stops[letters > 0] = nowhere
    # From the last element back: where the rest of the motif ends, if it starts at each place.
    for accepts, least, most in reversed(elements):
        fits, repeated = accepts[letters], stops
        stops = stops if least == 0 else np.full_like(stops, nowhere)
        for count in range(1, most + 1):
            repeated = np.where(fits, np.roll(repeated, -1), nowhere)
            if count >= least:
                stops = np.minimum(stops, repeated)
    found = (stops < nowhere) & (stops > np.arange(nowhere))
    if text.startswith("<"):
        found &= np.roll(letters, 1) == 0
    starts = np.flatnonzero(found)
    rows = np.searchsorted(np.flatnonzero(letters == 0), starts)
    return Matches(*map(read_only, (rows, starts - rows, stops[starts] - rows)))


def _parse(text: str) -> list[tuple[Bools, int, int]]:
    """Each element's accepted letters, by ASCII code, and its fewest and most repeats."""
    elements, at = [], 0
    while at < len(text):
        if not (element := _ELEMENT.match(text, at)):
            raise InputError(
                f"The motif cannot be read from {text[at : at + 12]} onwards. Use letters, x for "
                "any residue, [ST] for a choice, {P} for an exception and x(2,4) for repeats."
            )
        listed = element["one"] or element["any"] or element["but"] or element["not"]
        accepts = np.isin(np.arange(256), list(listed.encode()))
        if element["but"] or element["not"]:
            accepts = ~accepts
        accepts |= element["one"] in ("X", ".")
        accepts[0] = False
        least = int(element["least"] or 1)
        most = int(element["most"] or least)
        if most < least:
            raise InputError(f"In {element[0]}, the smaller number of repeats must come first.")
        elements.append((accepts, least, most))
        at = element.end()
    if not 0 < sum(most for _, _, most in elements) <= LONGEST:
        raise InputError(f"A motif must span from 1 to {LONGEST} residues.")
    return elements
