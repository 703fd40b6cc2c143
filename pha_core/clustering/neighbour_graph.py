"""DBSCAN on the distances to a few neighbours, for more sequences than all pairs can serve.

Every edge is a true distance, so sequences are only ever together if DBSCAN on all pairs would
join them; a link that the graph lacks can leave a cluster in pieces.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pha_core.arrays import Bools, Floats, Ints, read_only, spread_over
from pha_core.clustering.hierarchy import NOISE, components, number_by_appearance
from pha_core.clustering.sweep import Sweep
from pha_core.compute import thread_map
from pha_core.sequences import Sequences
from pha_core.topology.distance_matrix import DistanceMatrix, all_pairs, first_copies
from pha_core.topology.measures import Measure
from pha_core.topology.recurrence import LANES

NEIGHBOURS = 2 * LANES
_SAMPLE = 300


@dataclass(frozen=True, eq=False)
class NeighbourGraph:
    """Each measured pair once, and the sweep of a sample, which suggests an epsilon."""

    count: int
    pairs: Ints
    lengths: Floats
    sample_sweep: Sweep

    def labels_at(self, epsilon: float, min_samples: int) -> Ints:
        near = self.lengths <= epsilon
        pairs = self.pairs[near][np.argsort(self.lengths[near], kind="stable")]
        core = np.bincount(pairs.ravel(), minlength=self.count) + 1 >= min_samples
        groups = np.where(core, components(self.count, *pairs[core[pairs].all(axis=1)].T), NOISE)
        mixed = pairs[core[pairs].sum(axis=1) == 1]
        borders, nearest = np.unique(mixed[~core[mixed]], return_index=True)
        groups[borders] = groups[mixed[core[mixed]][nearest]]
        return number_by_appearance(groups)


@dataclass(frozen=True, eq=False)
class CoarseClusters:
    """What an alignment needs of the clusters, from all pairs or from the neighbour graph."""

    labels: Ints
    outliers: Bools
    epsilon: float

    def among(self, rows: Ints) -> tuple[Ints, Bools]:
        """The labels and outliers of these rows alone; every other row is noise."""
        chosen = np.isin(np.arange(len(self.labels)), rows)
        return number_by_appearance(np.where(chosen, self.labels, NOISE)), self.outliers & chosen


def build_graph(
    sequences: Sequences,
    measure: Measure,
    candidates: Ints,
    sweep_of: Callable[[DistanceMatrix], Sweep],
) -> NeighbourGraph:
    """`candidates` has a row of likely neighbours for each sequence."""
    count, originals = len(sequences), first_copies(sequences)
    distinct = np.unique(originals)

    def to_candidates(row: int) -> Floats:
        parts = np.split(candidates[row], range(LANES, candidates.shape[1], LANES))
        return np.concatenate([measure(np.array([row]), part)[0] for part in parts])

    measured = thread_map(to_candidates, distinct.tolist(), "Comparing neighbours")
    # The sample's pairs also bridge tight groups, whose neighbours all lie inside them.
    sample = spread_over(np.array(sorted(distinct, key=sequences.residues.__getitem__)), _SAMPLE)
    among = all_pairs(sequences, measure, sample)
    upper, lower = np.triu_indices(len(sample), 1)
    sources = [np.arange(count), np.repeat(distinct, candidates.shape[1]), sample[upper]]
    targets = [originals, candidates[distinct].ravel(), sample[lower]]
    lengths = np.concatenate([np.zeros(count), *measured, among.condensed])
    pairs = np.sort(np.column_stack([np.concatenate(sources), np.concatenate(targets)]), axis=1)
    kept = np.unique(pairs[:, 0] * count + pairs[:, 1], return_index=True)[1]
    kept = kept[pairs[kept, 0] != pairs[kept, 1]]
    sweep = sweep_of(among)
    return NeighbourGraph(count, read_only(pairs[kept]), read_only(lengths[kept]), sweep)
