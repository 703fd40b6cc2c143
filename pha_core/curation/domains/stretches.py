"""Stretches of chains, and the last tidying of the domains that they make up."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pha_core.curation.domains.boundaries import SHORTEST
from pha_core.pairs.encoding import Encoded

_APPENDAGE, _MOSTLY = 55, 0.75


class Stretch(NamedTuple):
    row: int
    start: int
    stop: int

    @property
    def length(self) -> int:
        return self.stop - self.start

    def part(self, start: int, stop: int) -> "Stretch":
        return Stretch(self.row, self.start + start, self.start + stop)

    def around(self, start: int, stop: int) -> list["Stretch"]:
        """What lies on each side of a part, and then that part."""
        return [self.part(0, start), self.part(stop, self.length), self.part(start, stop)]


Copies = dict[Stretch, float]  # one domain's, with their E-values


def tidied(domains: list[Copies], chains: Sequence[Encoded]) -> list[Copies]:
    while joined := _with_one_joined(domains):
        domains = joined
    return [{_to_the_ends(k, chains[k.row]): v for k, v in each.items()} for each in domains]


def _with_one_joined(domains: list[Copies]) -> list[Copies] | None:
    """A part that is always on one side of another belongs to it, if it is short or if the other
    hardly ever lacks it."""
    owners = {copy: number for number, copies in enumerate(domains) for copy in copies}
    touching = [
        (one, other)
        for one, other in pairwise(sorted(owners))
        if one.row == other.row and other.start - one.stop < SHORTEST
    ]
    counts = Counter((owners[one], owners[other]) for one, other in touching)
    for pair, count in counts.most_common():
        minor, major = sorted((domains[k] for k in pair), key=len)
        short = median(each.length for each in minor) < _APPENDAGE
        if pair[0] == pair[1] or count < len(minor) * (_MOSTLY if short else 1):
            continue
        if short or count == len(major):
            both = major | minor
            for one, other in touching:
                if (owners[one], owners[other]) == pair:
                    both[one._replace(stop=other.stop)] = min(both.pop(one), both.pop(other))
            both = {copy: expected for copy, expected in both.items() if copy not in minor}
            return [both, *(each for k, each in enumerate(domains) if k not in pair)]
    return None


def _to_the_ends(copy: Stretch, chain: Encoded) -> Stretch:
    """An end of the chain that is too short for a domain joins its neighbour, up to any tag."""
    row, start, stop = copy
    counts = chain.weights > 0
    if start < SHORTEST:
        while start and counts[start - 1]:
            start -= 1
    if len(chain) - stop < SHORTEST:
        while stop < len(chain) and counts[stop]:
            stop += 1
    return Stretch(row, start, stop)
