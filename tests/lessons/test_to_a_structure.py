"""What lessons 8 to 10 say, in numbers."""

import numpy as np
import pytest
from scipy.linalg import subspace_angles
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.metrics import mutual_info_score

from pha_core.coevolution.covariance import inverse_covariance
from pha_core.family.conservation import profile
from pha_core.lessons import autoencoders, contacts, covariation, fields, masking
from pha_core.lessons.fields import STATES, own_position
from pha_core.lessons.figures.contacts import subtracted_map
from pha_core.lessons.figures.covariation import information_table, large_number

CODES = fields.training_rows()
ROWS = fields.one_hot_rows(CODES)


def test_only_one_pair_of_columns_covaries():
    alignment = covariation.puzzle()
    bits = np.triu(covariation.shared_bits(alignment))
    assert np.argwhere(bits > 0.1).tolist() == [list(covariation.PAIRED)]
    oracle = mutual_info_score(*alignment.codes.T[list(covariation.PAIRED)]) / np.log(2)
    assert bits[covariation.PAIRED] == pytest.approx(oracle) == pytest.approx(1)
    assert covariation.pair_counts(alignment, 1, 4)[2].tolist() == [[0, 6], [6, 0]]


def test_no_column_is_said_to_share_nothing_with_itself():
    table = information_table(covariation.shared_bits(covariation.puzzle())).data[0].z
    assert np.isnan(table.diagonal()).all()


def test_shuffling_keeps_the_logo_and_loses_the_coupling():
    before, after = covariation.puzzle(), covariation.puzzle(covariation.MOST_SWAPS)
    assert (profile(before.codes).counts == profile(after.codes).counts).all()
    assert covariation.shared_bits(after)[4] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("bias", [-2, 0, 1.5])
@pytest.mark.parametrize("coupling", [-3, 0, 2])
def test_the_exact_probabilities_sum_to_one(coupling, bias):
    field = fields.two_positions(coupling, bias)
    partition = 4 + 2 * np.exp(coupling) + 3 * np.exp(bias)
    assert field.weights.sum() == pytest.approx(partition)
    assert field.probabilities.sum() == pytest.approx(1) == field.independent.sum()
    assert field.probabilities[field.names.index("KE")] == pytest.approx(
        np.exp(coupling) / partition
    )
    assert np.allclose(field.probabilities, field.independent) == (coupling == 0)


def test_the_partition_function_outgrows_the_universe():
    assert large_number(fields.term_count(2)) == "400"
    assert large_number(fields.term_count(100)) == "1.3 × 10¹³⁰"
    assert fields.term_count(61) < 10**80 < fields.term_count(62)


def test_self_connections_learn_to_copy():
    honest, copying = fields.train_field(False), fields.train_field(True)
    guesses = fields.per_position_softmax(ROWS @ copying.weights[-1] + copying.biases[-1])
    assert (guesses.reshape(len(CODES), -1, STATES).argmax(axis=2) == CODES).all()
    assert copying.losses[-1] < honest.losses[-1] / 10
    assert fields.self_share(honest.weights[-1]) == 0
    assert fields.self_share(copying.weights[-1]) > 0.9
    ends = [each.weights[-1][:STATES, -STATES:] for each in (honest, copying)]
    assert ends[0].argmax(axis=1).tolist() == [1, 0, 2]
    assert np.linalg.norm(ends[1]) < np.linalg.norm(ends[0]) / 2


def test_the_lines_give_eight_and_nine():
    assert (autoencoders.INPUTS @ autoencoders.small_layer(2, 1)).tolist() == [8, 9]


@pytest.mark.parametrize(
    "train",
    ["pssm", "markov_field", "copier", "gaussian", "linear_autoencoder", "categorical_autoencoder"],
)
def test_training_reaches_the_solution(train):
    fit = getattr(autoencoders, train)()
    assert fit.gap(0) > 0.4
    assert fit.gap(autoencoders.STEPS) < (0.05 if train == "markov_field" else 1e-6)
    assert fit.training.losses[-1] < fit.training.losses[0]


def test_biases_alone_learn_the_frequencies():
    biases = autoencoders.pssm().training.biases[-1]
    assert fields.per_position_softmax(biases) == pytest.approx(ROWS.mean(axis=0))


def test_the_gaussian_model_learns_minus_the_couplings_of_dca():
    couplings = inverse_covariance(CODES, STATES, np.ones(len(CODES)), autoencoders.RIDGE).dense()
    between = autoencoders.gaussian().learned[-1] * (1 - own_position())
    assert between == pytest.approx(-couplings.reshape(between.shape), abs=1e-4)


def test_the_linear_autoencoder_spans_the_subspace_of_pca():
    weights = autoencoders.linear_autoencoder().learned[-1]
    assert subspace_angles(weights, PCA(2).fit(ROWS).components_.T).max() < 1e-6


def test_the_categorical_autoencoder_reaches_a_fixed_point_of_k_means():
    centres = autoencoders.categorical_autoencoder().learned[-1].T
    labels = cdist(ROWS, centres).argmin(axis=1)
    assert centres == pytest.approx(np.array([ROWS[labels == k].mean(axis=0) for k in range(3)]))
    ends = centres.reshape(3, -1, STATES).argmax(axis=2)[:, [0, 2]]
    assert sorted(ends.tolist()) == [[0, 1], [1, 0], [2, 2]]


def test_ras_keeps_the_numbers_that_biologists_know():
    found = masking.guess_ras("8M")
    assert [found.name(k - masking.FIRST_POSITION) for k in (12, 16, 61)] == ["G12", "K16", "Q61"]
    assert found.chances.mean() > 0.2


@pytest.fixture(scope="module")
def simulation():
    return contacts.simulate()


def test_the_raw_map_follows_the_norms(simulation):
    found = simulation.maps[1000]
    for pair in contacts.ranked_pairs(found.raw)[[0, 99, 2999]]:
        assert found.raw[*pair] ** 2 == pytest.approx(contacts.norm(found, pair), rel=1e-4)


def test_the_correction_removes_a_background_of_rank_one(simulation):
    found = simulation.maps[1000]
    values = np.linalg.svd(found.average_product, compute_uv=False)
    assert values[1] < values[0] / 20
    assert simulation.precision(found.raw) < 0.5 < 0.95 < simulation.precision(found.corrected)


def test_a_shallow_alignment_fails(simulation):
    right = {depth: simulation.precision(each.corrected) for depth, each in simulation.maps.items()}
    assert right[50] < 0.25 < right[200] < 0.75 < right[500]


def test_the_best_pairs_join_the_two_ends_of_the_chain(simulation):
    pairs = contacts.ranked_pairs(simulation.maps[1000].corrected)
    assert len(simulation.distances) == 103
    assert (np.diff(pairs[:20]) > 75).any()
    assert simulation.touching(pairs[:20]).all()
    assert simulation.touching(pairs[:300]).mean() < 0.6


def test_the_three_pictures_of_the_correction_add_up_at_every_share(simulation):
    found, strongest = simulation.maps[1000], []
    for share in 0, 50, 100:
        cells = subtracted_map(found, share).data[0]
        assert np.allclose(found.raw - cells.z, contacts.partly_corrected(found, share), atol=1e-5)
        strongest.append((cells.z.max() - cells.zmin) / (cells.zmax - cells.zmin))
    assert strongest == pytest.approx([0, strongest[2] / 2, strongest[2]]) and strongest[2] > 0.3
