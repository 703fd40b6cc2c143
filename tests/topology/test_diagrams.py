import gudhi
import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist

from pha_core import Analysis, read_sequences
from pha_core.analysis.single_proteins import alone, cloud_of, diagram_of
from pha_core.embedding.diagrams import LONGEST_CHAIN
from pha_core.errors import LimitError
from pha_core.examples import FOLDER
from pha_core.formats import make_sequences
from pha_core.topology import spanning_tree
from pha_core.topology.diagrams import persistence_diagram
from pha_core.topology.protein import residue_cloud


@pytest.fixture(scope="module")
def myoglobin():
    return Analysis(read_sequences(FOLDER / "myoglobin.fa"), preset="original")


def finite_and_sorted(bars):
    bars = bars[np.isfinite(bars[:, 1])]
    return bars[np.lexsort(bars.round(4).T)]


def test_myoglobin_equals_the_simplex_tree(myoglobin):
    points = myoglobin.states(0).astype(float)
    tree = gudhi.RipsComplex(distance_matrix=cdist(points, points)).create_simplex_tree(1)
    tree.collapse_edges(nb_iterations=10)  # keeps the persistence, and saves 2 GB
    tree.expansion(3)
    tree.compute_persistence(homology_coeff_field=2)
    for dimension in range(3):
        expected = finite_and_sorted(tree.persistence_intervals_in_dimension(dimension))
        found = finite_and_sorted(diagram_of(alone(myoglobin, 0, dimension)))
        assert len(found) > 20
        np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("tokens", [False, True])
def test_each_named_bar_is_the_distance_between_its_residues(myoglobin, tokens):
    protein = alone(myoglobin.replace(keep_end_tokens=tokens), 0)
    cloud, residues = cloud_of(protein), protein.sequences.residues[0]
    np.testing.assert_allclose(cloud.h0, diagram_of(protein))
    np.testing.assert_allclose(cloud.distances[cloud.owners, cloud.parents], cloud.h0[:, 1], 1e-5)
    assert cloud.names[list(cloud.positions).index(10)] == f"{residues[9]}10"
    assert ("token" in cloud.bar_names[-1]) == tokens


def test_a_long_chain_is_mapped_at_intervals():
    cloud = residue_cloud(
        ["A"] * 1500, np.arange(1500), np.random.default_rng(0).normal(size=(1500, 4))
    )
    assert len(cloud.h0) == 1499
    assert cloud.distances.shape == (500, 500)


def test_a_tree_found_block_by_block_is_the_minimal_one(monkeypatch):
    monkeypatch.setattr(spanning_tree, "_MOST_AT_ONCE", 100)
    monkeypatch.setattr(spanning_tree, "_BLOCK", 40)
    points = np.random.default_rng(0).integers(0, 6, (330, 3)).astype(float)  # ties and copies
    parents, edges = spanning_tree.spanning_tree(points)
    np.testing.assert_allclose(np.sort(edges[1:]), linkage(points, "single")[:, 2])
    for _ in range(9):
        parents = parents[parents]
    assert not parents.any()


def test_a_circle_has_one_loop():
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    bars = persistence_diagram(np.column_stack([np.cos(angles), np.sin(angles)]), 1)
    np.testing.assert_allclose(bars, [[2 * np.sin(np.pi / 12), np.sqrt(3)]], atol=1e-6)


@pytest.mark.parametrize("dimension", [0, 1, 2])
def test_one_point_has_no_finite_bar(dimension):
    assert persistence_diagram(np.ones((1, 5)), dimension).shape == (0, 2)


def test_voids_of_a_long_chain_are_refused_by_name():
    sequences = make_sequences({"giant": "MK" * LONGEST_CHAIN[2]})
    with pytest.raises(LimitError, match="giant"):
        _ = Analysis(sequences, model="8M", dimension=2).diagrams
