"""What lessons 1 to 3 say, in numbers."""

import gudhi
import numpy as np
import pytest
from sklearn.cluster import DBSCAN

from pha_core.alignment.engine.guideposts import STRONG_HIT
from pha_core.lessons import epsilon, hits, shape, twilight
from pha_core.lessons.figures.epsilon import merge_diagram
from pha_core.topology.wasserstein import DIAGONAL, optimal_matching


@pytest.mark.parametrize("radius", [0.1, 0.3, 0.5, 0.7, 1.0, 1.8])
def test_the_drawn_complex_has_the_pieces_and_loops_of_the_barcode(radius):
    cloud, tree = shape.two_rings(), gudhi.SimplexTree()
    for corners in (1, 2, 3):
        for simplex in cloud.simplices(corners, radius):
            tree.insert(simplex)
    tree.compute_persistence(persistence_dim_max=True)
    assert [*tree.betti_numbers(), 0][:2] == [cloud.alive(0, radius), cloud.alive(1, radius)]


def test_the_small_loop_fills_first():
    assert shape.two_rings().bars[1][:, 1] == pytest.approx([0.9, 1.75], abs=0.02)


@pytest.mark.parametrize(("ring", "partners"), [(1.4, 2), (0.2, 1)])
def test_a_tiny_loop_goes_to_the_diagonal(ring, partners):
    matching = optimal_matching(shape.two_rings().bars[1], shape.two_rings(ring, 5).bars[1])
    assert (matching.pairs != DIAGONAL).all(axis=1).sum() == partners


def test_an_outlier_is_far_from_the_mean_and_drags_it_from_the_others():
    usual, odd = (shape.averaged(radius)[1].distances for radius in (1.0, 1.8))
    assert odd[-1] > 3 * odd[:-1].max()
    assert (odd[:-1] > usual[:-1]).all()


def test_plain_diagrams_confuse_length_with_kinship_and_labelled_ones_do_not():
    found = shape.length_or_kinship()
    assert [n for n in shape.LENGTHS if shape.nearest(found.plain, n) == "Relative"] == [58, 60]
    assert {shape.nearest(found.labelled, n) for n in shape.LENGTHS} == {"Relative"}


def test_before_the_first_layer_there_is_one_point_per_letter():
    clouds, letters = shape.protein_clouds("8M"), len(set(shape.myoglobin()))
    assert (clouds[0].bars[0][:, 1] > 1e-6).sum() + 1 == letters
    assert (clouds[5].bars[0][:, 1] > 1).sum() + 1 == len(shape.myoglobin())


def test_the_gap_holds_three_clusters_and_spreading_closes_it():
    counts = [
        epsilon.cluster(epsilon.three_groups(0.8), k / 10).clusters.count for k in range(6, 23)
    ]
    assert counts[0] > 3 > counts[-1]
    assert set(counts[1:-1]) == {3}
    sweep = epsilon.cluster(epsilon.three_groups(2.0), 1).sweep
    assert np.diff(sweep.epsilons[1:]).max() < 0.3


@pytest.mark.parametrize(("spread", "shaded"), [(0.8, 1), (1.4, 1), (1.7, 0), (2.0, 0), (2.4, 0)])
def test_a_gap_is_shaded_only_while_it_parts_the_groups(spread, shaded):
    found = epsilon.cluster(epsilon.three_groups(spread), 1)
    bands = [each for each in merge_diagram(found, 4).layout.shapes if each.type == "rect"]
    assert len(bands) == shaded
    for band in bands:
        labels = DBSCAN((band.x0 + band.x1) / 2, min_samples=1).fit_predict(found.points)
        assert labels.tolist() == [0] * 10 + [1] * 10 + [2] * 10


@pytest.mark.parametrize(("min_samples", "count", "noise"), [(1, 4, 0), (3, 1, 3), (4, 2, 4)])
def test_core_points_cut_the_bridge(min_samples, count, noise):
    found = epsilon.cluster(epsilon.bridged_groups(), 1.0, min_samples)
    oracle = DBSCAN(1.0, min_samples=min_samples).fit(found.points)
    assert (found.clusters.count, found.clusters.noise_count) == (count, noise)
    assert np.flatnonzero(found.core).tolist() == oracle.core_sample_indices_.tolist()


def test_the_silhouette_prefers_the_wrong_grouping():
    four, two = (epsilon.cluster(epsilon.two_pairs(), cut).clusters for cut in (1.0, 1.5))
    assert (four.count, round(four.silhouette, 2)) == (4, 0.72)
    assert (two.count, round(two.silhouette, 2)) == (2, 0.82)
    rings = epsilon.cluster(epsilon.nested_rings(), 1.0)
    assert rings.clusters.sizes.tolist() == [30, 16]
    assert abs(rings.clusters.silhouette) < 0.05 < 0.3 < np.nanmax(rings.sweep.silhouettes)


def test_relatives_sink_into_chance_in_the_twilight_zone():
    found, (low, high) = twilight.twilight(), twilight.ZONE
    assert found.unrelated.mean() == pytest.approx(16, abs=1)
    assert found.mistakable(high) < 0.1 < 0.9 < found.mistakable(low)
    assert found.right[low] < 75 < 90 < found.right[60]


def test_chain_order_and_votes_recover_what_cosines_lose():
    alone, order, votes = (hits.pair_hits(2.0, each) for each in ("cosine", "order", "votes"))
    assert alone.right.sum() < 5 < 20 < order.right.sum() < votes.right.sum()
    assert (np.diff(order.best[:, 1]) > 0).all()
    assert (np.diff(alone.best[:, 1]) < 0).any()


def test_the_crossing_hit_is_refused_and_the_true_alignment_found():
    steps = hits.four_sequences()
    (refused,) = steps.guideposts.refused
    crossing = (steps.hits.first == refused[0]) & (steps.hits.second == refused[1])
    assert steps.sequences.letters[refused].tobytes() == b"WW"
    assert steps.reciprocal[crossing].all()
    assert steps.hits.weights[crossing] > STRONG_HIT
    assert len(steps.guideposts.ordered) == 7
    assert steps.alignment.rows == hits.TRUE_ROWS
