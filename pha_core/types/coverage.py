"""Which gaps are deletions. Those past a fragment's ends, or under another family, are not."""

from dataclasses import dataclass

import numpy as np

from pha_core.runtime.arrays import Bools, Floats, Ints, read_only

FRAGMENT_BELOW = 0.8  # of a whole sequence
PEPTIDE_BELOW = 40  # residues; hardly any protein is this short


def spans_of(filled: Bools) -> tuple[Ints, Ints]:
    """Each row's first filled column and the one past its last; both 0 for an empty row."""
    if not filled.shape[1]:
        return np.zeros(len(filled), np.int64), np.zeros(len(filled), np.int64)
    stops = filled.shape[1] - filled[:, ::-1].argmax(axis=1)
    return filled.argmax(axis=1), np.where(filled.any(axis=1), stops, 0)


def by_size(labels: Ints) -> Ints:
    """The same groups, numbered from the largest; equals keep the order of their first rows."""
    _, firsts, inverse, sizes = np.unique(labels, True, True, True)
    return read_only(np.lexsort((firsts, -sizes)).argsort()[inverse])


@dataclass(frozen=True, eq=False)
class Coverage:
    """`families` number the groups of rows that lie in columns of their own, the largest first.

    Row `i` says something about columns `starts[i]:stops[i]`: those of its family or, if it is
    one of the `fragments`, those between its own ends.

    >>> rows = ["MKVLAWT---", "MKVL-WT---", "--VLA-----", "-------GHC", "-------GH-"]
    >>> found = Coverage.of(np.array([list(row) for row in rows]) != "-")
    >>> found.families.tolist(), np.flatnonzero(found.fragments).tolist()
    ([0, 0, 0, 1, 1], [2])
    >>> found.depths(np.ones(5)).tolist()
    [2.0, 2.0, 3.0, 3.0, 3.0, 2.0, 2.0, 2.0, 2.0, 2.0]
    """

    families: Ints
    fragments: Bools
    starts: Ints
    stops: Ints
    width: int

    @classmethod
    def of(cls, filled: Bools) -> "Coverage":
        firsts, lasts = spans_of(filled)
        width, present = filled.shape[1], lasts > 0
        crossed = _depths(firsts[present] + 1, lasts[present], np.ones(present.sum()), width)
        edges = np.union1d([0], firsts[present & (np.append(crossed, 0)[firsts] == 0)])
        edges = np.append(edges[(edges == 0) | (edges > firsts[present].min(initial=width))], width)
        blocks = np.searchsorted(edges[:-1], firsts, "right") - 1
        blocks[~present] = np.bincount(blocks[present], minlength=1).argmax()
        fragments = _fragments(filled, firsts, lasts, edges, blocks)
        starts = np.where(fragments, firsts, edges[blocks])
        stops = np.where(fragments, lasts, edges[blocks + 1])
        return cls(
            by_size(blocks), read_only(fragments), read_only(starts), read_only(stops), width
        )

    @property
    def family_count(self) -> int:
        return int(self.families.max()) + 1

    def depths(self, weights: Floats) -> Floats:
        """For each column, the summed weight of the rows that say something about it."""
        return _depths(self.starts, self.stops, weights, self.width)


def _depths(starts: Ints, stops: Ints, weights: Floats, width: int) -> Floats:
    steps = np.bincount(starts, weights, width + 1) - np.bincount(stops, weights, width + 1)
    return np.asarray(steps.cumsum()[:width])


def _fragments(filled: Bools, firsts: Ints, lasts: Ints, edges: Ints, blocks: Ints) -> Bools:
    """Rows whose ends leave out much of their family's core: the columns that are at least half
    as full as its fullest. So one long member does not make fragments of all the others."""
    if not filled.size:
        return np.zeros(len(filled), bool)
    sizes, lengths = filled.sum(axis=0), filled.sum(axis=1)
    fullest = np.repeat(np.maximum.reduceat(sizes, edges[:-1]), np.diff(edges))
    core = np.append(0, (2 * sizes >= fullest).cumsum())
    whole = np.diff(core[edges])[blocks]
    longest = np.zeros(len(edges), np.int64)
    np.maximum.at(longest, blocks, lengths)
    peptides = (lengths < PEPTIDE_BELOW) & (2 * lengths < longest[blocks])
    return np.asarray(peptides | (core[lasts] - core[firsts] < np.floor(FRAGMENT_BELOW * whole)))
