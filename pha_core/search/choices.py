"""The options of a search and their defaults, without anything heavy."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

from pha_core.errors import SettingsError

Route = Literal["auto", "index", "hmmer"]
MOST_ROUNDS = 10


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """`max_hits` counts the targets of each query."""

    max_evalue: float = 0.01
    max_hits: int = 1_000
    rounds: int = 2
    route: Route = "auto"

    def __post_init__(self) -> None:
        rounds, hits, limit = self.rounds, self.max_hits, self.max_evalue
        wanted = {
            "max_evalue": ("a number above 0", isinstance(limit, Real) and limit > 0),
            "max_hits": ("a whole number above 0", isinstance(hits, Integral) and hits > 0),
            "rounds": (
                f"a whole number from 1 to {MOST_ROUNDS}",
                isinstance(rounds, Integral) and 1 <= rounds <= MOST_ROUNDS,
            ),
            "route": (f"one of {', '.join(get_args(Route))}", self.route in get_args(Route)),
        }
        for name, (kind, fits) in wanted.items():
            if not fits:
                raise SettingsError(f"{name} must be {kind}, not {getattr(self, name)!r}.")
        for name, plain in ("max_evalue", float), ("max_hits", int), ("rounds", int):
            object.__setattr__(self, name, plain(getattr(self, name)))
        object.__setattr__(self, "max_evalue", min(self.max_evalue, 1e300))  # JSON has no infinity
