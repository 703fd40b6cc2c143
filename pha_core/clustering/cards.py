"""What one cluster is, in the facts that a person would look up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pha_core.clustering.hierarchy import Hierarchy
from pha_core.clustering.stability import Link, lifetime, link_out
from pha_core.clustering.traits import Motif, distinctive_motif, header_words, shared_words
from pha_core.distances.all_pairs import all_pairs
from pha_core.distances.measures import identity
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.types.coverage import FRAGMENT_BELOW
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.types.sequences import Sequences

SAMPLED = 20  # members, for identities and the motif


@dataclass(frozen=True, eq=False)
class Card:
    """`rows` are the members, and `label` is as in `Clusters.labels`.

    `lengths` are the shortest, the median and the longest. `identity` is the mean between members,
    and `neighbour_identity` the mean to the cluster that `link` leads to. The cluster is just this
    over the range of epsilon `lives`, and is found again in a share `returns` of resamples; those
    two are None unless epsilon made the clusters.
    """

    label: int
    rows: Ints
    representative: int
    lengths: tuple[int, int, int]
    identity: float
    neighbour_identity: float | None
    words: tuple[str, ...]
    motif: Motif | None
    link: Link | None
    lives: tuple[float, float] | None
    returns: float | None


@dataclass(frozen=True, eq=False)
class CardMaker:
    """`hierarchy` and `returns`, by label, are given where epsilon made the clusters."""

    sequences: Sequences
    distances: DistanceMatrix
    labels: Ints
    hierarchy: Hierarchy | None = None
    returns: Floats | None = None

    def cards(self, labels: Sequence[int]) -> tuple[Card, ...]:
        found: list[Card] = []
        for label in labels:
            report("Describing clusters", len(found), len(labels))
            found.append(self._card(label))
        return tuple(found)

    @cached_property
    def _words(self) -> list[list[str]]:
        return [header_words(each) for each in self.sequences.headers]

    def _card(self, label: int) -> Card:
        rows, rest = np.flatnonzero(self.labels == label), np.flatnonzero(self.labels != label)
        residues, lengths = self.sequences.residues, self.sequences.lengths[rows]
        sample, link = self._sample(label), link_out(self.distances, self.labels, label)
        beside = self._sample(link.neighbour) if link else sample[:0]
        compared = self.sequences.select(np.append(sample, beside).tolist())
        alike, own = 1 - all_pairs(compared, identity(compared)).values, len(sample)
        texts = ([residues[row] for row in each.tolist()] for each in (sample, rows, rest))
        returns = np.nan if self.returns is None else float(self.returns[label])
        return Card(
            label,
            read_only(rows),
            int(sample[0]),
            (int(lengths.min()), round(float(np.median(lengths))), int(lengths.max())),
            float(alike[np.triu_indices(own, 1)].mean()) if own > 1 else 1.0,
            float(alike[:own, own:].mean()) if link else None,
            shared_words([self._words[k] for k in rows], [self._words[k] for k in rest]),
            distinctive_motif(*texts),
            link,
            lifetime(self.hierarchy, rows) if self.hierarchy else None,
            None if np.isnan(returns) else returns,
        )

    def _sample(self, label: int) -> Ints:
        ranked = by_typicality(self.sequences, self.distances, np.flatnonzero(self.labels == label))
        return ranked[np.linspace(0, len(ranked) - 1, min(len(ranked), SAMPLED)).astype(int)]


def by_typicality(sequences: Sequences, distances: DistanceMatrix, rows: Ints) -> Ints:
    """These rows without copies and fragments, from the nearest to all the others outwards."""
    rows = np.array(list({sequences.residues[row]: row for row in rows[::-1]}.values()))
    lengths = sequences.lengths[rows]
    rows = np.sort(rows[lengths >= FRAGMENT_BELOW * np.median(lengths)])
    return rows[np.argsort(distances.values[np.ix_(rows, rows)].sum(axis=1), kind="stable")]
