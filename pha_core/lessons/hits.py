"""The steps from residue vectors to columns, on made-up vectors whose true alignment is known."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from pha_core.alignment.engine.consistency import reinforce
from pha_core.alignment.engine.guideposts import Guideposts, find_guideposts
from pha_core.alignment.engine.merging import Layout
from pha_core.lessons.toys import toy_sequences, unit
from pha_core.pairs.hits import Hits, mutual_best, sparse_hits
from pha_core.pairs.lattice import pair_probabilities
from pha_core.runtime.arrays import Bools, Floats, Ints, offsets_of
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences

Evidence = Literal["cosine", "order", "votes"]
TRUE_ROWS = ("MKWLAGD-SV", "MR-LSGE-TV", "MK-I-GD-SI", "LK-LAGDWTV")
_LOST_FROM = (8, 22, 3, 14, 28, 18, 11, 25, 5, 31)
_COLUMNS, _DIMENSIONS = 36, 16
_WEAKEST_COSINE = 0.35


@dataclass(frozen=True, eq=False)
class PairHits:
    """`best` are the reciprocal best hits as rows of two positions; `right` says which are true."""

    scores: Floats
    best: Ints
    right: Bools
    true_count: int


def pair_hits(noise: float, evidence: Evidence) -> PairHits:
    """The first two of a few relatives, each of which has lost a run of the ancestor's columns."""
    random = np.random.default_rng(5)
    ancestor = unit(random.normal(size=(_COLUMNS, _DIMENSIONS)))
    columns = [np.delete(range(_COLUMNS), range(k, k + 3)) for k in _LOST_FROM]
    vectors = [
        unit(ancestor[kept] + noise * unit(random.normal(size=(len(kept), _DIMENSIONS))))
        for kept in columns
    ]
    scores = vectors[0] @ vectors[1].T
    if evidence != "cosine":
        offsets = offsets_of([len(each) for each in columns])
        tables = (_in_order(first @ second.T) for first, second in combinations(vectors, 2))
        hits = _gather(tables, offsets)
        if evidence == "votes":
            hits = reinforce(hits, offsets)
        first, second, weights = hits.of_pair(0)
        scores = np.zeros_like(scores)
        scores[first, second - offsets[1]] = weights
    first, second = mutual_best(scores)
    right = columns[0][first] == columns[1][second]
    shared = len(np.intersect1d(columns[0], columns[1]))
    return PairHits(scores, np.column_stack([first, second]), right, shared)


def _in_order(cosines: Floats) -> Floats:
    """Probabilities over all matchings that do not cross, with the same jump costs everywhere."""
    weights = np.exp(0.8 * (cosines / cosines.std() - 0.5)).astype(np.float32)
    first, second = (np.tile([[0.15], [0.15], [1.0], [1.0]], length) for length in cosines.shape)
    return pair_probabilities(weights, first, second, np.array([0.6, 0.93, 0.02]))[0]


def _gather(tables: Iterable[Floats], offsets: Ints) -> Hits:
    """From a table of weights for every pair of sequences."""
    pairs = np.array(list(combinations(range(len(offsets) - 1), 2)))
    parts = [
        sparse_hits(table.astype(np.float32), *offsets[pair])
        for table, pair in zip(tables, pairs, strict=True)
    ]
    return Hits.join(pairs, parts)


@dataclass(frozen=True, eq=False)
class Steps:
    """Residues are numbered through the whole set."""

    sequences: Sequences
    hits: Hits
    reciprocal: Bools
    guideposts: Guideposts
    alignment: Alignment


def four_sequences() -> Steps:
    """The two W are alike by chance. The fifth column and the last I have drifted far."""
    letters = np.array([list(row) for row in TRUE_ROWS])
    random = np.random.default_rng(1)
    ancestor = np.eye(letters.shape[1], 64)
    ancestor[7] = ancestor[2]
    noise = np.full(letters.shape, 0.3)
    noise[:, 4], noise[2, -1] = 0.9, 1.3
    drifted = unit(ancestor + noise[..., None] * unit(random.normal(size=(*letters.shape, 64))))
    vectors = [row[kept] for row, kept in zip(drifted, letters != "-", strict=True)]
    sequences = toy_sequences([row.replace("-", "") for row in TRUE_ROWS], "ABCD")
    cosines = (first @ second.T for first, second in combinations(vectors, 2))
    hits = _gather((each * (each > _WEAKEST_COSINE) for each in cosines), sequences.offsets)
    guideposts = find_guideposts(hits, sequences.offsets)
    alignment = _place(sequences, hits, guideposts)
    return Steps(sequences, hits, hits.reciprocal_best(), guideposts, alignment)


def _place(sequences: Sequences, hits: Hits, guideposts: Guideposts) -> Alignment:
    """Merge each sequence into the columns of those before it."""
    layout, weights = Layout(sequences.offsets), guideposts.favour(hits, len(sequences.letters))
    for row in range(1, len(sequences)):
        own = hits.numbers_of(np.flatnonzero(hits.pairs[:, 1] == row))
        layout.merge(0, row, hits.first[own], hits.second[own], weights[own])
    columns = layout.columns(0)
    return Alignment.from_columns(sequences, columns, int(columns.max()) + 1)
