"""The rules of a clean-up, and what they leave out."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from pha_core.errors import SettingsError
from pha_core.types.frames import table
from pha_core.wording import counted

if TYPE_CHECKING:
    import pandas as pd

Reason = Literal["many X", "outsider", "low coverage", "redundant"]


@dataclass(frozen=True, kw_only=True)
class CleaningRules:
    """Shares from 0 to 1. None turns a rule off."""

    max_identity: float | None = 0.9
    min_coverage: float | None = 0.5
    max_unknown: float | None = 0.1
    outsiders: bool = True

    def __post_init__(self) -> None:
        for name in "max_identity", "min_coverage", "max_unknown":
            if (value := getattr(self, name)) is not None and not 0 <= value <= 1:
                raise SettingsError(f"{name} must be a share from 0 to 1, or None, not {value!r}.")

    def words(self, reason: Reason) -> str:
        return {
            "many X": f"with over {self.max_unknown or 0:.0%} unknown residues",
            "outsider": "that matched the family no better than chance",
            "low coverage": f"covering under {self.min_coverage or 0:.0%} of the family's columns",
            "redundant": f"with at least {self.max_identity or 0:.0%} identity to one that stays",
        }[reason]


@dataclass(frozen=True)
class Dropped:
    id: str
    reason: Reason
    detail: str


@dataclass(frozen=True, repr=False)
class Cleaning:
    """`dropped` are in the order of the input, which had `count` sequences."""

    rules: CleaningRules
    dropped: tuple[Dropped, ...]
    count: int
    reference: str
    notices: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Cleaning: {len(self.dropped):,} of {counted(self.count, 'sequence')} left out>"

    def _repr_html_(self) -> str:
        return str(self.to_frame().to_html(max_rows=20))

    @property
    def ids(self) -> frozenset[str]:
        """Of those that are left out."""
        return frozenset(each.id for each in self.dropped)

    def within(self, ids: frozenset[str]) -> "Cleaning":
        return replace(self, dropped=tuple(each for each in self.dropped if each.id in ids))

    def describe(self) -> str:
        """Such as `3 of 9 sequences: 2 covering under 50% ...`, to follow a verb."""
        counts = Counter(each.reason for each in self.dropped).most_common()
        parts = "; ".join(f"{count:,} {self.rules.words(reason)}" for reason, count in counts)
        share = f"{len(self.dropped):,} of {counted(self.count, 'sequence')}"
        return f"{share}: {parts}" if parts else share

    def to_frame(self) -> "pd.DataFrame":
        """The `reason` and its `detail` for each sequence that is left out, indexed by id."""
        columns = {k: [getattr(each, k) for each in self.dropped] for k in ("reason", "detail")}
        return table("id", [each.id for each in self.dropped], **columns)
