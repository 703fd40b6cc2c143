"""Columns that vary together, and a Markov random field small enough to be summed exactly."""

from dataclasses import dataclass
from itertools import islice, product

import numpy as np
from scipy.special import softmax

from pha_core.alignment.alignment import GAP_CODE, Alignment
from pha_core.arrays import Floats, Ints
from pha_core.coevolution.covariance import mutual_information
from pha_core.coevolution.minimise import descend
from pha_core.coevolution.potts import PseudoLikelihood
from pha_core.lessons.toys import spelled, toy_alignment

LETTERS = "KEL"
STATES = len(LETTERS)
WIDTH = 3
FIELD_STEPS = 10
COUPLING_PENALTY, BIAS_PENALTY = 0.5, 0.01
PAIRED = (1, 4)
# No two of these columns say much about each other, except those in `PAIRED`.
_COLUMNS = (
    "GGGGGGGGGGGG",
    "KEEKEKKEKEEK",
    "LVLVVLLLVVLV",
    "SSTTSTSTSTST",
    "EKKEKEEKEKKE",
    "FWFFFWFWWWFW",
)
# Rows that trade letters, chosen so that no other pair of columns covaries at the end.
_SWAPS = ((7, 5), (10, 0), (9, 11))
MOST_SWAPS = len(_SWAPS)


def puzzle(swaps: int = 0) -> Alignment:
    """Twelve rows. Each swap exchanges two letters within the second of the paired columns."""
    columns = [list(column) for column in _COLUMNS]
    shuffled = columns[PAIRED[1]]
    for first, second in _SWAPS[:swaps]:
        shuffled[first], shuffled[second] = shuffled[second], shuffled[first]
    return toy_alignment(["".join(row) for row in zip(*columns, strict=True)])


def shared_bits(alignment: Alignment) -> Floats:
    return mutual_information(alignment.codes, GAP_CODE + 1, np.ones(len(alignment)), GAP_CODE)


def pair_counts(alignment: Alignment, first: int, second: int) -> tuple[str, str, Ints]:
    """The letters of each column, and how many rows hold each pair of them."""
    (left, rows), (right, columns) = (
        np.unique(alignment.letters[:, k], return_inverse=True) for k in (first, second)
    )
    counts = np.zeros((len(left), len(right)), np.int64)
    np.add.at(counts, (rows, columns), 1)
    return left.tobytes().decode(), right.tobytes().decode(), counts


def one_hot_rows(codes: Ints) -> Floats:
    return np.asarray(np.eye(STATES)[codes].reshape(len(codes), -1))


def every_sequence(width: int) -> Ints:
    return np.array(list(product(range(STATES), repeat=width)))


@dataclass(frozen=True, eq=False)
class Field:
    """One bias per position and letter, and a symmetric matrix of couplings between those."""

    biases: Floats
    couplings: Floats

    @property
    def sequences(self) -> Ints:
        return every_sequence(len(self.biases) // STATES)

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


def first_rows(count: int) -> Alignment:
    return toy_alignment(spelled(training_rows()[:count], LETTERS))


def train_field(self_connections: bool, steps: int = FIELD_STEPS) -> Training:
    """Pseudo-likelihood from all zeros. The loss is the cross-entropy per position."""
    codes = training_rows()
    objective = PseudoLikelihood(
        codes, STATES, np.ones(len(codes)), COUPLING_PENALTY, BIAS_PENALTY, self_connections
    )
    descent = descend(objective, np.zeros(objective.size, np.float32), objective.scales())
    models = [objective.model(point) for point, *_ in islice(descent, steps + 1)]
    models += models[-1:] * (steps + 1 - len(models))
    size = WIDTH * STATES
    weights = np.array([tables.dense().reshape(size, size) for tables, _ in models], float)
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


def sequence_counts(lengths: Ints) -> Floats:
    """The base-10 logarithm of the number of proteins of each length."""
    return np.asarray(lengths * np.log10(GAP_CODE))


def term_count(length: int) -> str:
    power = float(sequence_counts(np.array(length)))
    if power < 7:
        return f"{GAP_CODE**length:,}"
    raised = str(int(power)).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{10 ** (power % 1):.1f} × 10{raised}"
