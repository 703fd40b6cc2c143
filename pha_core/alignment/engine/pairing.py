"""Which sequences are compared: all pairs of some representatives, and a few for each other."""

from dataclasses import dataclass

import numpy as np

from pha_core.embedding.neighbours import most_similar, sketches
from pha_core.runtime.arrays import Bools, Floats, Ints, numbers_in, read_only
from pha_core.types.embeddings import Embeddings
from pha_core.types.sequences import Sequences, first_copies

FEWEST_REPRESENTATIVES, MOST_REPRESENTATIVES = 12, 64
REPRESENTED_RESIDUES = 50_000  # all pairs cost the square of this
NEAR_REPRESENTATIVES = 8
NEAR_OTHERS = 3
_PIECE_BELOW = 0.6
_BLOCK = 1024


@dataclass(frozen=True, eq=False)
class Pairing:
    """`representatives` are sorted rows. `links` pair each other sequence with partners that
    are aligned before it, in the order of aligning. `twins[row]` is the first row with the same
    residues; only those rows take part, and their copies follow them. `sizes` says for how many
    sequences each row stands, itself included."""

    representatives: Ints
    links: Ints
    twins: Ints
    sizes: Ints

    @property
    def votes(self) -> Floats:
        """What each representative's word is worth beside a link's: one for itself and for each
        sequence that it is nearest to. Fewer representatives have more links, so get more."""
        linked, nearest = self.links[np.unique(self.links[:, 0], return_index=True)[1]].T
        followers = np.bincount(nearest, self.sizes[linked], len(self.twins))
        scale = MOST_REPRESENTATIVES / len(self.representatives)
        return np.asarray((self.sizes + followers) * scale, np.float32)

    def twin_residues(self, offsets: Ints) -> Ints:
        """For every residue, the number of the same residue in its sequence's first copy."""
        return numbers_in(offsets, self.twins)


def plan_pairs(sequences: Sequences, embeddings: Embeddings, leaders: Ints, sizes: Ints) -> Pairing:
    """A row that has one of the `leaders` meets only that, and after all the others."""
    twins = first_copies(sequences)
    distinct = np.unique(twins)
    led = distinct[leaders[distinct] >= 0]
    led, distinct = (
        led[np.argsort(-sequences.lengths[led], kind="stable")],
        np.setdiff1d(distinct, led),
    )
    points = sketches(embeddings)[distinct]
    affordable = REPRESENTED_RESIDUES // sequences.lengths[distinct].mean()
    count = int(np.clip(affordable, FEWEST_REPRESENTATIVES, MOST_REPRESENTATIVES))
    order = spread_out(points, count)
    points, rows = points[order], distinct[order]
    pieces = _pieces(sequences.lengths[rows])
    links = []
    for start in range(count, len(rows), _BLOCK):
        similarity = points[start : start + _BLOCK] @ points[: start + _BLOCK].T
        own = np.arange(start, start + len(similarity))[:, None]
        similarity[np.arange(similarity.shape[1]) >= own] = -np.inf
        nearest = most_similar(similarity[:, :count], NEAR_REPRESENTATIVES)
        # A piece is most like other pieces, which need not overlap it.
        near_pieces = pieces[nearest[:, : NEAR_REPRESENTATIVES // 2]]
        handicap = np.tile(np.float32(2) * pieces[:count], (len(nearest), 1))
        np.put_along_axis(handicap, nearest[:, : near_pieces.shape[1]], -2 * near_pieces, axis=1)
        chosen = most_similar(similarity[:, :count] - handicap, NEAR_REPRESENTATIVES)
        # The first link gets the sequence's vote, so it must be the truly nearest.
        ranks = most_similar(np.take_along_axis(similarity, chosen, 1), NEAR_REPRESENTATIVES)
        others = most_similar(similarity[:, count:], NEAR_OTHERS) + count
        partners = np.hstack([np.take_along_axis(chosen, ranks, 1), others])
        links.append(rows[np.stack(np.broadcast_arrays(own, partners), -1)[partners < own]])
    links.append(np.stack([led, twins[leaders[led]]], axis=1))
    parts = np.sort(rows[:count]), np.concatenate(links), twins, sizes
    return Pairing(*map(read_only, parts))


def _pieces(lengths: Ints) -> Bools:
    """Those much shorter than the sequence that a typical residue is in."""
    typical = np.quantile(lengths, 0.5, weights=lengths, method="inverted_cdf")
    return np.asarray(lengths < _PIECE_BELOW * typical)


def spread_out(points: Floats, count: int) -> Ints:
    """`count` representatives, then the rest, those most like a representative first.

    Picks alternate between the one that best serves the crowd and the one worst served so far.
    """
    crowd = np.arange(0, len(points), len(points) // _BLOCK + 1)
    likeness = points[crowd] @ points[crowd].T
    served, free = np.full(len(points), -1, np.float32), np.ones(len(points), bool)
    for turn in range(min(count, len(points))):
        if turn % 2:
            pick = np.where(free, served, np.inf).argmin()
        else:
            gains = np.maximum(likeness - served[crowd], 0).sum(axis=1)
            pick = crowd[np.where(free[crowd], gains, -1).argmax()]
        served, free[pick] = np.maximum(served, points @ points[pick]), False
    return np.lexsort((-served, free))
