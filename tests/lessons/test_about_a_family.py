"""What lessons 4 to 7 say, in numbers."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.neighbors import NearestNeighbors

from pha_core.errors import PhaError
from pha_core.family.conservation import profile
from pha_core.lessons import axes, conservation, neighbours, trees
from pha_core.lessons.figures import neighbours as draw
from pha_core.lessons.figures.trees import group_tree


def clades(tree):
    leaves = (tree.leaves(node) for node in range(len(tree), tree.root + 1))
    return {frozenset(tree.ids[leaf].split()[0] for leaf in each) for each in leaves}


def test_one_exception_costs_the_first_column_over_half_a_bit():
    texts = conservation.EDITABLE, "A" + conservation.EDITABLE[1:]
    bits = [profile(conservation.read_rows(text).codes).information()[0] for text in texts]
    assert np.round(bits, 1).tolist() == [4.3, 3.7]


@pytest.mark.parametrize("text", ["", "GKS\nGK", "GKS\n" * 31, f"{'G' * 21}\n" * 2])
def test_rows_that_cannot_be_drawn_are_refused(text):
    with pytest.raises(PhaError):
        conservation.read_rows(text)


def test_the_pooled_logo_hides_the_difference_between_subgroups():
    found = conservation.subgroups(conservation.GROUP_SIZE)
    pooled, (first, second) = found.pooled.information(), found.groups
    assert pooled[1] == pytest.approx(pooled[2])
    assert (first.commonest[1], second.commonest[1]) == ("K 100%", "E 100%")
    assert first.frequencies[2] == pytest.approx(second.frequencies[2])
    assert first.information()[4] > 4.3 > 2 > second.information()[4]
    assert found.marked == [1, 4]


def test_the_five_sequences_give_the_classic_matrix():
    assert squareform(trees.differences()).tolist() == [4, 3, 2, 2, 3, 6, 2, 3, 5, 4]


def test_upgma_breaks_a_tie_and_neighbour_joining_has_none():
    upgma, joining = trees.join_step("upgma", 0), trees.join_step("nj", 0)
    assert [upgma.names[k] for k in upgma.next_pair] == ["Alpha", "Delta"]
    assert [joining.names[k] for k in joining.next_pair] == ["Beta", "Epsilon"]
    for step, ties in (upgma, 3), (joining, 1):
        values = squareform(step.criterion, checks=False)
        assert np.isclose(values, values.min()).sum() == ties
    height = cophenet(linkage(squareform(trees.differences()), "average")).max() / 2
    assert upgma.tree.depths[:5] == pytest.approx([height] * 5)


def test_an_old_duplication_with_losses_makes_the_gene_tree_differ():
    species, misled = trees.species_tree(), trees.gene_tree(325, losses=True)
    assert frozenset({"Human", "Mouse"}) in clades(species)
    assert frozenset({"Human", "Chicken"}) in clades(misled) - clades(species)
    assert clades(trees.gene_tree(275, losses=True)) == clades(species)
    assert len(trees.gene_tree(325)) == 8


def test_the_first_component_keeps_most_and_errs_least():
    points = axes.tilted_cloud()
    shadows = [axes.shadow(points, angle) for angle in range(0, 180, 5)]
    assert [each.kept + each.error for each in shadows] == pytest.approx([1] * len(shadows))
    best, values = max(shadows, key=lambda each: each.kept), np.linalg.eigvalsh(np.cov(points.T))
    assert best.degrees == axes.TILT
    assert best.kept == pytest.approx(values[-1] / values.sum())


@pytest.mark.parametrize("five", [False, True])
def test_stress_falls_but_not_to_zero(five):
    found = axes.scaling(five)
    given = squareform(found.distances, checks=False)
    errors = np.linalg.norm(pdist(found.layouts[-1]) - given) / np.linalg.norm(given)
    assert (np.diff(found.stresses) <= 0).all()
    assert 0.05 < found.stresses[-1] == pytest.approx(errors, rel=1e-3)
    assert found.stresses[-1] < found.stresses[0] / 4


def test_a_small_sigma_forgets_far_distances():
    assert neighbours.similarity(1)[0, 3:].max() < 0.001
    wide = neighbours.similarity(6)[0]
    assert wide[3:6].min() > wide[6:].max() + 0.1


def test_t_sne_keeps_neighbours_but_evens_out_widths():
    views = {method: neighbours.group_view(method, 15) for method in ("PCA", "MDS", "t-SNE")}
    widths = {}
    for method, view in views.items():
        spreads = [pdist(view.coordinates[k == neighbours.GROUPS]).mean() for k in range(4)]
        widths[method] = spreads[3] / np.mean(spreads[:3])
    assert min(widths["PCA"], widths["MDS"]) > 3.5 > 2 > widths["t-SNE"]
    assert views["t-SNE"].stress > 2 * views["MDS"].stress
    nearest = NearestNeighbors(n_neighbors=3).fit(views["t-SNE"].coordinates).kneighbors()[1]
    assert (neighbours.GROUPS[nearest] == neighbours.GROUPS[:, None]).all()


def test_t_sne_sees_that_two_groups_are_close_only_with_more_neighbours_than_a_group_holds():
    for count, close in (15, False), (25, True):
        points = neighbours.group_view("t-SNE", count).coordinates
        apart = pdist(points.reshape(4, -1, 2).mean(axis=1))
        assert (apart[0] < 0.6 * apart[1:].min()) == close


def test_t_sne_gathers_the_multiples_of_a_rare_prime_and_pca_does_not():
    assert neighbours.factor_table().shape == (457, 53)
    multiples, together = neighbours.INTEGERS % 13 == 0, {}
    for method in "PCA", "t-SNE":
        points = neighbours.integer_view(method).coordinates
        nearest = NearestNeighbors(n_neighbors=10).fit(points).kneighbors()[1]
        together[method] = multiples[nearest[multiples]].mean()
    assert together["t-SNE"] > together["PCA"] + 0.15


def test_pca_spends_its_axes_on_two_and_three():
    loadings = neighbours.integer_view("PCA").components.loadings
    assert neighbours.PRIMES[np.abs(loadings[:, :2]).argmax(axis=0)].tolist() == [2, 3]


def test_the_pictures_of_fitted_views_hold_every_point():
    figure = draw.integer_figure(neighbours.integer_view("PCA"), 13)
    assert sum(len(trace.x) for trace in figure.data) == len(neighbours.INTEGERS)
    assert len(figure.data[-1].x) == 500 // 13
    assert len(draw.factor_figure(13).data[0].z) == 14
    assert len(draw.group_view(neighbours.group_view("PCA", 15)).data[0].x) == 80
    tree = neighbours.group_tree()
    assert len(group_tree(tree, neighbours.GROUPS).data) == 5  # four pure clades and their stem
