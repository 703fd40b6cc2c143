"""Models that all rebuild a one-hot alignment, each trained by gradient descent and also solved."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.special import softmax

from pha_core.coevolution.pairs import column_frequencies
from pha_core.family.pca import pca
from pha_core.lessons.fields import (
    COUPLING_PENALTY,
    SIZE,
    STATES,
    WIDTH,
    Field,
    Training,
    one_hot_rows,
    own_position,
    per_position_softmax,
    train_field,
    training_rows,
)
from pha_core.runtime.arrays import Floats

STEPS = 20
RIDGE = 0.1
INPUTS = np.array([2.0, 1.0])
# Updates made by each shown step: few at first, where the most happens.
_UPDATES = np.round(np.linspace(0, 1, STEPS + 1) ** 3 * 600 + np.arange(STEPS + 1)).astype(int)


@dataclass(frozen=True, eq=False)
class Fit:
    """`solution` is found without training, and is shaped like one step of `learned`."""

    training: Training
    solution: Floats

    @property
    def learned(self) -> Floats:
        """At each step, the weights, or else the biases as one column."""
        weights, biases = self.training.weights, self.training.biases
        return weights if weights is not None else np.asarray(biases)[:, :, None]

    def gap(self, step: int) -> float:
        """The largest difference between a trained value and the solution's."""
        return float(np.abs(self.learned[step] - self.solution).max())


def small_layer(first: float, second: float) -> Floats:
    """The weights of the matrix product; the two given are those that leave the second input."""
    return np.array([[3.0, 4.0], [first, second]])


def _descend(
    objective: Callable[[Floats, float], tuple[float, Floats]], start: Floats, rate: float
) -> tuple[Floats, Floats]:
    """Points and losses at the shown steps. `objective` is also told the share of work done."""
    points, losses = [start], []
    for update in range(_UPDATES[-1] + 1):
        loss, gradient = objective(points[-1], update / _UPDATES[-1])
        points.append(points[-1] - rate * gradient)
        losses.append(loss)
    return np.array(points)[_UPDATES], np.array(losses)[_UPDATES]


def _data(centred: bool = False) -> Floats:
    x = one_hot_rows(training_rows())
    return x - x.mean(axis=0) if centred else x


def pssm() -> Fit:
    codes, shares = training_rows(), _data().mean(axis=0)

    def objective(biases: Floats, _: float) -> tuple[float, Floats]:
        guesses = per_position_softmax(biases)
        return float(-shares @ np.log(guesses) / WIDTH), guesses - shares

    biases, losses = _descend(objective, np.zeros(SIZE), 0.5)
    logs = np.log(column_frequencies(codes, STATES, np.ones(len(codes))))
    return Fit(Training(None, biases, losses), (logs - logs.mean(axis=1)[:, None]).reshape(-1, 1))


def markov_field() -> Fit:
    """Pseudo-likelihood, beside the true likelihood with Z summed over all 27 sequences."""
    x, between = _data(), 1 - own_position()
    # Pseudo-likelihood meets each pair twice, so the same pull needs half the penalty here.
    penalty = COUPLING_PENALTY / 2 / len(x)

    def field(point: Floats) -> Field:
        couplings = point[SIZE:].reshape(SIZE, SIZE) * between
        return Field(point[:SIZE], couplings + couplings.T)

    def objective(point: Floats) -> tuple[float, Floats]:
        model = field(point)
        every = one_hot_rows(model.sequences)
        seen = (x @ every.T == WIDTH).mean(axis=0)
        excess = (every.T * (model.probabilities - seen)) @ every
        loss = -seen @ np.log(model.probabilities) + penalty * (model.couplings**2).sum() / 2
        slopes = (excess + 2 * penalty * model.couplings) * between
        return float(loss), np.concatenate([excess.diagonal(), slopes.ravel()])

    best = minimize(objective, np.zeros(SIZE + SIZE**2), jac=True, method="L-BFGS-B", tol=1e-14)
    return Fit(train_field(False, STEPS), field(best.x).couplings)


def _linear_layer(reward: float) -> Fit:
    """The ridge is what a little noise on the inputs adds to their covariance."""
    x, identity = _data(centred=True), np.eye(SIZE)
    covariance = x.T @ x / len(x) + RIDGE * identity

    def objective(weights: Floats, _: float) -> tuple[float, Floats]:
        pull = covariance @ (weights - identity)
        loss = ((weights - identity) * pull).sum() - 2 * reward * weights.trace()
        return float(loss), 2 * (pull - reward * identity)

    weights, losses = _descend(objective, np.zeros((SIZE, SIZE)), 0.2)
    return Fit(Training(weights, None, losses), identity + reward * np.linalg.inv(covariance))


def copier() -> Fit:
    return _linear_layer(reward=0)


def gaussian() -> Fit:
    return _linear_layer(reward=1)


def linear_autoencoder() -> Fit:
    """Any two axes of PCA's plane do as well, so PCA's own are turned to face the trained ones."""
    x = _data(centred=True)

    def objective(weights: Floats, _: float) -> tuple[float, Floats]:
        errors = x @ weights @ weights.T - x
        slopes = 2 * (x.T @ errors + errors.T @ x) @ weights / len(x)
        return float((errors**2).sum() / len(x)), slopes

    weights, losses = _descend(objective, np.random.default_rng(0).normal(0, 0.1, (SIZE, 2)), 0.1)
    axes = np.asarray(pca(x, 2).loadings)
    return Fit(Training(weights, None, losses), axes @ orthogonal_procrustes(axes, weights[-1])[0])


def categorical_autoencoder() -> Fit:
    """Logits are negative squared distances over a temperature that falls from 1 to 0.001.

    The solution is what k-means reaches from the trained centres.
    """
    x = _data()

    def objective(weights: Floats, done: float) -> tuple[float, Floats]:
        temperature = 0.001**done
        shares = softmax(-cdist(x, weights.T, "sqeuclidean") / temperature, axis=1)
        errors = shares @ weights.T - x
        blame = errors @ weights
        logit_slopes = shares * (blame - (shares * blame).sum(axis=1, keepdims=True))
        through_logits = 2 * (x.T @ logit_slopes - weights * logit_slopes.sum(axis=0)) / temperature
        slopes = 2 * (errors.T @ shares + through_logits) / len(x)
        return float((errors**2).sum() / len(x)), slopes

    start = x.mean(axis=0)[:, None] + np.random.default_rng(0).normal(0, 0.1, (SIZE, 3))
    weights, losses = _descend(objective, start, 0.2)
    return Fit(Training(weights, None, losses), kmeans2(x, weights[-1].T, minit="matrix")[0].T)
