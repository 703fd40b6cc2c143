"""A fragment stands where its parent stands, since the ends that it lacks are no difference."""

from dataclasses import dataclass

import numpy as np

from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.types.alignment import Alignment
from pha_core.types.coverage import FRAGMENT_BELOW, PEPTIDE_BELOW
from pha_core.types.distance_matrix import DistanceMatrix

_CLOSE, _SUBFAMILY = 0.15, 0.3


@dataclass(frozen=True, eq=False)
class Parents:
    """For each sequence, the much longer one that it best fits inside, or -1, and the share of
    its residues that are the same there."""

    rows: Ints
    identities: Floats

    def __post_init__(self) -> None:
        read_only(self.rows)
        read_only(self.identities)

    def among(self, rows: Ints) -> "Parents":
        """Of these rows alone. A parent that is not one of them is forgotten."""
        places = np.full(len(self.rows) + 1, -1)
        places[rows] = np.arange(len(rows))
        kept = places[self.rows[rows]]
        return Parents(kept, self.identities[rows] * (kept >= 0))


def parents_in(alignment: Alignment) -> Parents:
    """As this alignment pairs them."""
    coverage, lengths = alignment.coverage, alignment.sequences.lengths
    rows, identities = np.full(len(alignment), -1), np.zeros(len(alignment))
    wholes = np.flatnonzero(~coverage.fragments)
    columns = np.ascontiguousarray(alignment.letters[wholes].T)
    for row in np.flatnonzero(coverage.fragments & bool(len(wholes))):
        own = alignment.filled[row]
        same = (columns[own] == alignment.letters[row, own, None]).sum(axis=0)
        same *= lengths[row] < FRAGMENT_BELOW * lengths[wholes]
        if same.any():
            rows[row], identities[row] = wholes[same.argmax()], same.max() / lengths[row]
    return Parents(rows, identities)


def beside_parents(
    distances: DistanceMatrix, parents: Parents, lengths: Ints, per_difference: float
) -> DistanceMatrix:
    """Each fragment lies as far from the others as its parent does, or as it does from its parent
    if that is more. So it joins its parent's cluster, and can never bridge two clusters.

    `per_difference` is the distance for each share of differing letters.
    """
    if (parents.rows < 0).all():
        return distances
    values, distinct = distances.values.copy(), distances.distinct()
    # Longest first, as a parent may be a fragment itself.
    for row in sorted(np.flatnonzero(parents.rows >= 0), key=lambda row: -lengths[row]):
        parent, own = parents.rows[row], distances.values[row]
        apart = min(per_difference * (1 - parents.identities[row]), own[parent])
        # What has more kin of its own size than its parent has is whole: a domain, beside a
        # fusion that holds one. Exact pieces do not vouch for each other.
        near = _SUBFAMILY if apart < _CLOSE else apart
        alike = FRAGMENT_BELOW * lengths[distinct] <= lengths[row]
        alike &= (parents.identities[distinct] < 1) | (apart > 0)
        peers = (alike & (own[distinct] > 0) & (own[distinct] < near)).sum()
        wholes = (distances.values[parent, distinct] < near).sum()
        if lengths[row] < PEPTIDE_BELOW or peers <= wholes * (apart < _CLOSE):
            values[row] = values[:, row] = np.where(own > 0, np.maximum(values[parent], apart), 0)
    return DistanceMatrix(distances.ids, values)
