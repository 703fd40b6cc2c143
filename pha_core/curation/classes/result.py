"""The classes that new sequences were given."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pha_core.errors import SettingsError
from pha_core.formats.tables import format_table
from pha_core.wording import counted

if TYPE_CHECKING:
    import pandas as pd

MIN_CONFIDENCE = 0.5
COLUMNS = ("id", "class", "confidence", "nearest", "evalue")
_RELIABLE = 0.85


@dataclass(frozen=True)
class Assignment:
    """`confidence` is the chance that the `likeliest` class is right, and `nearest` is the member
    of that class which matches best."""

    id: str
    likeliest: str
    confidence: float
    nearest: str
    evalue: float


@dataclass(frozen=True, repr=False)
class Classes:
    """`reliability` is how often the family's own members are closest to one of their class."""

    assignments: tuple[Assignment, ...]
    names: tuple[str, ...]
    reliability: float
    min_confidence: float = MIN_CONFIDENCE

    def __post_init__(self) -> None:
        check_confidence(self.min_confidence)

    def __len__(self) -> int:
        return len(self.assignments)

    def __iter__(self) -> Iterator[Assignment]:
        return iter(self.assignments)

    def __repr__(self) -> str:
        return f"<Classes: {self._placed:,} of {counted(len(self), 'sequence')} assigned>"

    def _repr_html_(self) -> str:
        return str(self.to_frame().to_html(max_rows=20))

    @property
    def assigned(self) -> dict[str, str | None]:
        """Each id's class, or None where none reaches `min_confidence`."""
        return {a.id: a.likeliest if a.confidence >= self.min_confidence else None for a in self}

    @property
    def notices(self) -> tuple[str, ...]:
        doubt = (
            f"The classes follow the sequences only loosely: about {1 - self.reliability:.0%} of "
            "the family is closest to a member of another class. Every confidence is lower for it."
        )
        return (doubt,) * (self.reliability < _RELIABLE)

    def describe(self) -> str:
        return (
            f"Gave a class to {self._placed:,} of {counted(len(self), 'sequence')}, with a "
            f"confidence of at least {self.min_confidence:g}."
        )

    def to_frame(self) -> "pd.DataFrame":
        """`class` (missing where none fits), `confidence`, `nearest` and `evalue`, by id."""
        from pha_core.types.frames import table  # `pha --help` reads this module

        ids, *columns = zip(*self._rows(), strict=True)
        return table("id", ids, **dict(zip(COLUMNS[1:], columns, strict=True)))

    def to_table(self) -> str:
        return format_table(COLUMNS, ((*row[:-1], f"{row[-1]:.2e}") for row in self._rows()))

    @property
    def _placed(self) -> int:
        return sum(map(bool, self.assigned.values()))

    def _rows(self) -> Iterator[tuple[str, str | None, float, str, float]]:
        assigned = self.assigned
        return ((a.id, assigned[a.id], a.confidence, a.nearest, a.evalue) for a in self)


def check_confidence(least: float) -> None:
    if not 0 <= least <= 1:
        raise SettingsError(f"min_confidence must be a number from 0 to 1, not {least!r}.")
