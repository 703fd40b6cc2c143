import math

import numpy as np
import pytest
from Bio.Align import PairwiseAligner
from gudhi.wasserstein import wasserstein_distance
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.preprocessing import normalize

from pha_core import Analysis, read_sequences
from pha_core.distances import measures
from pha_core.distances.all_pairs import all_pairs
from pha_core.errors import InputError, LimitError
from pha_core.examples import FOLDER
from pha_core.formats import make_sequences, parse_alignment
from pha_core.limits import MAX_ALL_PAIRS
from pha_core.runtime import fallback
from pha_core.runtime.matrix_products import byte_products
from pha_core.topology import recurrence
from pha_core.topology.diagrams import h0_diagram
from pha_core.topology.wasserstein import DIAGONAL, optimal_matching
from pha_core.types.distance_matrix import DistanceMatrix

lengths = st.integers(0, 40).map(lambda quarters: quarters / 4)
deaths = st.lists(lengths, max_size=8).map(lambda each: np.sort(np.array(each, float)))
diagrams = st.lists(st.tuples(lengths, lengths), max_size=7).map(
    lambda bars: np.reshape(bars, (-1, 2)).cumsum(axis=1, dtype=float)
)
orders, norms = st.sampled_from([1.0, 2.0, 1.5]), st.sampled_from([math.inf, 2.0, 1.0])


@pytest.fixture(scope="module")
def fifteen():
    return Analysis(read_sequences(FOLDER / "fifteen.fa"), preset="original")


@pytest.fixture(scope="module")
def globins():
    return Analysis(read_sequences(FOLDER / "globins.fa"), model="8M")


def transport(first, second, order=1.0, norm=math.inf):
    return wasserstein_distance(first, second, order=order, internal_p=norm)


@pytest.mark.parametrize("changes", [{}, {"order": 2, "norm": 2}, {"dimension": 1}])
def test_real_diagrams_match_optimal_transport(fifteen, changes):
    run = fifteen.replace(**changes)
    order, norm = run.settings.order, run.settings.norm
    expected = [[transport(a, b, order, norm) for b in run.diagrams] for a in run.diagrams]
    np.testing.assert_allclose(run.distances.values, expected, rtol=0, atol=1e-9)


@given(st.lists(deaths, min_size=1, max_size=4), orders, norms)
def test_the_h0_recurrence_is_optimal_transport(chains, order, norm):
    rows = np.arange(len(chains))
    found = measures.wasserstein_h0(chains, order, norm)(rows, rows)
    bars = [h0_diagram(each) for each in chains]
    expected = [[transport(a, b, order, norm) for b in bars] for a in bars]
    np.testing.assert_allclose(found, expected, atol=1e-9)


@given(diagrams, diagrams, orders, norms, st.booleans())
def test_a_matching_is_optimal_and_uses_every_point_once(first, second, order, norm, at_zero):
    if at_zero:
        first[:, 0] = second[:, 0] = 0
    matching = optimal_matching(first, second, order, norm)
    assert matching.distance == pytest.approx(transport(first, second, order, norm), abs=1e-9)
    for side, bars in enumerate((first, second)):
        used = matching.pairs[:, side]
        assert sorted(used[used != DIAGONAL]) == list(range(len(bars)))


def test_diagrams_that_stall_approximate_solvers():
    with_diagonal_point, without = [[0, 0], [0, 2.5], [0, 4]], [[0, 4], [0, 2.5]]
    assert optimal_matching(with_diagonal_point, without).distance == 0
    assert optimal_matching(without, without[::-1]).distance == 0
    assert optimal_matching([], []).distance == 0
    assert optimal_matching([], without).distance == 3.25


