"""A protein's own residue numbers, and the range in a name such as `RASH_HUMAN/5-165`."""

import re
from dataclasses import dataclass
from functools import cached_property
from string import ascii_letters
from typing import Literal, cast

import numpy as np

from pha_core.errors import InputError
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.types.sequences import Record
from pha_core.wording import shorten

Source = Literal["record", "name", "structure", "typed"]
LARGEST_NUMBER = 999_999_999
_RANGE = re.compile(r"(.+)/([0-9]{1,9})-([0-9]{1,9})")
_RESIDUE = r"(?:[A-Za-z]{3}|[A-Za-z])?-?[0-9]{1,9}[A-Za-z]{0,3}"
_STRETCH = re.compile(rf"({_RESIDUE})(?:\s*(?:[-–]|\.\.|to)\s*({_RESIDUE}))?")
_STRETCHES = re.compile(rf"(?:(?>{_STRETCH.pattern})(?:[\s,;]+|$))+")
_NAMED = re.compile(r"([A-Za-z]*)(.*)", re.DOTALL)


def names_residues(text: str) -> bool:
    """Whether it reads like `G12, 57-61`, which no motif does."""
    return bool(_STRETCHES.fullmatch(text.strip()))


def ends_in(text: str) -> list[tuple[str, str]]:
    """The first and last residue of each stretch in such a text, and none in any other.

    >>> ends_in("G12, 57-61")
    [('G12', 'G12'), ('57', '61')]
    """
    return [(a, b or a) for a, b in _STRETCH.findall(text)] if names_residues(text) else []


def split_range(name: str) -> tuple[str, range | None]:
    """`NAME/5-165` as NAME and the numbers 5 to 165, whether or not they fit a sequence."""
    found = _RANGE.fullmatch(name)
    return (found[1], range(int(found[2]), int(found[3]) + 1)) if found else (name, None)


def named_range(record: Record) -> tuple[str, range | None]:
    """The protein's name and the range of it that the record holds. A range that does not fit
    the length is part of the name. The id of a repeated name has lost its range to a suffix."""
    for name in record.id, *record.header.split(None, 1)[:1]:
        stem, numbers = split_range(name)
        if numbers and len(numbers) == len(record):
            return stem, numbers
    return record.id, None


def name_and_number(text: str) -> tuple[str, str]:
    """`Gly12` or `g12` as G and 12. The letter is empty if there is none."""
    name, number = cast(re.Match[str], _NAMED.match(text)).groups()
    if len(name) == 3:
        from Bio.SeqUtils import seq1

        name = seq1(name)
    return name.upper(), number.strip()


