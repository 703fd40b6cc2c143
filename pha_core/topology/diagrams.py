"""Persistence diagrams of residue clouds: rows of (birth, death), without the essential bar."""

from importlib.util import find_spec

import numpy as np

from pha_core.errors import UnavailableError
from pha_core.runtime.arrays import Floats, euclidean, read_only
from pha_core.topology.spanning_tree import spanning_tree


def h0_diagram(deaths: Floats) -> Floats:
    return read_only(np.column_stack([np.zeros(len(deaths)), deaths]))


def point_distances(points: Floats) -> Floats:
    """Euclidean distances between all rows, which keep their precision far from the origin."""
    return euclidean(points - points.mean(axis=0, dtype=np.float64))


def check_gudhi() -> None:
    if find_spec("gudhi") is None:
        raise UnavailableError(
            "Loops and voids need the library GUDHI, which pip does not have for Linux on ARM. "
            "Use dimension 0, or install GUDHI another way."
        )


def persistence_diagram(points: Floats, dimension: int) -> Floats:
    """The Vietoris-Rips diagram of one dimension, shortest bar first."""
    if dimension == 0:
        return h0_diagram(np.sort(spanning_tree(points)[1][1:]))
    if len(points) < 2 * dimension + 2:
        return read_only(np.empty((0, 2)))
    check_gudhi()
    from gudhi.sklearn import RipsPersistence

    rips = RipsPersistence(dimension, input_type="full distance matrix", homology_coeff_field=2)
    bars = np.asarray(rips.fit_transform([point_distances(points)])[0], np.float64)
    return read_only(bars[np.argsort(bars[:, 1] - bars[:, 0], kind="stable")])
