"""A Potts model fitted by pseudo-likelihood, as in GREMLIN, on any small alphabet.

Each column is predicted from the others: `softmax(biases[i] + sum of couplings[i, j][:, x[j]])`.
A cell that is not known is not predicted, and acts on the others as its column does on average.
"""

from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from pha_core.coevolution.minimise import add_scaled, descend, dot
from pha_core.coevolution.pairs import (
    PairTables,
    column_frequencies,
    mark_unknown,
    pair_count,
    pair_number,
)
from pha_core.errors import SettingsError
from pha_core.progress import listening, report
from pha_core.runtime.arrays import Bools, Floats, Ints, offsets_of, read_only
from pha_core.runtime.compute import thread_map, vector_kernel
from pha_core.runtime.row_sums import LANES, row_sums

FIT_STEP = "Fitting the Potts model"
_PENALTY_PER_PARTNER_STATE = 0.01
_TOLERANCE = 1e-4
_MOST_STEPS = 500


@dataclass(frozen=True, eq=False)
class PottsModel:
    """`biases` are columns by states. `losses` holds one value a step, per row and column."""

    couplings: PairTables
    biases: Floats
    losses: Floats


def fit_potts(
    codes: Ints,
    states: int,
    weights: Floats | None = None,
    *,
    known: Bools | None = None,
    coupling_penalty: float | None = None,
    bias_penalty: float = 0.01,
    self_connections: bool = False,
    tolerance: float = _TOLERANCE,
) -> PottsModel:
    """Fit rows of codes from 0 to `states - 1`, reporting the loss curve so far at each step.

    The penalties multiply the summed squares, counting each pair of columns once. The fit ends
    when the gain still expected is under `tolerance` times the gain made.
    """
    weights = np.ones(len(codes)) if weights is None else weights
    if coupling_penalty is None:
        coupling_penalty = default_penalty(codes.shape[1], states)
    objective = PseudoLikelihood(
        codes, states, weights, coupling_penalty, bias_penalty, self_connections, known
    )
    cells, caller = float(objective.depths.sum()), copy_context()
    losses: list[float] = []

    def show_curve(_: object = None) -> None:
        caller.run(report, FIT_STEP, len(losses), detail=tuple(losses))

    steps = descend(objective, objective.start(), objective.scales())
    # Reports from within a step stay points of cancellation, but show the curve instead.
    with listening(show_curve):
        for step in islice(steps, _MOST_STEPS):
            point, loss, expected = step
            losses.append(loss / cells)
            show_curve()
            if expected / cells <= tolerance * (losses[0] - losses[-1]):
                break
    return PottsModel(*objective.model(point), read_only(np.array(losses)))


def default_penalty(width: int, states: int) -> float:
    """Grows with the number of couplings that compete to explain each column."""
    return _PENALTY_PER_PARTNER_STATE * max(width - 1, 1) * (states - 1)


