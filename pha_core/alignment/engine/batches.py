"""Which representatives are merged with each other before they meet the rest."""

from dataclasses import dataclass

import numpy as np

from pha_core.clustering.hierarchy import NOISE, number_by_appearance
from pha_core.clustering.sweep import sweep_epsilon
from pha_core.distances.all_pairs import all_pairs
from pha_core.distances.measures import labelled
from pha_core.distances.registry import KINDS
from pha_core.runtime.arrays import Bools, Ints, read_only
from pha_core.types.embeddings import Embeddings
from pha_core.types.sequences import Sequences


@dataclass(frozen=True, eq=False)
class Batches:
    """A label for each representative, and `NOISE` for every other row. `late` rows come last."""

    labels: Ints
    late: Bools

    @classmethod
    def of_clusters(cls, representatives: Ints, labels: Ints, outliers: Bools) -> "Batches":
        chosen = np.isin(np.arange(len(labels)), representatives)
        kept = number_by_appearance(np.where(chosen, labels, NOISE))
        return cls(kept, read_only(outliers & chosen))

    @classmethod
    def by_likeness(
        cls, representatives: Ints, sequences: Sequences, embeddings: Embeddings
    ) -> "Batches":
        """From the representatives alone, where comparing every pair would cost too much."""
        distances = all_pairs(sequences, labelled(embeddings), representatives)
        sweep = sweep_epsilon(distances, landmarks=KINDS["labelled"].landmarks)
        labels = np.full(len(sequences), NOISE)
        labels[representatives] = sweep.hierarchy.labels_at(sweep.suggested)
        return cls.of_clusters(representatives, labels, np.zeros(len(labels), bool))
