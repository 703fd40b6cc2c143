"""A Markov random field small enough to be summed exactly, and its training."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import softmax

from pha_core.coevolution.minimise import descend
from pha_core.coevolution.potts import PseudoLikelihood
from pha_core.lessons.toys import first_steps, spelled, toy_alignment
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import AMINO_ACIDS

LETTERS = "KEL"
STATES = len(LETTERS)
WIDTH = 3
SIZE = WIDTH * STATES
FIELD_STEPS = 10
COUPLING_PENALTY, BIAS_PENALTY = 0.5, 0.01


def one_hot_rows(codes: Ints) -> Floats:
    return np.asarray(np.eye(STATES)[codes].reshape(len(codes), -1))


@dataclass(frozen=True, eq=False)
class Field:
    """One bias per position and letter, and a symmetric matrix of couplings between those."""

    biases: Floats
    couplings: Floats

    @property
    def sequences(self) -> Ints:
        return np.array(list(product(range(STATES), repeat=len(self.biases) // STATES)))

    @property
    def weights(self) -> Floats:
        """The exponential of each possible sequence's score. Their sum is Z."""
        x = one_hot_rows(self.sequences)
        return np.asarray(np.exp(x @ self.biases + ((x @ self.couplings) * x).sum(axis=1) / 2))

    @property
    def probabilities(self) -> Floats:
        return np.asarray(self.weights / self.weights.sum())

    @property
    def independent(self) -> Floats:
        """What a PSSM with the same letter frequencies gives each sequence."""
        x = one_hot_rows(self.sequences)
        return np.asarray(np.exp(x @ np.log(self.probabilities @ x)))

    @property
    def names(self) -> list[str]:
        return spelled(self.sequences, LETTERS)


def _coupled_ends(biases: Floats, table: Floats) -> Field:
    couplings = np.zeros((len(biases), len(biases)))
    couplings[:STATES, -STATES:] = table
    return Field(biases, couplings + couplings.T)


def two_positions(coupling: float, leucine: float) -> Field:
    """`coupling` rewards K with E, either way round; `leucine` is the bias of L at position 1."""
    table = coupling * np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]])
    return _coupled_ends(np.array([0, 0, leucine, 0, 0, 0]), table)


def training_rows() -> Ints:
    """Position 2 is mostly L. Positions 1 and 3 mostly hold K and E, E and K, or L and L."""
    table = 2.5 * np.array([[0, 1, 0], [1, 0, 0], [0, 0, 1]])
    field = _coupled_ends(np.array([0.3, 0, -0.3, 0, 0, 2, 0, 0, 0]), table)
    return np.random.default_rng(0).choice(field.sequences, 300, p=field.probabilities)


@dataclass(frozen=True, eq=False)
class Training:
    """The weights, biases and loss at each step. A model may lack weights or biases."""

    weights: Floats | None
    biases: Floats | None
    losses: Floats

    def at(self, step: int) -> tuple[Floats | None, Floats | None]:
        """The weights and the biases."""
        weights, biases = (
            each if each is None else each[step] for each in (self.weights, self.biases)
        )
        return weights, biases


def first_rows(count: int) -> Alignment:
    return toy_alignment(spelled(training_rows()[:count], LETTERS))


def train_field(self_connections: bool, steps: int = FIELD_STEPS) -> Training:
    """Pseudo-likelihood from all zeros. The loss is the cross-entropy per position."""
    codes = training_rows()
    objective = PseudoLikelihood(
        codes, STATES, np.ones(len(codes)), COUPLING_PENALTY, BIAS_PENALTY, self_connections
    )
    descent = descend(objective, np.zeros(objective.size, np.float32), objective.scales())
    models = [objective.model(point) for point, *_ in first_steps(descent, steps)]
    weights = np.array([tables.dense().reshape(SIZE, SIZE) for tables, _ in models], float)
    biases = np.array([each.ravel() for _, each in models], float)
    x = one_hot_rows(codes)
    guesses = per_position_softmax(x @ weights + biases[:, None])
    return Training(weights, biases, -(x * np.log(guesses)).sum(axis=2).mean(axis=1) / WIDTH)


def per_position_softmax(logits: Floats) -> Floats:
    grouped = logits.reshape(*logits.shape[:-1], -1, STATES)
    return np.asarray(softmax(grouped, axis=-1).reshape(logits.shape))


def own_position() -> Floats:
    """1 where a weight joins a position to itself."""
    return np.kron(np.eye(WIDTH), np.ones((STATES, STATES)))


def self_share(weights: Floats) -> float:
    """The share of the summed squared weights that lies in self-connections."""
    return float((weights**2 * own_position()).sum() / ((weights**2).sum() or 1))


def term_count(length: int) -> int:
    """How many proteins of this length there are."""
    return int(len(AMINO_ACIDS) ** length)