class PseudoLikelihood:
    """The penalised loss and its gradient, at a flat point: coupling tables, then offsets.

    An offset is a bias plus the mean field that the couplings exert. That change of variables
    leaves the optimum where it is, and makes it several times quicker to reach.
    """

    def __init__(
        self,
        codes: Ints,
        states: int,
        weights: Floats,
        coupling_penalty: float,
        bias_penalty: float,
        self_connections: bool = False,
        known: Bools | None = None,
    ) -> None:
        if not (codes.size and 0 <= codes.min() <= codes.max() < states <= LANES):
            raise SettingsError(f"Codes must be from 0 to states - 1, with {LANES} states at most.")
        depth, self.width = codes.shape
        self.states, self.self_connections = states, self_connections
        self.coupling_penalty, self.bias_penalty = coupling_penalty, bias_penalty
        self.columns = np.ascontiguousarray(codes.T, np.uint8)
        codes = mark_unknown(codes, states, known)
        self.weights = np.ascontiguousarray((states > codes.T) * weights, np.float32)
        self.depths = self.weights.sum(axis=1, keepdims=True, dtype=float)
        self.frequencies = column_frequencies(codes, states, weights).astype(np.float32)
        # The one-hot matrix, listed by row and by feature (a state, or unknown, in a column).
        features = (codes + (states + 1) * np.arange(self.width)).astype(np.int32).ravel()
        self.by_row = features, np.arange(depth + 1) * self.width
        self.by_feature = (
            np.argsort(codes.T.astype(np.uint8), axis=1, kind="stable").astype(np.int32).ravel(),
            offsets_of(np.bincount(features, minlength=self.width * (states + 1))),
        )
        self.size = pair_count(self.width) * states**2 + self.width * states
        self._mirrored = np.zeros(self.size, np.float32)

    def split(self, point: Floats) -> tuple[Floats, Floats]:
        tables, offsets = np.split(point, [self.size - self.frequencies.size])
        return tables.reshape(-1, self.states, self.states), offsets.reshape(-1, self.states)

    def start(self) -> Floats:
        """Independent columns."""
        point = np.zeros(self.size, np.float32)
        logs = np.log(self._smoothed_frequencies())
        self.split(point)[1][:] = logs - logs.mean(axis=1, keepdims=True)
        return point

    def scales(self) -> Floats:
        """The inverse curvature along each coordinate, were the columns independent."""
        shares, depth = self._smoothed_frequencies(), self.depths.max()
        spread = shares * (1 - shares) * self.depths / depth
        curvature = np.empty(self.size, np.float32)
        tables, offsets = self.split(curvature)
        first, second = np.triu_indices(self.width)
        np.multiply(2 * depth * spread[first, :, None], spread[second, None, :], out=tables)
        tables += 2 * self.coupling_penalty
        offsets[:] = depth * spread + 2 * self.bias_penalty
        return np.reciprocal(curvature, out=curvature)

    def model(self, point: Floats) -> tuple[PairTables, Floats]:
        tables, offsets = self.split(point)
        biases = offsets.copy()
        for sites in self._groups():
            field = self._mean_field(_unpack(tables, self.frequencies, sites.start, sites.stop))
            biases[sites] -= field[: biases[sites].size].reshape(-1, self.states)
        return PairTables(self.width, tables), read_only(biases)

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        gradient = np.empty(self.size, np.float32)
        losses = thread_map(partial(self._group, point, gradient), self._groups(), FIT_STEP)
        couplings = point[: self.size - self.frequencies.size]
        gradient += self._mirrored
        add_scaled(gradient[: len(couplings)], couplings, 2 * self.coupling_penalty)
        return sum(losses) + self.coupling_penalty * dot(couplings, couplings), gradient

    def _smoothed_frequencies(self) -> Floats:
        counts = self.frequencies * self.depths
        return np.asarray((counts + 0.1) / (self.depths + 0.1 * self.states))

    def _mean_field(self, couplings: Floats) -> Floats:
        """That of a row which is unknown throughout."""
        return np.asarray(couplings[self.states :: self.states + 1].sum(axis=0))

    def _groups(self) -> list[slice]:
        """As many columns as fill one vector; their couplings then stay in the cache."""
        size = LANES // self.states
        return [slice(k, min(k + size, self.width)) for k in range(0, self.width, size)]

    def _group(self, point: Floats, gradient: Floats, sites: slice) -> float:
        """The loss of predicting these columns; writes their share of the gradient."""
        (tables, offsets), (table_slopes, offset_slopes) = self.split(point), self.split(gradient)
        used, observed = offsets[sites].size, self.columns[sites]
        couplings = _unpack(tables, self.frequencies, sites.start, sites.stop)
        biases = np.zeros(LANES, np.float32)
        biases[:used] = offsets[sites].ravel() - self._mean_field(couplings)[:used]
        odds = row_sums(couplings, *self.by_row)
        _relative_logits(odds, biases, observed, self.states)
        np.exp(odds, out=odds)
        loss = _to_residuals(odds, observed, self.states, self.weights[sites])
        slopes = row_sums(odds, *self.by_feature)
        # Every row has one feature in the first column, so those features sum to all rows.
        bias_slopes = slopes[: self.states + 1].sum(axis=0) + 2 * self.bias_penalty * biases
        offset_slopes[sites] = bias_slopes[:used].reshape(-1, self.states)
        _centre(slopes, self.frequencies, bias_slopes)
        mirrored = self.split(self._mirrored)[0]
        _pack(slopes, sites.start, sites.stop, self.self_connections, table_slopes, mirrored)
        return loss + self.bias_penalty * dot(biases, biases)


