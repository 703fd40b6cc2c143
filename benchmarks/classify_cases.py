"""Families with classes, and newcomers whose true class is known."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from benchmarks.search_sets import Chain, prefix
from pha_core import read_alignment

_MOST_MEMBERS, _MOST_NEW = 12, 3
Random = np.random.Generator


class Case(NamedTuple):
    """Rows of some chains. `members` and `newcomers` hold a list for each class."""

    members: list[list[int]]
    newcomers: list[list[int]]
    strangers: list[int]


def _some(items: Sequence[int], most: int, random: Random) -> list[int]:
    return [int(each) for each in random.permutation(items)[:most]]


def _tree(domains: list[Chain]) -> dict[str, dict[str, list[int]]]:
    tree = defaultdict[str, dict[str, list[int]]](dict)
    for row, each in enumerate(domains):
        if not each.labels[0].endswith(".0"):  # SCOP's bin for domains of no known family
            tree[prefix(each.labels[0], 3)].setdefault(each.labels[0], []).append(row)
    return tree


def superfamilies(domains: list[Chain], count: int, random: Random) -> Case:
    """A whole family is held out of each, which leaves at least three domains. The strangers are
    of other folds, one from a superfamily."""
    tree, members, newcomers, folds = _tree(domains), list[list[int]](), [], set()
    for name in random.permutation([*tree]):
        rows = [row for family in tree[name].values() for row in family]
        spare = [family for family in tree[name].values() if len(rows) - len(family) >= 3]
        if spare and len(members) < count:
            held = spare[random.integers(len(spare))]
            members.append(_some([row for row in rows if row not in held], _MOST_MEMBERS, random))
            newcomers.append(_some(held, _MOST_NEW, random))
            folds.add(prefix(name, 2))
    others = [
        _some(next(iter(own.values())), 1, random)[0]
        for k, own in tree.items()
        if prefix(k, 2) not in folds
    ]
    return Case(members, newcomers, _some(others, max(2 * count, 8), random))


def _of_groups(groups: list[list[int]], random: Random) -> Iterator[Case]:
    """Up to six groups are classes, less one member each. The others' members are strangers."""
    groups = [_some(groups[k], 7, random) for k in random.permutation(len(groups))]
    classes = [each for each in groups if len(each) >= 3][:6]
    if len(classes) >= 2:
        strangers = [each[0] for each in groups if each not in classes][: len(classes) // 2]
        yield Case([each[1:] for each in classes], [each[:1] for each in classes], strangers)


def families(domains: list[Chain], random: Random) -> Iterator[Case]:
    """The families of one superfamily."""
    for own in _tree(domains).values():
        yield from _of_groups([*own.values()], random)


def subfamilies(path: Path, random: Random) -> tuple[list[str], list[Case]]:
    """Branches of a Pfam alignment's tree of identities, cut at several heights."""
    alignment = read_alignment(path)
    alignment = alignment.select_rows(_some(range(len(alignment)), 1500, random))
    tree, cases = linkage(alignment.codes, "average", "hamming"), list[Case]()
    for height in (0.08, 0.2, 0.35, 0.5):
        labels = fcluster(tree, height, "distance")
        cases += _of_groups(
            [np.flatnonzero(labels == k).tolist() for k in np.unique(labels)], random
        )
    return list(alignment.sequences.residues), cases
