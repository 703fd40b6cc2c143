from itertools import pairwise

import gudhi
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN, AgglomerativeClustering
from sklearn.metrics import silhouette_samples

from pha_core.clustering.clusters import find_clusters
from pha_core.clustering.hierarchy import number_by_appearance
from pha_core.clustering.sweep import sweep_epsilon
from pha_core.distances.registry import KINDS, Landmarks
from pha_core.errors import SettingsError
from pha_core.settings import Settings
from pha_core.types.distance_matrix import DistanceMatrix

# On a small grid, ties and copies are common.
grids = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=14)


def matrix_of(points):
    return DistanceMatrix(tuple(map(str, range(len(points)))), cdist(points, points))


def blobs(sizes, spread=0.05, seed=0):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(seed).normal(0, spread, (len(labels), len(sizes)))
    return matrix_of(np.eye(len(sizes))[labels] + noise), labels


def middles(sweep):
    return (sweep.epsilons + np.append(sweep.epsilons[1:], sweep.top)) / 2


def cluster(distances, **settings):
    settings = Settings(**settings)
    return find_clusters(distances, sweep_epsilon(distances, settings.min_samples), settings)


@given(grids, st.integers(1, 5))
def test_every_step_is_dbscan(points, min_samples):
    distances = matrix_of(points)
    sweep = sweep_epsilon(distances, min_samples)
    steps = [*enumerate(middles(sweep)), *list(enumerate(sweep.epsilons))[1:]]
    for step, epsilon in steps:
        model = DBSCAN(epsilon, min_samples=min_samples, metric="precomputed")
        expected, cores = model.fit_predict(distances.values.copy()), model.core_sample_indices_
        found = sweep.hierarchy.labels_at(epsilon)
        assert list(number_by_appearance(found[cores])) == list(
            number_by_appearance(expected[cores])
        )
        assert list(found < 0) == list(expected < 0)
        # A border point within reach of two clusters may go to either.
        for row in np.flatnonzero(found >= 0):
            assert found[row] in found[cores][distances.values[row, cores] <= epsilon]
        assert sweep.cluster_counts[step] == expected.max() + 1
        sizes = np.bincount(sweep.hierarchy.labels_at(epsilon) + 1)[1:]
        assert sweep.alone_counts[step] == (sizes == 1).sum()
        assert sweep.shared_counts[step] == (sizes > 1).sum()
        assert sweep.noise_counts[step] == (expected < 0).sum()


@given(grids, st.integers(1, 4))
def test_silhouettes_leave_noise_out_and_are_undefined_at_the_ends(points, min_samples):
    distances = matrix_of(points)
    sweep = sweep_epsilon(distances, min_samples)
    for step, epsilon in enumerate(middles(sweep)):
        clusters = find_clusters(distances, sweep, Settings(epsilon=epsilon))
        kept = clusters.labels >= 0
        if 2 <= clusters.count < kept.sum():
            within = distances.values[np.ix_(kept, kept)]
            expected = silhouette_samples(within, clusters.labels[kept], metric="precomputed")
            np.testing.assert_allclose(clusters.silhouettes[kept], expected, atol=1e-9)
            assert sweep.silhouettes[step] == pytest.approx(expected.mean(), abs=1e-9)
        else:
            assert clusters.silhouette is None
            assert np.isnan(sweep.silhouettes[step])


def test_merge_heights_are_the_h0_deaths_and_copies_die_at_zero():
    distances = matrix_of([[0.0], [0.0], [1.0], [4.0], [4.5]])
    tree = gudhi.RipsComplex(distance_matrix=distances.values).create_simplex_tree(1)
    tree.compute_persistence(min_persistence=-1)
    deaths = np.sort(tree.persistence_intervals_in_dimension(0)[:, 1])[:-1]
    assert list(sweep_epsilon(distances).hierarchy.heights) == list(deaths) == [0, 0.5, 1, 3]


