"""Neighbour joining and UPGMA: both join the best pair of nodes until one is left."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from pha_core.errors import UnavailableError
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import kernel, vector_kernel
from pha_core.types.tree import Tree

TreeMethod = Literal["nj", "upgma"]
TREE_METHODS: dict[TreeMethod, str] = {"nj": "Neighbour joining", "upgma": "UPGMA"}
_JOINS_PER_REPORT = 100


class Joiner:
    """A tree under construction, which can be advanced and inspected join by join.

    Nodes are numbered as in `Tree`. `joins[:done]` and `lengths` record the joins made so far.
    """

    def __init__(self, distances: Floats, method: TreeMethod = "nj") -> None:
        count = len(distances)
        if count < 2:
            raise UnavailableError("A tree needs at least two sequences.")
        self.method, self.done = method, 0
        self.joins = np.zeros((count - 1, 2), np.int64)
        self.lengths = np.zeros(2 * count - 1)
        self._matrix = np.array(distances, float, order="C")
        self._nodes = np.arange(count)
        self._totals = self._matrix.sum(axis=1)
        self._sizes, self._heights = np.ones(2 * count - 1), np.zeros(2 * count - 1)

    @property
    def remaining(self) -> int:
        """How many joins are still to be made."""
        return len(self.joins) - self.done

    @property
    def nodes(self) -> Ints:
        """The nodes not yet joined, in the order of `distances` and `criterion`."""
        return self._nodes[: self.remaining + 1].copy()

    @property
    def distances(self) -> Floats:
        return self._matrix[: self.remaining + 1, : self.remaining + 1].copy()

    @property
    def criterion(self) -> Floats:
        """The next join is the smallest value off the diagonal."""
        offsets = _offsets(self._totals, self.remaining + 1, self.method == "nj")
        return self.distances - offsets[:, None] - offsets

    def advance(self, steps: int = 1) -> None:
        stop = self.done + min(steps, self.remaining)
        state = self._matrix, self._nodes, self._totals, self._sizes, self._heights
        _join(*state, self.joins, self.lengths, self.done, stop, self.method == "nj")
        self.done = stop


def join_all(distances: Floats, ids: Sequence[str], method: TreeMethod = "nj") -> Tree:
    """The whole tree, rooted at its last join. Negative branch lengths become zero."""
    joiner = Joiner(distances, method)
    while joiner.remaining:
        report("Joining sequences", joiner.done, len(joiner.joins))
        joiner.advance(_JOINS_PER_REPORT)
    return Tree(tuple(ids), joiner.joins, np.maximum(joiner.lengths, 0))


@kernel
def _offsets(totals: Floats, count: int, neighbours: bool) -> Floats:
    """Neighbour joining discounts each node's mean distance to the rest; UPGMA nothing."""
    offsets = np.zeros(count)
    if neighbours and count > 2:
        for node in range(count):
            offsets[node] = totals[node] / (count - 2)
    return offsets


@vector_kernel
def _has_lower(distances: Floats, offsets: Floats, stop: int, bound: float) -> bool:
    found = False
    for other in range(stop):
        found |= distances[other] - offsets[other] < bound
    return found


@kernel
def _join(
    matrix: Floats,
    nodes: Ints,
    totals: Floats,
    sizes: Floats,
    heights: Floats,
    joins: Ints,
    lengths: Floats,
    start: int,
    stop: int,
    neighbours: bool,
) -> None:
    for step in range(start, stop):
        count, new = len(matrix) - step, len(matrix) + step
        offsets = _offsets(totals, count, neighbours)
        best, a, b = np.inf, 0, 1
        for row in range(1, count):
            if _has_lower(matrix[row], offsets, row, best + offsets[row]):
                for other in range(row):
                    value = matrix[row, other] - offsets[other] - offsets[row]
                    if value < best:
                        best, a, b = value, other, row

        left, right, apart = nodes[a], nodes[b], matrix[a, b]
        joins[step, 0], joins[step, 1] = left, right
        sizes[new] = sizes[left] + sizes[right]
        if neighbours:
            lengths[left] = (apart + offsets[a] - offsets[b]) / 2
            lengths[right] = apart - lengths[left]
            share, cut = 0.5, apart / 2
        else:
            heights[new] = apart / 2
            lengths[left], lengths[right] = apart / 2 - heights[left], apart / 2 - heights[right]
            share, cut = sizes[left] / sizes[new], 0.0

        # The new node takes the place of the first child, and the last node that of the second.
        totals[a] = 0
        for other in range(count):
            if other != a and other != b:
                merged = share * matrix[a, other] + (1 - share) * matrix[b, other] - cut
                totals[other] += merged - matrix[a, other] - matrix[b, other]
                totals[a] += merged
                matrix[a, other] = matrix[other, a] = merged
        last = count - 1
        for other in range(last):
            matrix[b, other] = matrix[other, b] = 0.0 if other == b else matrix[last, other]
        nodes[a], nodes[b], totals[b] = new, nodes[last], totals[last]
