"""DBSCAN at every epsilon at once, as one tree of merges."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.types.distance_matrix import DistanceMatrix

NOISE = -1


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """`merges` is a SciPy linkage matrix; a sequence is noise at epsilons below its `joins`.

    With `min_samples` 1 the merge heights are the H0 deaths of the distance matrix.
    """

    merges: Floats
    joins: Floats

    def __len__(self) -> int:
        return len(self.joins)

    @property
    def heights(self) -> Floats:
        return self.merges[:, 2]

    @property
    def children(self) -> Ints:
        """The two nodes of each merge. Sequences come first; merge `k` makes node `len + k`."""
        return self.merges[:, :2].astype(np.int64)

    @cached_property
    def places(self) -> Floats:
        """Where each node lies across a dendrogram: the sequences at 0, 1, 2 and so on."""
        count, children = len(self), self.children.tolist()
        sizes = [1] * count + self.merges[:, 3].tolist()
        places = [0.0] * len(sizes)
        for node in reversed(range(count, len(sizes))):
            first, second = sorted(children[node - count], key=lambda child: -sizes[child])
            places[first], places[second] = places[node], places[node] + sizes[first]
        for node, (a, b) in enumerate(children, count):
            places[node] = (places[a] * sizes[a] + places[b] * sizes[b]) / sizes[node]
        return read_only(np.array(places))

    @property
    def leaf_order(self) -> Ints:
        """The rows in an order that keeps every cluster together, at every epsilon."""
        return self.places[: len(self)].argsort()

    def alone_at(self, epsilons: Floats) -> Ints:
        """How many sequences are neither noise nor merged with another."""
        merged_at = np.full(2 * len(self), np.inf)
        merged_at[self.children] = self.heights[:, None]
        ends = self.joins, np.maximum(merged_at[: len(self)], self.joins)
        arrived, merged = (np.searchsorted(np.sort(each), epsilons, "right") for each in ends)
        return np.asarray(arrived - merged)

    def labels_at(self, epsilon: float) -> Ints:
        children = self.children[self.heights <= epsilon]
        parents = np.repeat(len(self) + np.arange(len(children)), 2)
        groups = components(len(self) + len(children), parents, children.ravel())[: len(self)]
        return number_by_appearance(np.where(self.joins <= epsilon, groups, NOISE))

    def select(self, rows: Ints) -> "Hierarchy":
        """These rows alone, joined at the same epsilons, also where only other rows link them."""
        joined_at = squareform(cophenet(self.merges))[np.ix_(rows, rows)]
        return _single_linkage(joined_at, self.joins[rows])


def components(count: int, sources: Ints, targets: Ints) -> Ints:
    edges = coo_array((np.ones(len(sources), bool), (sources, targets)), shape=(count, count))
    return np.asarray(connected_components(edges, directed=False)[1])


def number_by_appearance(groups: Ints) -> Ints:
    """The same groups numbered from 0 in input order; noise stays noise."""
    labels = np.full(len(groups), NOISE)
    kept = groups != NOISE
    _, firsts, inverse = np.unique(groups[kept], return_index=True, return_inverse=True)
    labels[kept] = firsts.argsort().argsort()[inverse]
    return read_only(labels)


def build_hierarchy(distances: DistanceMatrix, min_samples: int) -> Hierarchy:
    """A border sequence stays with the first core to reach it, so clusters only ever merge."""
    values, count = distances.values, len(distances)
    joins = np.zeros(count)
    if min_samples > count:
        joins[:] = np.inf
    elif min_samples > 1:
        core_from = np.partition(values, min_samples - 1, axis=1)[:, min_samples - 1].copy()
        reached = np.maximum(values, core_from)
        rows, cores = np.arange(count), reached.argmin(axis=1)
        joins = reached[rows, cores]
        values = np.maximum(reached, core_from[:, None], out=reached)
        values[rows, cores] = values[cores, rows] = np.minimum(joins, values[rows, cores])
    return _single_linkage(values, joins)


def _single_linkage(values: Floats, joins: Floats) -> Hierarchy:
    condensed = squareform(values, checks=False)
    merges = linkage(condensed, "single") if len(condensed) else np.empty((0, 4))
    return Hierarchy(read_only(merges), read_only(joins))
