"""How clusters are counted and numbered for people, beside their labels for programs."""

import numpy as np
from scipy.spatial.distance import cdist

from pha_core.clustering.clusters import find_clusters
from pha_core.clustering.outliers import Outliers
from pha_core.clustering.sweep import sweep_epsilon
from pha_core.figures.cluster_tables import LABEL, cluster_table, member_table
from pha_core.figures.sweep import sweep_figure
from pha_core.grouping import Grouping
from pha_core.methods import describe_clusters
from pha_core.settings import Settings
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.views.diagrams import matrix_name

POINTS = np.array([0, 0.1, 5, 10, 10.1, 10.2, 10.3, 20, 20.1, 20.2, 30])[:, None]
DISTANCES = DistanceMatrix(tuple("abcdefghijk"), cdist(POINTS, POINTS))


def clustered(**changes):
    settings = Settings(epsilon=1, **changes)
    sweep = sweep_epsilon(DISTANCES, settings.min_samples)
    return sweep, find_clusters(DISTANCES, sweep, settings), settings


def test_loners_are_not_clusters_and_the_labels_stay():
    sweep, clusters, settings = clustered()
    assert clusters.labels.tolist() == [0, 0, 1, 2, 2, 2, 2, 3, 3, 3, 4] and clusters.count == 5
    assert describe_clusters(clusters, settings).startswith("3 clusters and 2 sequences alone at")
    now = {each.name: each.y[0] for each in sweep_figure(sweep, clusters).data}
    assert (now["Clusters now"], now["Alone now"]) == (3, 2)


def test_every_view_gives_a_sequence_the_same_cluster_and_the_tables_give_its_label():
    sweep, clusters, _ = clustered()
    grouping = Grouping.of_clusters(clusters)
    assert grouping.names == ("Cluster 1", "Cluster 2", "Cluster 3", "c alone", "k alone")
    assert grouping.sizes.tolist() == [4, 3, 2, 1, 1]
    assert grouping.row_slots.tolist() == clusters.slots[clusters.labels].tolist()
    assert [each.name for each in grouping.legend()] == [*grouping.names[:3], "Alone"]

    outliers = Outliers(clusters.ids, np.zeros(11, bool), np.zeros(11), np.array([0, 2, 3, 7, 10]))
    table = cluster_table(clusters, outliers)
    assert table["Cluster"].tolist() == [*grouping.names[:3], "Alone", "Alone"]
    assert table[LABEL].tolist() == [2, 3, 0, 1, 4]
    members = member_table(clusters, outliers).set_index("id")
    assert members.loc["a", ["shown as", "cluster"]].tolist() == ["Cluster 3", 0]
    notes = next(
        each.text for each in sweep_figure(sweep, clusters).data if each.name == "Sequences"
    )
    assert {"a<br>Cluster 3", "d<br>Cluster 1", "k<br>Alone"} <= set(notes)


def test_a_silhouette_says_that_it_leaves_noise_out():
    sweep, clusters, settings = clustered(min_samples=3)
    assert describe_clusters(clusters, settings).startswith(
        "2 clusters and 4 sequences as noise at epsilon 1; the silhouette without the noise is"
    )
    assert any("without noise" in a.text for a in sweep_figure(sweep, clusters).layout.annotations)
    assert Grouping.of_clusters(clusters).labels.tolist() == [-1] * 3 + [0] * 4 + [1] * 3 + [-1]


def test_the_original_preset_clusters_by_dbscan():
    chosen = Settings(clusterer="kmeans", cluster_count=4).replace(preset="original")
    assert chosen == Settings().replace(preset="original")


def test_each_matrix_downloads_under_a_name_of_its_own():
    assert matrix_name(Settings(order=2)) == "matrix-labelled"
    assert matrix_name(Settings(dimension=1)) == "matrix-wasserstein-H1"
    assert matrix_name(Settings(distance="wasserstein", norm=2)) == "matrix-wasserstein-H0-norm-2"