@dataclass(frozen=True, eq=False, repr=False)
class Numbering:
    """`numbers` has the protein's own number for each residue. A position counts from 0.

    Numbers never fall, but a structure's may skip, or repeat with an insertion code, as in 184A.
    `codes` is empty, or has one for each residue.

    >>> from pha_core import make_sequences
    >>> numbering = Numbering.of(make_sequences({"RAS/5-14": "KLVVVGAGGV"})[0])
    >>> numbering.label(7), numbering.position_of(12), numbering.position_of("G13")
    ('G12', 7, 8)
    """

    id: str
    residues: str
    numbers: Ints
    source: Source = "record"
    codes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "numbers", read_only(np.asarray(self.numbers, np.int64)))
        if len(self.numbers) != len(self) or len(self.codes) not in (0, len(self)):
            raise InputError("A numbering needs one number for each residue.")

    def __len__(self) -> int:
        return len(self.residues)

    def __repr__(self) -> str:
        return f"<Numbering of {shorten(self.id)}: {self.span(0, len(self))}>"

    @classmethod
    def of(cls, record: Record, first: int | None = None) -> "Numbering":
        """On from `first` if that is given, or by the range in its name, or else from 1."""
        source: Source = "typed"
        if first is None:
            named = named_range(record)[1]
            first, source = (named.start, "name") if named else (1, "record")
        elif abs(first) > LARGEST_NUMBER:
            raise InputError(f"A residue's number can be at most {LARGEST_NUMBER:,}.")
        return cls(record.id, record.residues, np.arange(len(record)) + first, source)

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """Each number with any insertion code."""
        codes = self.codes or [""] * len(self)
        return tuple(f"{n}{code}" for n, code in zip(self.numbers.tolist(), codes, strict=True))

    @cached_property
    def is_consecutive(self) -> bool:
        return bool((np.diff(self.numbers) == 1).all()) and not any(self.codes)

    @property
    def is_plain(self) -> bool:
        """Whether it counts from 1 along the record."""
        return self.is_consecutive and int(self.numbers[0]) == 1

    def label(self, position: int) -> str:
        """Such as G12."""
        return self.residues[position] + self.texts[position]

    def span(self, start: int, stop: int, between: str = " to ") -> str:
        """Positions `start:stop`, such as `10 to 17`."""
        ends = dict.fromkeys((self.texts[start], self.texts[stop - 1]))
        return between.join(ends)

    def cells(self, positions: Ints) -> np.ndarray:
        """For a table: numbers, or text if there are insertion codes."""
        return np.asarray((np.array(self.texts) if any(self.codes) else self.numbers)[positions])

    def along(self, positions: Floats | Ints) -> Floats:
        """Places on an axis of these numbers, on which 184A lies between 184 and 185."""
        if self.is_consecutive:
            return np.asarray(positions + self.numbers[0])
        starts, stops = (np.searchsorted(self.numbers, self.numbers, k) for k in ("left", "right"))
        every = np.arange(-1, len(self) + 1)
        places = self.numbers + (every[1:-1] - starts) / (stops - starts)
        return np.asarray(np.interp(positions, every, [places[0] - 1, *places, places[-1] + 1]))

    @property
    def extent(self) -> list[float]:
        """The ends of such an axis."""
        return list(self.along(np.array([-0.5, len(self) - 0.5])).tolist())

    def find(self, number: int | str) -> int | None:
        """The position of a number such as 12 or `184A`, if there is one."""
        return self._positions.get(str(number).upper())

    def position_of(self, number: int | str) -> int:
        """Of 12, `184A`, `G12` or `Gly12`. A name in front must be the residue's."""
        text = str(number).strip()
        letter, digits = name_and_number(text)
        if letter and self.find(digits) is None:  # in G12V, no insertion code but a substitution
            digits = digits.rstrip(ascii_letters)
        if (position := self.find(digits)) is None:
            raise InputError(
                f"{shorten(self.id)} has no residue {shorten(text, 20)}. "
                f"Its residues are numbered {self.span(0, len(self))}."
            )
        if letter not in ("", self.residues[position]):
            raise InputError(
                f"Residue {self.texts[position]} of {shorten(self.id)} is "
                f"{self.label(position)}, not {shorten(text, 20)}."
            )
        return position

    def stretches(self, text: str) -> list[range]:
        """The positions of residues and ranges as people type them, such as `G12, 57-61`."""
        if not (typed := ends_in(text)):
            raise InputError(
                f"{shorten(text.strip(), 30) or 'An empty text'} is no list of residues. Write "
                f"them like {self.label(len(self) // 2)} or {self.span(0, min(len(self), 8), '-')}."
            )
        ends = (sorted(map(self.position_of, each)) for each in typed)
        return [range(first, last + 1) for first, last in ends]

    def between(self, first: int, last: int) -> range:
        """The positions whose numbers lie from `first` to `last`; there may be none."""
        start, stop = np.searchsorted(self.numbers, [first, last + 1]).tolist()
        return range(start, stop)

    def describe(self) -> str:
        how = {
            "record": "",
            "name": ", as its name says",
            "structure": ", as in the structure",
            "typed": ", as chosen",
        }[self.source]
        return f"The residues of {shorten(self.id)} are numbered {self.span(0, len(self))}{how}."

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {text.upper(): position for position, text in enumerate(self.texts)}


@dataclass(frozen=True)
class Numberings:
    """Numbers any sequence: by one of the `chosen` if that is of it, or else by its name."""

    chosen: tuple[Numbering, ...] = ()

    def __call__(self, record: Record) -> Numbering:
        own = self._by_id.get(record.id)
        return own if own and own.residues == record.residues else Numbering.of(record)

    @cached_property
    def _by_id(self) -> dict[str, Numbering]:
        return {each.id: each for each in self.chosen}


BY_NAME = Numberings()
