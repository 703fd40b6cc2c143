"""Steps 3 to 6 on random hits, each against a plain version of itself."""

from graphlib import TopologicalSorter
from itertools import combinations, pairwise

import numpy as np
import pytest

from pha_core import Alignment, make_sequences
from pha_core.alignment.engine.consistency import in_register, reinforce
from pha_core.alignment.engine.guideposts import find_guideposts
from pha_core.alignment.engine.merging import Layout
from pha_core.alignment.engine.packing import pack
from pha_core.pairs.chaining import heaviest_chain
from pha_core.pairs.hits import WEAKEST_HIT, Hits, mutual_best, sparse_hits
from pha_core.runtime.arrays import offsets_of

seeds = pytest.mark.parametrize("seed", range(15))


def hits_from(tables, offsets):
    parts = [sparse_hits(np.float32(table), *offsets[list(pair)]) for pair, table in tables.items()]
    return Hits.join(np.array(list(tables)), parts)


def random_hits(seed, members=range(5)):
    random = np.random.default_rng(seed)
    lengths = random.integers(1, 12, max(members) + 1)
    tables = {
        pair: random.random(lengths[list(pair)]) * (random.random(lengths[list(pair)]) < 0.3)
        for pair in combinations(members, 2)
    }
    return hits_from(tables, offsets_of(lengths)), offsets_of(lengths), tables


def dense(hits, size):
    table = np.zeros((size, size))
    table[hits.first, hits.second] = hits.weights
    return table + table.T


@seeds
def test_reciprocal_best_hits_are_the_best_of_their_row_and_column(seed):
    hits, offsets, tables = random_hits(seed)
    expected = {
        (offsets[a] + i, offsets[b] + j)
        for (a, b), table in tables.items()
        for (i, j), value in np.ndenumerate(table)
        if value > WEAKEST_HIT and value == table[i].max() == table[:, j].max()
    }
    best = hits.reciprocal_best()
    assert set(zip(hits.first[best], hits.second[best], strict=True)) == expected
    rows, columns = mutual_best(tables[0, 1] + 1e-9 * (tables[0, 1] == 0))
    assert len(set(rows)) == len(set(columns)) == len(rows)


@seeds
def test_voting_is_the_squared_matrix_over_the_voters(seed):
    hits, offsets, _ = random_hits(seed, members=[0, 2, 3, 6])
    size = offsets[-1]
    graph = dense(hits, size) + np.eye(size)
    expected = graph @ graph / np.maximum.outer(graph.sum(0), graph.sum(0))
    rows = np.repeat(np.arange(7), np.diff(offsets))
    expected[(rows[:, None] == rows) | (expected <= WEAKEST_HIT)] = 0
    voted = reinforce(hits, offsets)
    assert dense(voted, size) == pytest.approx(expected, abs=1e-5)
    assert ([
        voted.spread(side) for side in voted.pairs.T
    ] == np.column_stack([rows[voted.first], rows[voted.second]]).T).all()  # fmt: skip


@seeds
def test_guideposts_repeat_no_sequence_and_come_in_chain_order(seed):
    hits, offsets, _ = random_hits(seed)
    posts = find_guideposts(hits, offsets, threshold=0.3)
    for residues in (*posts.ordered, *posts.refused):
        assert len(set(np.searchsorted(offsets, residues, "right"))) == len(residues) > 1
    graph = TopologicalSorter()
    for chain in np.split(posts.of_residue(offsets[-1]), offsets[1:-1]):
        for earlier, later in pairwise(chain[chain >= 0]):
            assert earlier < later
            graph.add(later, earlier)
    graph.prepare()


def test_the_weaker_of_two_crossing_guideposts_is_refused():
    offsets = offsets_of([2, 2])
    posts = find_guideposts(hits_from({(0, 1): [[0, 0.8], [0.9, 0]]}, offsets), offsets)
    assert [each.tolist() for each in posts.ordered] == [[1, 2]]
    assert [each.tolist() for each in posts.refused] == [[0, 3]]


@seeds
def test_the_heaviest_chain_matches_dense_dynamic_programming(seed):
    random = np.random.default_rng(seed)
    height, width = random.integers(1, 25, size=2)
    rows, columns = random.integers(height, size=60), random.integers(width, size=60)
    weights = random.random(60).astype(np.float32)
    table, best = np.zeros((height, width)), np.zeros((height + 1, width + 1))
    np.add.at(table, (rows, columns), weights)
    for (i, j), value in np.ndenumerate(table):
        best[i + 1, j + 1] = max(best[i, j] + value, best[i, j + 1], best[i + 1, j])
    chain = heaviest_chain(rows, columns, weights, height, width, 0.0)
    linked = np.flatnonzero(chain >= 0)
    assert (np.diff(chain[linked]) > 0).all()
    assert table[linked, chain[linked]].sum() == pytest.approx(best[-1, -1])


@seeds
def test_merging_and_packing_keep_every_residue_and_every_pair(seed):
    hits, offsets, _ = random_hits(seed, members=range(24))
    layout = Layout(offsets)
    for row in range(1, 24):
        own = hits.numbers_of(np.flatnonzero(hits.pairs[:, 1] == row)[-(seed % 3) - 1 :])
        layout.merge(0, row, hits.first[own], hits.second[own], hits.weights[own])
    columns = layout.columns(0)
    packed, width = pack(columns, offsets)
    sequences = make_sequences(["M" * length for length in np.diff(offsets)])
    alignment = Alignment.from_columns(sequences, packed, width)
    assert alignment.filled.sum() == offsets[-1]
    assert alignment.filled.any(axis=0).all()
    assert len(set(zip(columns, packed, strict=True))) == len(set(columns)) >= width


def test_inserts_of_different_sequences_share_columns():
    columns = np.array([0, 1, 2, 6, 0, 3, 4, 5, 6])
    packed, width = pack(columns, offsets_of([4, 5]))
    assert (packed.tolist(), width) == ([0, 1, 2, 4, 0, 1, 2, 3, 4], 5)


@pytest.mark.parametrize("similarity", [0.3, 0.8])
def test_single_domains_cannot_vote_two_close_repeat_proteins_out_of_register(similarity):
    size, count = 40, 8
    offsets = offsets_of([2 * size] * 2 + [size] * (count - 2))
    tables = {pair: np.eye(size) for pair in combinations(range(count), 2)}
    tables[0, 1] = np.eye(2 * size)
    for single in range(2, count):  # like the first copy of one, and the second of the other
        tables[0, single], tables[1, single] = (np.eye(2 * size, size, k) for k in (0, -size))
    own = hits_from(tables, offsets)
    voted = reinforce(own, offsets)
    kept = in_register(voted, own, np.full(len(tables), similarity), offsets)
    first, second, weights = kept.of_pair(0)
    partner = second[first == 0][weights[first == 0].argmax()] - offsets[1]
    assert partner == (0 if similarity > 0.5 else size)
    assert np.array_equal(kept.of_pair(len(tables) - 1), voted.of_pair(len(tables) - 1))
