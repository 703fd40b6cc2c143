"""One probability from the language model and coevolution, by logistic regression.

The weights come from `benchmarks/fit_combined.py`. ESM-2's log-odds mean about the same at every
model size, so one set serves all.
"""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from pha_core.coevolution.choices import SEPARATION
from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.target import Target
from pha_core.runtime.arrays import Floats

Terms = Iterator[tuple[str, Floats]]

WEIGHTS_FILE = Path(__file__).with_name("combined_weights.json")
_USELESS_DEPTH = 0.1  # per column; below it, fitting a Potts model is not worth the time
_FAR_SEPARATION = 64  # the fitted domains say little about pairs farther apart
# Contacts come in patterns: strands pair along diagonals and helices repeat every 3 or 4 residues.
_NEIGHBOURS = {
    "beside": ((0, 1),),
    "diagonal": ((1, 1), (1, -1)),
    "strand": ((0, 2), (2, 2), (2, -2)),
    "helix": ((0, 3), (0, 4), (3, 3), (3, -3), (3, 4), (3, -4), (4, 4), (4, -4)),
}
_REACH = 4
_BEND = -2.0


def trust(depth_per_column: float) -> float:
    """The share of its full weight that coevolution gets, from 0 to 1."""
    return max(depth_per_column - _USELESS_DEPTH, 0) / (depth_per_column + 1)


def combine(target: Target, logits: Floats, potts: ContactMap | None) -> Floats:
    """Log-odds of contact."""
    weights = _weights()
    total = weigh(evidence(target, logits, potts), weights["evidence"])
    return weigh(calibration((total + total.T) / 2), weights["calibration"])


def weigh(terms: Terms, weights: dict[str, float]) -> Floats:
    return np.asarray(sum(weights[name] * values for name, values in terms))


def calibration(total: Floats) -> Terms:
    """A line with one bend: further evidence counts for less once a contact is plausible."""
    yield "constant", np.ones_like(total)
    yield "below the bend", np.minimum(total - _BEND, 0)
    yield "above the bend", np.maximum(total - _BEND, 0)


def evidence(target: Target, logits: Floats, potts: ContactMap | None) -> Terms:
    """The named matrices that are weighed."""
    apart = np.abs(np.subtract.outer(target.positions, target.positions))
    share = trust(target.depth_per_column) if potts else 0.0
    coupling = np.zeros_like(logits)
    if potts:
        distant = potts.scores[apart >= min(SEPARATION, apart.max())]
        coupling = share * (potts.scores - distant.mean()) / (distant.std() or np.inf)
    yield "constant", np.ones_like(logits)
    yield "separation", np.log(apart.clip(1, _FAR_SEPARATION))
    yield "trust", np.full_like(logits, share)
    yield "language", logits
    yield "language by trust", share * logits
    yield "coupling", coupling
    yield "strong coupling", np.maximum(coupling - share, 0)
    # Chain neighbours are coupled through their shared gaps, which says nothing about the fold.
    support = np.maximum(coupling, 0) * (apart > 2)
    for name, steps in _NEIGHBOURS.items():
        yield f"language {name}", _mean_around(np.pad(logits, _REACH, "edge"), steps)
        yield f"coupling {name}", _mean_around(np.pad(support, _REACH), steps)


def _mean_around(padded: Floats, steps: tuple[tuple[int, int], ...]) -> Floats:
    size = len(padded) - 2 * _REACH
    offsets = {each for a, b in steps for each in ((a, b), (b, a), (-a, -b), (-b, -a))}
    shifted = (padded[_REACH + a :, _REACH + b :][:size, :size] for a, b in sorted(offsets))
    return np.asarray(sum(shifted) / len(offsets))


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(WEIGHTS_FILE.read_bytes()))
