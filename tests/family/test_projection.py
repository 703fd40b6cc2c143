import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn import manifold
from sklearn.decomposition import PCA

from pha_core.errors import UnavailableError
from pha_core.family.mds import mds_steps
from pha_core.family.pca import pca
from pha_core.family.projection import FEWEST, project, trustworthiness
from pha_core.family.space import Space, alignment_space, feature_space
from tests.family.synthetic import alignment_of, planted_family


def cloud(count=40, dimensions=6):
    return np.random.default_rng(0).normal(size=(count, dimensions)) * np.arange(dimensions, 0, -1)


def space_of(points):
    return feature_space("points", tuple(map(str, range(len(points)))), points)


def test_pca_matches_scikit_learn():
    points = cloud() + 100
    ours, theirs = pca(points, 4), PCA(4).fit(points)
    signs = np.sign((ours.loadings * theirs.components_.T).sum(axis=0))
    assert np.allclose(ours.explained, theirs.explained_variance_ratio_)
    assert np.allclose(ours.loadings * signs, theirs.components_.T)
    assert np.allclose(ours.scores * signs, theirs.transform(points))


def test_pca_of_an_alignment_loads_on_the_planted_columns():
    alignment, _, planted = planted_family()
    space = alignment_space(alignment)
    loadings = project(space).components.loadings
    strongest = np.argsort(-np.abs(loadings[:, 0]))[:10]
    assert set(space.cells[strongest, 0]) <= set(planted)


def test_mds_takes_the_same_steps_as_scikit_learn():
    distances, start = squareform(pdist(cloud())), cloud(40, 2)[::-1].copy()
    layouts, stresses = zip(*mds_steps(distances, start), strict=True)
    theirs, _ = manifold.smacof(distances, init=start, n_init=1, max_iter=10, eps=0)
    assert np.allclose(layouts[10], theirs, atol=1e-3)
    assert (np.diff(stresses) < 0).all()
    errors = pdist(layouts[-1]) - squareform(distances)
    assert stresses[-1] == pytest.approx(np.linalg.norm(errors) / np.linalg.norm(pdist(cloud())))


def test_a_flat_cloud_is_drawn_exactly_and_mds_beats_pca_on_stress():
    flat = project(space_of(cloud(20, 2)), "MDS", 3)
    assert flat.stress < 1e-5
    assert flat.trustworthiness == 1
    assert np.allclose(*flat.shepard.T, atol=1e-4)
    assert project(space_of(cloud()), "MDS").stress < project(space_of(cloud()), "PCA").stress


def test_trustworthiness_matches_scikit_learn():
    points = cloud()
    expected = manifold.trustworthiness(points, points[:, :2], n_neighbors=10)
    assert trustworthiness(squareform(pdist(points)), points[:, :2]) == pytest.approx(expected)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("method", FEWEST)
def test_every_method_is_seeded_and_keeps_groups_together(method, dimensions):
    alignment, labels, _ = planted_family(size=5, planted=30)
    space = alignment_space(alignment)
    points = project(space, method, dimensions).coordinates
    assert points.shape == (15, dimensions)
    assert (points == project(space, method, dimensions).coordinates).all()
    nearest = (squareform(pdist(points)) + np.diag([np.inf] * 15)).argmin(axis=1)
    assert (labels[nearest] == labels).all()


@pytest.mark.parametrize("method", FEWEST)
def test_the_fewest_points_work_with_duplicates_and_broken_triangles(method):
    count = FEWEST[method]
    distances = np.ones((count, count)) - np.eye(count)
    distances[0, 1] = distances[1, 0] = 0
    distances[1, 2] = distances[2, 1] = 9
    ids = tuple("abcde"[:count])
    assert np.isfinite(project(Space("odd", ids, distances), method, 3).coordinates).all()
    with pytest.raises(UnavailableError, match=f"at least {count} sequences"):
        project(space_of(cloud(count - 1)), method)
    with pytest.raises(UnavailableError, match="the same"):
        project(alignment_space(alignment_of(["MKV"] * 6)), method)


def test_t_sne_does_not_crush_a_small_set_without_groups():
    points = np.random.default_rng(0).normal(size=(20, 300))
    assert project(space_of(points), "t-SNE").coordinates.std(axis=0).min() > 0.1


@pytest.mark.parametrize("method", FEWEST)
def test_equidistant_sequences_give_finite_measures(method):
    found = project(space_of(np.eye(6)), method)
    assert 0 < found.stress < 1
    assert found.trustworthiness == 1
