"""Two ways to flatten data: keep the variance (PCA), or keep the distances (MDS)."""

from dataclasses import dataclass

import numpy as np

from pha_core.family.mds import mds_steps
from pha_core.family.pca import pca
from pha_core.lessons import trees
from pha_core.lessons.toys import first_steps
from pha_core.runtime.arrays import Floats, Ints, euclidean

MOST_STEPS = 40
TILT = 35


def tilted_cloud() -> Floats:
    """Centred points whose first principal component lies at exactly `TILT` degrees."""
    scores = pca(np.random.default_rng(4).normal(size=(40, 2)) * (2.0, 0.75), 2).scores
    return np.asarray(scores @ np.array([direction(TILT), direction(TILT + 90)]))


def direction(degrees: float) -> Floats:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


@dataclass(frozen=True, eq=False)
class Shadow:
    """Points rebuilt from one axis. `kept` and `error` are shares of the whole variance."""

    points: Floats
    degrees: float
    rebuilt: Floats
    kept: float
    error: float


def shadow(points: Floats, degrees: float) -> Shadow:
    rebuilt = np.outer(points @ direction(degrees), direction(degrees))
    total, kept, error = (np.square(each).sum() for each in (points, rebuilt, points - rebuilt))
    return Shadow(points, degrees, rebuilt, float(kept / total), float(error / total))


@dataclass(frozen=True, eq=False)
class Scaling:
    """`layouts` are steps by points by two axes, from a random start."""

    distances: Floats
    groups: Ints
    names: tuple[str, ...]
    layouts: Floats
    stresses: Floats


def scaling(five: bool) -> Scaling:
    """Of the five sequences of the tree lesson, or of three groups with six features each."""
    random = np.random.default_rng(3)
    groups = np.arange(5) if five else np.repeat(range(3), 8)
    features = 1.6 * random.normal(size=(5, 6))[groups] + 0.6 * random.normal(size=(len(groups), 6))
    distances = trees.differences() if five else euclidean(features)
    steps = first_steps(mds_steps(distances, random.normal(size=(len(groups), 2))), MOST_STEPS)
    layouts, stresses = map(np.array, zip(*steps, strict=True))
    return Scaling(distances, groups, trees.NAMES if five else (), layouts, stresses)