@given(grids)
def test_a_colour_follows_the_larger_part_and_clusters_stay_together(points):
    distances = matrix_of(points)
    sweep = sweep_epsilon(distances)
    steps = [find_clusters(distances, sweep, Settings(epsilon=each)) for each in middles(sweep)]
    for before, after in pairwise(steps):
        coloured = after.slots[after.slots >= 0]
        assert len(set(coloured)) == len(coloured) == (after.sizes > 1).sum()
        assert (np.diff(after.labels[sweep.hierarchy.leaf_order]) != 0).sum() == after.count - 1
        for label in range(after.count):
            parts = np.unique(before.labels[after.labels == label])
            largest = parts[before.sizes[parts] == before.sizes[parts].max()]
            if len(parts) <= 2 and before.sizes[largest[0]] > 1:
                assert after.slots[label] in before.slots[largest]


@given(grids)
def test_the_largest_suggested_clusters_get_the_first_colours(points):
    distances = matrix_of(points)
    clusters = find_clusters(distances, sweep_epsilon(distances), Settings())
    coloured = clusters.slots >= 0
    assert sorted(clusters.slots[coloured]) == list(range(coloured.sum()))
    assert (np.diff(clusters.sizes[coloured][clusters.slots[coloured].argsort()]) <= 0).all()


@pytest.mark.parametrize("scale", [1e-3, 1, 500])
def test_the_suggestion_finds_clear_groups_at_any_scale(scale):
    distances, labels = blobs([12, 5, 20, 3])
    distances = DistanceMatrix(distances.ids, distances.values * scale)
    sweep, clusters = sweep_epsilon(distances), cluster(distances)
    assert sweep.clear
    assert list(clusters.labels) == list(labels)
    assert list(clusters.slots) == [1, 2, 0, 3]


@given(grids, st.sampled_from([None, Landmarks(1, 2, 3)]))
def test_copies_do_not_change_the_suggestion(points, marks):
    once, repeated = (
        sweep_epsilon(matrix_of(each), landmarks=marks) for each in (points, points + points[::2])
    )
    assert repeated.clear == once.clear
    assert [gap.epsilon for gap in repeated.gaps] == [gap.epsilon for gap in once.gaps]


@given(grids, st.integers(1, 3))
def test_some_rows_of_a_hierarchy_are_clustered_as_in_the_whole(points, min_samples):
    sweep, rows = sweep_epsilon(matrix_of(points * 2), min_samples), np.arange(len(points))[::2]
    for epsilon in sweep.epsilons:
        expected = number_by_appearance(sweep.hierarchy.labels_at(epsilon)[rows])
        assert list(sweep.hierarchy.select(rows).labels_at(epsilon)) == list(expected)


def test_a_shapeless_cloud_has_no_clear_gap():
    sweep = sweep_epsilon(matrix_of(np.random.default_rng(0).normal(size=(60, 30))))
    assert not sweep.clear
    assert "no clear gap" in sweep.advice


def test_comparison_methods():
    distances, labels = blobs([12, 5, 20, 3])
    assert list(cluster(distances, clusterer="kmeans").labels) == list(labels)
    for count in 1, 2, 7:
        model = AgglomerativeClustering(count, metric="precomputed", linkage="average")
        expected = number_by_appearance(model.fit_predict(distances.values.copy()))
        found = cluster(distances, clusterer="agglomerative", cluster_count=count)
        assert list(found.labels) == list(expected)
    with pytest.raises(SettingsError, match="at most 2"):
        cluster(matrix_of([[0], [0], [1]]), clusterer="kmeans", cluster_count=3)


def test_one_far_stray_does_not_hide_the_groups():
    points = np.concatenate([np.arange(10), 20 + np.arange(10), 40 + np.arange(10), [400]])
    distances = matrix_of(points[:, None] * 1.0)
    sweep = sweep_epsilon(distances)
    assert sweep.cluster_counts[np.nanargmax(sweep.silhouettes)] == 2
    assert list(cluster(distances).sizes) == [10, 10, 10, 1]


@pytest.mark.parametrize(("apart", "count"), [(0.3, 1), (0.8, 5)])
def test_without_structure_the_level_of_kinship_decides(apart, count):
    distances = DistanceMatrix(tuple("abcde"), apart * (1 - np.eye(5)))
    assert (
        sweep_epsilon(distances, landmarks=KINDS["labelled"].landmarks).gaps[0].cluster_count
        == count
    )


@given(grids, st.integers(1, 3))
def test_a_gap_epsilon_can_be_typed_again(points, min_samples):
    sweep = sweep_epsilon(matrix_of(points), min_samples)
    for gap in sweep.gaps:
        assert gap.low < float(f"{gap.epsilon:.10g}") < gap.high
