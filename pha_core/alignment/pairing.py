"""Which sequences are compared: all pairs of some representatives, and a few for each other."""

from dataclasses import dataclass

import numpy as np

from pha_core.arrays import Floats, Ints, read_only
from pha_core.neighbours import most_similar, sketches
from pha_core.sequences import Sequences
from pha_core.summary import Embeddings

MOST_REPRESENTATIVES = 64
NEAR_REPRESENTATIVES = 8
NEAR_OTHERS = 4
_BLOCK = 1024


@dataclass(frozen=True, eq=False)
class Pairing:
    """`representatives` are sorted rows. `links` pair each other sequence with partners that
    are aligned before it, in the order of aligning. `twins[row]` is the first row with the same
    residues; only those rows take part, and their copies follow them."""

    representatives: Ints
    links: Ints
    twins: Ints


def plan_pairs(sequences: Sequences, embeddings: Embeddings) -> Pairing:
    first_rows: dict[str, int] = {}
    twins = np.array([first_rows.setdefault(each, r) for r, each in enumerate(sequences.residues)])
    distinct = np.unique(twins)
    points = sketches(embeddings)[distinct]
    order = _spread_out(points)
    points, rows, count = points[order], distinct[order], MOST_REPRESENTATIVES
    links = [np.empty((0, 2), np.int64)]
    for start in range(count, len(rows), _BLOCK):
        similarity = points[start : start + _BLOCK] @ points[: start + _BLOCK].T
        own = np.arange(start, start + len(similarity))[:, None]
        similarity[np.arange(similarity.shape[1]) >= own] = -np.inf
        partners = np.hstack(
            [
                most_similar(similarity[:, :count], NEAR_REPRESENTATIVES),
                most_similar(similarity[:, count:], NEAR_OTHERS) + count,
            ]
        )
        links.append(rows[np.stack(np.broadcast_arrays(own, partners), -1)[partners < own]])
    return Pairing(*map(read_only, (np.sort(rows[:count]), np.concatenate(links), twins)))


def _spread_out(points: Floats) -> Ints:
    """Diverse sequences first, each the farthest from those before it."""
    chosen, nearest = [0], np.full(len(points), -2.0)
    while len(chosen) < min(MOST_REPRESENTATIVES, len(points)):
        nearest = np.maximum(nearest, points @ points[chosen[-1]])
        nearest[chosen] = 2
        chosen.append(int(nearest.argmin()))
    rest = np.setdiff1d(np.arange(len(points)), chosen)
    return np.concatenate([chosen, rest[np.argsort(-nearest[rest], kind="stable")]])
