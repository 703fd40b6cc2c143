"""The tree type: rooted, binary, and stored as the joins that built it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pha_core.runtime.arrays import Bools, Floats, Ints, read_only
from pha_core.types import display
from pha_core.types.frames import counting, table

if TYPE_CHECKING:
    import pandas as pd
    from Bio.Phylo import Newick


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """Nodes `0` to `n - 1` are the `ids`; `joins[k]` are the two children of node `n + k`.

    The last node is the root. `lengths` and `support` describe the branch above each node;
    support is a share from 0 to 1, or NaN where it has no meaning. A fork that is `merged` is
    part of the one above it, which so has more than two branches. A tree without `has_lengths` is
    only a shape, and one that is `imported` was read from a file.
    """

    ids: tuple[str, ...]
    joins: Ints
    lengths: Floats
    support: Floats | None = None
    merged: Bools | None = None
    has_lengths: bool = True
    imported: bool = False

    def __post_init__(self) -> None:
        for values in self.joins, self.lengths, self.support, self.merged:
            if values is not None:
                read_only(values)

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Tree: {len(self)} leaves>"

    @property
    def root(self) -> int:
        return len(self.lengths) - 1

    @cached_property
    def is_merged(self) -> Bools:
        return read_only(np.zeros(len(self.lengths), bool)) if self.merged is None else self.merged

    @cached_property
    def parents(self) -> Ints:
        """The node above each node; the root is its own."""
        parents = np.full(len(self.lengths), self.root)
        parents[self.joins] = np.arange(len(self), self.root + 1)[:, None]
        return read_only(parents)

    @cached_property
    def sizes(self) -> Ints:
        """How many leaves lie below each node."""
        return read_only(self.sum_below(np.ones(len(self), np.int64)))

    @cached_property
    def depths(self) -> Floats:
        """Each node's distance from the root."""
        return read_only(self._sum_above(self.lengths))

    @cached_property
    def first_places(self) -> Ints:
        """Where each node's leaves begin in the drawing, which puts the smaller clade first."""
        return read_only(self._sum_above(self._skipped))

    @cached_property
    def walk(self) -> Ints:
        """When a walk round the whole drawing goes down each node's branch, and back up it."""
        down = self._sum_above(1 + np.maximum(4 * self._skipped - 2, 0))
        return read_only(np.column_stack([down, down + 4 * self.sizes - 3]))

    @cached_property
    def leaf_order(self) -> Ints:
        """The leaves from the top of the drawing to its bottom."""
        return read_only(np.argsort(self.first_places[: len(self)]))

    @cached_property
    def places(self) -> Floats:
        """Each node's height in the drawing: leaves at 0, 1, 2 and so on, joins between them."""
        places = self.first_places[: len(self)].astype(float).tolist()
        for left, right in self.joins.tolist():
            places.append((places[left] + places[right]) / 2)
        return read_only(np.array(places))

    def leaves(self, node: int) -> Ints:
        """The leaves below a node, in drawing order."""
        first = self.first_places[node]
        return self.leaf_order[first : first + self.sizes[node]]

    def children(self, node: int) -> list[int]:
        """In drawing order: none for a leaf, and two or more for a fork."""
        found, waiting = [], [node] * (node >= len(self))
        while waiting:
            each = waiting.pop()
            if each == node or self.is_merged[each]:
                waiting += self.joins[each - len(self)].tolist()
            else:
                found.append(each)
        return sorted(found, key=self.first_places.__getitem__)

    def sum_below(self, per_leaf: np.ndarray) -> np.ndarray:
        """For each node, the sum of its leaves' values."""
        sums = per_leaf.tolist()
        for left, right in self.joins.tolist():
            sums.append(sums[left] + sums[right])
        return np.array(sums, per_leaf.dtype)

    def shared_labels(self, labels: Ints, mixed: int = -1) -> Ints:
        """For each node, the label that all its leaves have, or `mixed`."""
        shared = labels.tolist()
        for left, right in self.joins.tolist():
            shared.append(shared[left] if shared[left] == shared[right] else mixed)
        return np.array(shared)

    def select(self, leaves: Iterable[int]) -> "Tree":
        """The tree of these leaves alone, in the order given, with their path lengths kept.

        Support is left out: it was measured for splits of all the leaves.
        """
        return replace(self.pruned(leaves), support=None)

    def pruned(self, leaves: Iterable[int]) -> "Tree":
        """As `select`, but each branch has the highest support among those that it joins.

        They all part the chosen leaves alike, so at least that share of the replicates did.
        """
        leaves = list(leaves)
        heirs = np.full(len(self.lengths), -1).tolist()
        for place, leaf in enumerate(leaves):
            heirs[leaf] = place
        joins = []
        for node, children in enumerate(self.joins.tolist(), len(self)):
            kept = [heirs[child] for child in children if heirs[child] >= 0]
            if len(kept) == 2:
                joins.append(kept)
                heirs[node] = len(leaves) + len(joins) - 1
            elif kept:
                heirs[node] = kept[0]
        ids, pairs = tuple(self.ids[leaf] for leaf in leaves), np.array(joins, np.int64)
        part = self.rebuilt(ids, pairs.reshape(-1, 2), np.array(heirs))
        if part.support is None or len(part) == len(self):
            return part
        support = part.support.copy()
        support[part.joins[-1:]] = np.fmax.reduce(support[part.joins[-1:]], None, initial=np.nan)
        support[np.minimum(part.sizes, len(part) - part.sizes) < 2] = np.nan
        return replace(part, support=support)

    def rebuilt(self, ids: tuple[str, ...], joins: Ints, heirs: Ints) -> "Tree":
        """Another tree, in which the branch above each node is part of that above its heir.

        A branch whose heir is -1 is gone.
        """
        count, kept = 2 * len(ids) - 1, heirs >= 0
        lengths, support = np.zeros(count), np.full(count, np.nan)
        np.add.at(lengths, heirs[kept], self.lengths[kept])
        if self.support is not None:
            np.fmax.at(support, heirs[kept], self.support[kept])
        merged = np.bincount(heirs[kept & ~self.is_merged], minlength=count) == 0
        lengths[-1], merged[-1] = 0.0, False
        support[: len(ids)] = support[-1] = np.nan
        tree = Tree(
            ids,
            joins,
            lengths,
            None if self.support is None else support,
            None if self.merged is None else merged,
            imported=self.imported,
        )
        return tree if self.has_lengths else tree.levelled()

    def levelled(self) -> "Tree":
        """The shape alone, with lengths that only serve to draw the leaves in line."""
        below, real = [0] * len(self), (~self.is_merged).tolist()
        for node, (left, right) in enumerate(self.joins.tolist(), len(self)):
            below.append(max(below[left], below[right]) + real[node])
        heights = np.array(below, float)
        for node in np.flatnonzero(self.is_merged)[::-1]:
            heights[node] = heights[self.parents[node]]
        return replace(self, lengths=heights[self.parents] - heights, has_lengths=False)

    def representatives(self, labels: Ints, count: int) -> list[int]:
        """Up to `count` leaves: each group in turn gives its farthest from those taken."""
        places = self.first_places[: len(self)]
        groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        groups.sort(key=len, reverse=True)
        clearance, chosen = np.full(len(self), np.inf), list[int]()
        while len(chosen) < min(count, len(self)):
            for leaves in groups:
                leaf = int(leaves[clearance[leaves].argmax()])
                if clearance[leaf] > 0 and len(chosen) < count:
                    chosen.append(leaf)
                    clearance = np.minimum(clearance, np.abs(places - places[leaf]))
        return chosen

    def to_frame(self) -> "pd.DataFrame":
        """Nodes from 1: the leaves, then the forks. The root is last, and its own parent."""
        real, parents = ~self.is_merged, self.parents.copy()
        for node in reversed(range(self.root)):
            if not real[parents[node]]:
                parents[node] = parents[parents[node]]
        return table(
            "node",
            counting(int(real.sum())),
            id=[*self.ids, *[""] * (real.sum() - len(self))],
            parent=real.cumsum()[parents[real]],
            length=self.lengths[real] if self.has_lengths else np.nan,
            support=np.nan if self.support is None else self.support[real],
        )

    def to_biopython(self) -> "Newick.Tree":
        """A `Bio.Phylo` tree. Its confidences are the support in percent, as in Newick files."""
        from Bio.Phylo import Newick

        lengths = self.lengths.tolist() if self.has_lengths else [None] * len(self.lengths)
        clades = [Newick.Clade(lengths[leaf], name) for leaf, name in enumerate(self.ids)]
        for node in range(len(self), self.root + 1):
            below = [] if self.is_merged[node] else [clades[each] for each in self.children(node)]
            share = np.nan if self.support is None else float(self.support[node])
            percent = None if np.isnan(share) else round(100 * share, 6)
            clades.append(Newick.Clade(lengths[node], clades=below, confidence=percent))
        return Newick.Tree(clades[-1], rooted=True)

    def _repr_html_(self) -> str:
        shown, note = self, "Numbers are support, in percent."
        if len(self) > display.MOST_LEAVES:
            shown = self.select(self.representatives(np.zeros(len(self), int), display.MOST_LEAVES))
            note = f"Only {len(shown)}, spread over the tree, are shown."
        elif self.support is None:
            note = ""
        picture = display.tree_svg(
            shown.ids, shown.parents, shown.depths, shown.places, shown.support
        )
        return display.captioned(picture, f"Leaves: {len(self):,}.", note)

    @property
    def _skipped(self) -> Ints:
        """For each node drawn after its sibling, that sibling's leaves; for the others 0."""
        left, right = self.joins.T
        swap = self.sizes[left] > self.sizes[right]
        skipped = np.zeros(len(self.lengths), np.int64)
        skipped[np.where(swap, left, right)] = self.sizes[np.where(swap, right, left)]
        return skipped

    def _sum_above(self, per_node: np.ndarray) -> np.ndarray:
        sums, parents = per_node.tolist(), self.parents.tolist()
        for node in reversed(range(self.root)):
            sums[node] += sums[parents[node]]
        return np.array(sums)
