"""How many of the best pairs touch in a structure."""

from dataclasses import dataclass

import numpy as np

from pha_core.coevolution.choices import CONTACT_ANGSTROMS, SEPARATION
from pha_core.coevolution.contact_map import ContactMap
from pha_core.runtime.arrays import Floats

_DIVISORS = {"L/5": 5, "L/2": 2, "L": 1}


@dataclass(frozen=True)
class Precision:
    """`judged` falls short of its share of L only where there are too few pairs."""

    correct: int
    judged: int

    @property
    def share(self) -> float | None:
        return self.correct / self.judged if self.judged else None

    def __str__(self) -> str:
        return f"{self.share:.0%} ({self.correct} of {self.judged})" if self.judged else "undefined"


def resolved_count(distances: Floats) -> int:
    """L, from `ChainMap.distances`."""
    return int(np.isfinite(distances.diagonal()).sum())


def judge(contacts: ContactMap, distances: Floats, separation: int, top: int) -> Precision:
    """Of the `top` best pairs, those that the structure can speak for."""
    return _count(distances[*contacts.ranked(separation)[:top].T])


def precisions(
    contacts: ContactMap, distances: Floats, separation: int = SEPARATION
) -> dict[str, Precision]:
    """At L/5, L/2 and L. A pair with an unresolved residue is passed over, not counted wrong."""
    apart = distances[*contacts.ranked(separation).T]
    known, length = apart[np.isfinite(apart)], resolved_count(distances)
    return {name: _count(known[: max(length // n, 1)]) for name, n in _DIVISORS.items()}


def _count(apart: Floats) -> Precision:
    return Precision(int((apart < CONTACT_ANGSTROMS).sum()), int(np.isfinite(apart).sum()))


def define_precision(distances: Floats, separation: int = SEPARATION) -> str:
    return (
        f"Precision is the share of the best pairs, at least {separation} apart and both resolved, "
        f"whose C-beta atoms (C-alpha for glycine) lie within {CONTACT_ANGSTROMS:g} angstroms. "
        f"L is {resolved_count(distances)}, the number of resolved residues."
    )
