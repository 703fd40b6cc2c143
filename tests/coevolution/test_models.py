import numpy as np
import pytest
import torch
from sklearn.metrics import mutual_info_score

from pha_core.coevolution.covariance import inverse_covariance, mutual_information
from pha_core.coevolution.pairs import average_product, pair_frequencies
from pha_core.coevolution.potts import FIT_STEP, PseudoLikelihood, fit_potts
from pha_core.errors import CancelledError, SettingsError
from pha_core.progress import listening


def sample(depth, width, states, seed=0):
    rng = np.random.default_rng(seed)
    codes = rng.integers(0, states, (depth, width))
    codes[: depth // 2, -1] = codes[: depth // 2, 0]
    return codes, rng.uniform(0.2, 1, depth)


def one_hot(codes, states):
    return np.eye(states)[codes].reshape(len(codes), -1)


def filled_in(codes, states, weights, known):
    """One-hot rows with zeros for unknown cells, and the same with their column's mean there."""
    hot = np.eye(states)[codes] * known[..., None]
    means = np.tensordot(weights, hot, 1) / (weights @ known)[:, None]
    return (each.reshape(len(codes), -1) for each in (hot, hot + ~known[..., None] * means))


def dense_loss(codes, weights, couplings, biases, coupling_penalty, bias_penalty, known=None):
    """The textbook loss in double precision; `couplings` is (column, state, column, state)."""
    width, states = biases.shape
    known = np.ones(codes.shape, bool) if known is None else known
    hot, given = map(torch.tensor, filled_in(codes, states, weights, known))
    logits = (given @ couplings.reshape(width * states, -1)).reshape(-1, width, states) + biases
    loss = -torch.tensor(weights) @ (hot * logits.log_softmax(2).flatten(1)).sum(1)
    squares = couplings.square().sum((1, 3)).triu().sum()
    return loss + coupling_penalty * squares + bias_penalty * biases.square().sum()


@pytest.mark.parametrize(
    ("width", "states", "own"), [(7, 21, False), (25, 3, False), (4, 3, True), (3, 40, False)]
)
@pytest.mark.parametrize("missing", [0, 0.3])
def test_loss_and_gradient_agree_with_autograd(width, states, own, missing):
    codes, weights = sample(30, width, states)
    known = np.random.default_rng(2).random(codes.shape) >= missing
    objective = PseudoLikelihood(codes, states, weights, 0.7, 0.3, own, known)
    first, second = np.triu_indices(width)
    diagonal = torch.tensor(first == second)[:, None, None]

    def allowed(tables):
        return torch.where(diagonal, own * (tables + tables.mT) / 2, tables)

    point = np.random.default_rng(1).normal(0, 0.3, objective.size).astype(np.float32)
    tables, offsets = objective.split(point)
    tables[:] = allowed(torch.tensor(tables)).numpy()
    leaves = [torch.tensor(x, dtype=torch.float64, requires_grad=True) for x in (tables, offsets)]
    couplings = torch.zeros(width, width, states, states, dtype=torch.float64)
    couplings[first, second] = allowed(leaves[0])
    couplings = couplings + couplings.permute(1, 0, 3, 2) * (1 - torch.eye(width))[..., None, None]
    _, given = filled_in(codes, states, weights, known)
    shares = torch.tensor(weights @ given / weights.sum()).reshape(width, states)
    biases = leaves[1] - torch.einsum("ijab,jb->ia", couplings, shares)
    expected = dense_loss(codes, weights, couplings.permute(0, 2, 1, 3), biases, 0.7, 0.3, known)
    expected.backward()

    loss, gradient = objective(point)
    assert loss == pytest.approx(expected.item(), rel=1e-5)
    for ours, leaf in zip(objective.split(gradient), leaves, strict=True):
        np.testing.assert_allclose(ours, leaf.grad, atol=1e-4)


def test_unknown_cells_stand_at_their_mean_in_the_covariance():
    codes, weights = sample(80, 5, 4)
    known = np.random.default_rng(2).random(codes.shape) >= 0.3
    _, given = filled_in(codes, 4, weights, known)
    inverse = np.linalg.inv(np.cov(given.T, aweights=weights, bias=True) + 0.1 * np.eye(20))
    expected = -inverse.reshape(5, 4, 5, 4) * (1 - np.eye(5))[:, None, :, None]
    found = inverse_covariance(codes, 4, weights, 0.1, known)
    np.testing.assert_allclose(found.dense(), expected, atol=1e-4)


def test_the_fit_reaches_the_optimum_of_the_textbook_loss():
    codes, weights = sample(120, 6, 4)
    model = fit_potts(codes, 4, weights, coupling_penalty=1.0)
    others = (1 - torch.eye(6))[:, None, :, None]
    free = torch.zeros(6, 4, 6, 4, dtype=torch.float64, requires_grad=True)
    biases = torch.zeros(6, 4, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([free, biases], max_iter=400, line_search_fn="strong_wolfe")

    def loss():
        optimiser.zero_grad()
        couplings = (free + free.permute(2, 3, 0, 1)) * others
        value = dense_loss(codes, weights, couplings, biases, 1.0, 0.01)
        value.backward()
        return value

    optimiser.step(loss)
    best = ((free + free.permute(2, 3, 0, 1)) * others).detach()
    exact = fit_potts(codes, 4, weights, coupling_penalty=1.0, tolerance=0)
    np.testing.assert_allclose(exact.couplings.dense(), best, atol=0.005)
    ours = (torch.tensor(x, dtype=torch.float64) for x in (model.couplings.dense(), model.biases))
    reached = dense_loss(codes, weights, *ours, 1.0, 0.01).item()
    assert reached == pytest.approx(loss().item(), rel=1e-4)
    assert model.losses[-1] == pytest.approx(reached / weights.sum() / 6, rel=1e-5)
    assert (np.diff(model.losses) < 0).all()


def test_self_connections_learn_to_copy():
    codes, _ = sample(60, 4, 3)
    honest, cheating = (fit_potts(codes, 3, self_connections=own) for own in (False, True))
    assert not honest.couplings.pair(1, 1).any()
    assert (cheating.couplings.pair(1, 1).argmax(axis=1) == np.arange(3)).all()
    assert cheating.losses[-1] < honest.losses[-1] / 5


def test_the_loss_curve_is_live_and_the_fit_can_be_cancelled():
    codes, curves = sample(60, 8, 5)[0], []

    def listen(progress):
        assert progress.step == FIT_STEP
        curves.append(progress.detail)
        if len(progress.detail) == 3:
            raise CancelledError

    with pytest.raises(CancelledError), listening(listen):
        fit_potts(codes, 5)
    assert curves[-1] == tuple(fit_potts(codes, 5).losses[:3])


@pytest.mark.parametrize("codes", [np.zeros((1, 1), int), np.ones((5, 3), int)])
def test_constant_columns_give_a_finite_model(codes):
    model = fit_potts(codes, 3)
    assert np.isfinite(model.couplings.tables).all()
    assert (model.biases.argmax(axis=1) == codes[0]).all()


def test_codes_outside_the_alphabet_are_refused():
    with pytest.raises(SettingsError, match="Codes must be"):
        fit_potts(np.array([[0, 3]]), 3)


def test_inverse_covariance_agrees_with_numpy_even_with_unseen_states():
    codes, weights = sample(40, 6, 21)
    covariance = np.cov(one_hot(codes, 21).T, aweights=weights, bias=True)
    expected = -np.linalg.inv(covariance + 0.2 * np.eye(126)).reshape(6, 21, 6, 21)
    expected[range(6), :, range(6)] = 0
    ours = inverse_covariance(codes, 21, weights, 0.2).dense()
    np.testing.assert_allclose(ours, expected, atol=1e-5)


def test_mutual_information_agrees_with_scikit_learn():
    codes, _ = sample(200, 5, 4)
    bits = mutual_information(codes, 4, np.ones(200), counted=3)
    for i, j in zip(*np.triu_indices(5, 1), strict=True):
        kept = codes[(codes[:, [i, j]] < 3).all(axis=1)]
        expected = mutual_info_score(kept[:, i], kept[:, j]) / np.log(2) * len(kept) / 200
        assert bits[i, j] == bits[j, i] == pytest.approx(expected, abs=1e-6)


def test_pair_tables_are_oriented_and_reduce_to_norms():
    codes, weights = sample(50, 4, 3)
    hot = one_hot(codes, 3)
    expected = ((hot.T * weights) @ hot / weights.sum()).reshape(4, 3, 4, 3)
    tables = pair_frequencies(codes, 3, weights)
    np.testing.assert_allclose(tables.dense(), expected, atol=1e-7)
    np.testing.assert_allclose(tables.pair(3, 1), expected[3, :, 1], atol=1e-7)
    norms = np.linalg.norm(expected[:, :2, :, :2], axis=(1, 3)) * (1 - np.eye(4))
    np.testing.assert_allclose(tables.norms(2), norms, atol=1e-6)


def test_average_product_is_the_background_of_noisy_columns():
    noise = np.linspace(1, 3, 200)
    raw = np.outer(noise, noise) * (1 - np.eye(200))
    np.testing.assert_allclose(average_product(raw), raw, rtol=0.02)
    assert not average_product(np.zeros((3, 3))).any()
