"""Data on which it matters whether a picture keeps all distances or only the neighbours."""

import numpy as np

from pha_core.family.joining import join_all
from pha_core.family.projection import Method, Projection, project
from pha_core.family.rooting import root_at_midpoint
from pha_core.family.space import Space, feature_space
from pha_core.lessons.toys import unit
from pha_core.runtime.arrays import Floats, Ints, euclidean
from pha_core.types.tree import Tree

EIGHT = np.array(
    [(0, 0), (1.4, 0.2), (0.4, 1.3), (2.6, 4.3), (4.0, 4.6), (3.0, 5.7), (7.8, 0.2), (7.9, 1.6)]
)
APART = euclidean(EIGHT)
GROUPS = np.repeat(range(4), 20)
# A larger prime would share its factor with no other integer here, and so have no neighbours.
PRIMES = np.array([n for n in range(2, 251) if (n % np.arange(2, n)).all()])
INTEGERS = np.array([n for n in range(2, 501) if not (n % PRIMES).all()])


def similarity(sigma: float) -> Floats:
    """Between each two of `EIGHT`."""
    return np.exp(-np.square(APART) / (2 * sigma**2))


def _space(name: str, features: Floats) -> Space:
    return feature_space(name, tuple(map(str, range(len(features)))), features)


def four_groups() -> Space:
    """In ten dimensions. The first two lie close, and the last is far and five times as wide."""
    centres = np.zeros((4, 10))
    centres[:, :3] = (0, 0, 0), (0, 0, 4), (11, 0, 0), (5, 20, 0)
    widths = np.array([0.5, 0.5, 0.5, 2.5])[GROUPS, None]
    noise = np.random.default_rng(0).normal(size=(len(GROUPS), 10))
    return _space("ten features", centres[GROUPS] + widths * noise)


def group_view(method: Method, neighbours: int) -> Projection:
    return project(four_groups(), method, 2, neighbours)


def group_tree() -> Tree:
    space = four_groups()
    return root_at_midpoint(join_all(space.distances, space.ids))


def factor_table(integers: Ints = INTEGERS) -> Floats:
    """A 1 for each of `PRIMES` that divides each integer."""
    return np.asarray(integers[:, None] % PRIMES == 0, float)


def integer_view(method: Method) -> Projection:
    """Rows have unit length, so that distance follows the share of factors in common."""
    return project(_space("prime factors", unit(factor_table())), method, 2, 30)