def labelled_by_hand(embeddings, labels, first, second):
    def arrows(row):
        bars = embeddings.bars[embeddings.span(row)]
        return normalize(labels[embeddings.span(row)]) * (bars / np.mean(bars**2) ** 0.5)[:, None]

    a, b = arrows(first), arrows(second)
    # What matching two arrows saves over leaving both out.
    savings = (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - cdist(a, b, "sqeuclidean")
    best, in_run = np.zeros((2, len(a) + 1, len(b) + 1))
    in_run -= np.inf
    for i, j in np.ndindex(savings.shape):
        in_run[i + 1, j + 1] = max(in_run[i, j], best[i, j] - measures.RUN_COST) + savings[i, j]
        best[i + 1, j + 1] = max(in_run[i + 1, j + 1], best[i, j + 1], best[i + 1, j])
    return 1 - best[-1, -1] / (len(a) + len(b) - measures.RUN_COST)


@pytest.mark.parametrize("pair", [(0, 1), (3, 44), (10, 30), (20, 21), (43, 44)])
def test_labelled_equals_the_plain_recurrence(globins, pair):
    measured = all_pairs(globins.sequences, measures.labelled(globins.embeddings))
    found, features = measured.values[pair], globins.embeddings.features
    assert globins.distances.values[pair] == pytest.approx(found, abs=0.02 * (found > 0.6))
    expected = labelled_by_hand(globins.embeddings, measures.as_bytes(features), *pair)
    assert found == pytest.approx(expected, abs=1e-5)
    assert found == pytest.approx(labelled_by_hand(globins.embeddings, features, *pair), abs=1e-3)


@pytest.mark.parametrize("instructions", [None, ["avx2"], []])
def test_products_of_bytes_are_exact(instructions, monkeypatch):
    if instructions is not None:
        has = instructions.__contains__
        monkeypatch.setattr("pha_core.runtime.matrix_products.processor_has", has)
    monkeypatch.setattr(fallback, "broken_routes", set())
    random = np.random.default_rng(0)
    for *counts, size in (1, 1, 128), (1, 50, 128), (50, 1, 7), (37, 160, 128), (0, 3, 64):
        a, b = (random.choice(np.int8([-127, 3, 127]), (n, size)) for n in counts)
        np.testing.assert_array_equal(byte_products(a, b), a.astype(int) @ b.T)
    assert not fallback.broken_routes


def test_chains_taken_one_by_one_cost_the_same_as_side_by_side(globins, monkeypatch):
    measure, rows, columns = measures.labelled(globins.embeddings), np.arange(45), np.arange(2)
    together = measure(rows, columns)
    monkeypatch.setattr(recurrence, "_MOST_PADDING", 0)
    np.testing.assert_allclose(measure(rows, columns), together, atol=1e-5)


@given(st.lists(st.text("ACD", min_size=1, max_size=12), min_size=1, max_size=20))
def test_identity_is_the_edit_distance(texts):
    sequences = make_sequences(texts)
    aligner = PairwiseAligner(match_score=0, mismatch_score=-1, gap_score=-1)
    expected = [[-aligner.score(a, b) / max(len(a), len(b)) for b in texts] for a in texts]
    found = all_pairs(sequences, measures.identity(sequences))
    np.testing.assert_allclose(found.values, expected, atol=1e-12)


def test_identity_of_a_kept_alignment_reads_its_columns():
    alignment = parse_alignment(">a\nMKVLW--\n>b\nMKILW-E\n>c\n--MKVLF\n")
    values = Analysis(alignment, distance="identity").distances.values
    np.testing.assert_allclose(values[0], [0, 2 / 6, 1])


def test_length_fills_a_matrix_of_many_blocks():
    sizes = np.random.default_rng(0).permutation(300) + 1
    run = Analysis(make_sequences(["W" * size for size in sizes]), distance="length")
    np.testing.assert_array_equal(run.distances.values, np.abs(sizes[:, None] - sizes))


@pytest.mark.parametrize("distance", ["labelled", "wasserstein", "mean"])
def test_input_order_does_not_matter_and_copies_coincide(fifteen, distance):
    texts = [*fifteen.sequences.residues, fifteen.sequences.residues[4], "M"]
    forward, backward = (
        Analysis(make_sequences(each), model="8M", distance=distance).distances.values
        for each in (texts, texts[::-1])
    )
    np.testing.assert_allclose(forward, backward[::-1, ::-1], atol=1e-5)
    assert forward[4, 15] == 0
    assert (forward == 0).sum() == len(texts) + 2


@pytest.mark.parametrize("values", [[[0, 1], [2, 0]], [[1, 1], [1, 1]], [[0, -1], [-1, 0]], [[0]]])
def test_a_matrix_validates_itself(values):
    with pytest.raises(InputError):
        DistanceMatrix(("a", "b"), np.array(values))


def test_too_many_pairs_are_refused_before_embedding():
    run = Analysis(make_sequences(["MKW"] * (MAX_ALL_PAIRS + 1)), model="no/such-model")
    with pytest.raises(LimitError, match="every pair"):
        _ = run.clusters