@vector_kernel
def _unpack(tables: Floats, frequencies: Floats, start: int, stop: int) -> Floats:
    """Features by lanes, where a lane is a state in one of the columns `start` to `stop`."""
    width, states = frequencies.shape
    couplings = np.zeros((width * (states + 1), LANES), np.float32)
    for j in range(width):
        for i in range(start, stop):
            table = tables[pair_number(min(i, j), max(i, j), width)]
            lane = np.uint64((i - start) * states)
            for b in range(states):
                target = couplings[j * (states + 1) + b]
                if j < i:
                    for a in range(np.uint64(states)):
                        target[lane + a] = table[b, a]
                else:
                    for a in range(np.uint64(states)):
                        target[lane + a] = table[a, b]
        unknown = couplings[j * (states + 1) + states]
        for b in range(states):
            share, source = frequencies[j, b], couplings[j * (states + 1) + b]
            for a in range(LANES):
                unknown[a] += share * source[a]
    return couplings


@vector_kernel
def _pack(
    slopes: Floats, start: int, stop: int, own: bool, tables: Floats, mirrored: Floats
) -> None:
    """A pair gets a slope from each of its columns; two arrays keep the threads apart."""
    states = tables.shape[1]
    width = len(slopes) // (states + 1)
    for j in range(width):
        for i in range(start, stop):
            pair = pair_number(min(i, j), max(i, j), width)
            lane = np.uint64((i - start) * states)
            for b in range(states):
                source = slopes[j * (states + 1) + b]
                if j < i:
                    for a in range(np.uint64(states)):
                        mirrored[pair, b, a] = source[lane + a]
                else:
                    for a in range(np.uint64(states)):
                        tables[pair, a, b] = source[lane + a]
            if i == j:
                for a in range(states):
                    for b in range(a + 1):
                        mean = (tables[pair, a, b] + tables[pair, b, a]) / 2 if own else 0
                        tables[pair, a, b] = tables[pair, b, a] = mean


@vector_kernel
def _centre(slopes: Floats, frequencies: Floats, bias_slopes: Floats) -> None:
    """A state also acts, by its share, through the unknown cells and through the mean field."""
    width, states = frequencies.shape
    for j in range(width):
        shared = slopes[j * (states + 1) + states] - bias_slopes
        for b in range(states):
            share, target = frequencies[j, b], slopes[j * (states + 1) + b]
            for lane in range(LANES):
                target[lane] += share * shared[lane]


@vector_kernel
def _relative_logits(fields: Floats, biases: Floats, observed: Ints, states: int) -> None:
    """Add the biases and subtract the observed state's logit, short of overflowing `exp`."""
    for row in range(len(fields)):
        for site in range(len(observed)):
            lane = np.uint64(site * states)
            seen = lane + observed[site, row]
            level = fields[row, seen] + biases[seen]
            for a in range(lane, lane + np.uint64(states)):
                fields[row, a] = min(fields[row, a] + biases[a] - level, np.float32(80))


@vector_kernel
def _to_residuals(odds: Floats, observed: Ints, states: int, weights: Floats) -> float:
    """Turn odds into weighted predicted minus observed, and return the cross-entropy."""
    loss = 0.0
    for row in range(len(odds)):
        for site in range(len(observed)):
            lane = np.uint64(site * states)
            total = np.float32(0)
            for a in range(lane, lane + np.uint64(states)):
                total += odds[row, a]
            weight = weights[site, row]
            share = weight / total
            for a in range(lane, lane + np.uint64(states)):
                odds[row, a] *= share
            odds[row, lane + observed[site, row]] -= weight
            loss += weight * np.log(total)
    return loss
