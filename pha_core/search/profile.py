"""A family as one query: its members' features, averaged at each residue of its reference."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pha_core.pairs.encoding import Encoded, as_bytes, windows
from pha_core.pairs.local import Rules, Track
from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.matrix_products import byte_products

# Averaging shortens the features. Giving back this power of the loss leaves the scores of
# strangers where they were, so that one curve of chance serves pairs and profiles.
_RESTORED = 0.3
_COMPARED_RESIDUES = 480  # so that sums of products are exact even in float32


class Member(NamedTuple):
    """`pairs` are rows of (reference, member) positions."""

    encoded: Encoded
    pairs: Ints


class Profile:
    """Members that resemble each other share one vote. The query always keeps its own, no column
    is added to it, and what it masks stays masked."""

    def __init__(self, query: Encoded, members: Sequence[Member]) -> None:
        self._query, self._sums = query, np.column_stack(query.track).astype(np.float32)
        self._lengths, self._totals = _lengths(self._sums), np.ones(len(query), np.float32)
        self._members = [
            Member(encoded, pairs[query.weights[pairs[:, 0]] > 0]) for encoded, pairs in members
        ]
        self._rows = [np.column_stack(m.encoded.track)[m.pairs[:, 1]] for m in self._members]
        self._votes = _votes(query, self._members)
        for member, rows, vote in zip(self._members, self._rows, self._votes, strict=True):
            self._sums[member.pairs[:, 0]] += vote * rows
            self._totals[member.pairs[:, 0]] += vote
        self._mean = _mean(self._sums, self._totals, self._lengths)

    @property
    def track(self) -> Track:
        features, level, opening = self._mean[:, :-2], self._mean[:, -2], self._mean[:, -1]
        return Track(as_bytes(features).copy(), level.copy(), opening.copy())

    @property
    def sketches(self) -> Ints:
        """Each window of the query takes in the nearest window of the members that cover it."""
        own, (starts, stops) = self._query.sketches, windows(len(self._query)).T
        sums = own.astype(float)
        for (member, pairs), vote in zip(self._members, self._votes, strict=True):
            covered = pairs[:, 0].searchsorted(stops) - pairs[:, 0].searchsorted(starts)
            nearest = byte_products(own, member.sketches).argmax(axis=1)
            sums += (vote * covered / (stops - starts))[:, None] * member.sketches[nearest]
        return as_bytes(
            sums * (np.linalg.norm(own, axis=1) / np.linalg.norm(sums, axis=1))[:, None]
        )

    def self_help(self, number: int, rules: Rules) -> float:
        """How much of a member's score comes from its own part in the profile."""
        at, rows, vote = self._members[number].pairs[:, 0], self._rows[number], self._votes[number]
        others = _mean(self._sums[at] - vote * rows, self._totals[at] - vote, self._lengths[at])
        change = self._mean[at] - others
        return float((change[:, :-2] * rows[:, :-2]).sum() * rules.unit + change[:, -2].sum())


def _lengths(rows: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", rows[:, :-2], rows[:, :-2])) + 1)


def _mean(sums: Floats, totals: Floats, lengths: Floats) -> Floats:
    mean = sums / totals[:, None]
    mean[:, :-2] *= ((lengths / _lengths(mean)) ** _RESTORED)[:, None]
    return mean


def _votes(query: Encoded, members: Sequence[Member]) -> Floats:
    step, placed = len(query) // _COMPARED_RESIDUES + 1, np.empty_like(query.features)
    rows = [query.features[::step].flatten()]
    for member, pairs in members:
        placed[:] = 0
        placed[pairs[:, 0]] = member.features[pairs[:, 1]]
        rows.append(placed[::step].flatten())
    return 1 / (cosines(np.array(rows))[1:].clip(0) ** 3).sum(axis=1).clip(1)


def cosines(rows: Ints) -> Floats:
    """Between all rows of bytes. Their products are exact, so threads cannot change them."""
    products = byte_products(rows, rows).astype(np.float32)
    sizes = np.sqrt(products.diagonal()) + 1
    return np.asarray(products / np.outer(sizes, sizes))
