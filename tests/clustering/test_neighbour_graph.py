import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from pha_core import Analysis, analysis, read_sequences
from pha_core.clustering.neighbour_graph import NEIGHBOURS, build_graph
from pha_core.clustering.sweep import sweep_epsilon
from pha_core.examples import FOLDER
from pha_core.formats import make_sequences


def graph_of(points):
    """The graph, and how many distances it took."""
    names = [f"{row:b}".replace("0", "W").replace("1", "K") for row in range(len(points))]
    nearest = cdist(points, points).argsort(axis=1)[:, 1 : NEIGHBOURS + 1]
    measured = []

    def measure(rows, columns):
        measured.append(len(rows) * len(columns))
        return cdist(points[rows], points[columns])

    return build_graph(make_sequences(names), measure, nearest, sweep_epsilon), sum(measured)


def three_groups(count):
    random = np.random.default_rng(0)
    labels = random.integers(3, size=count)
    return np.eye(3)[labels] + random.normal(0, 0.05, (count, 3)), labels


def test_the_work_grows_linearly_and_finds_the_groups():
    (small, _), (large, labels) = three_groups(500), three_groups(2_000)
    (_, few), (graph, many) = graph_of(small), graph_of(large)
    assert many - few == 1_500 * NEIGHBOURS
    assert adjusted_rand_score(graph.labels_at(graph.sample_sweep.suggested, 1), labels) == 1


@pytest.mark.parametrize("min_samples", [1, 3])
@pytest.mark.parametrize("epsilon", [0.015, 0.03, 0.5])
def test_the_graph_gives_dbscan(epsilon, min_samples):
    points = three_groups(700)[0]
    found = graph_of(points)[0].labels_at(epsilon, min_samples)
    expected = DBSCAN(epsilon, min_samples=min_samples).fit_predict(points)
    assert adjusted_rand_score(found, expected) == 1
    assert list(found < 0) == list(expected < 0)


@pytest.mark.parametrize("distance", ["labelled", "wasserstein"])
def test_a_large_alignment_never_compares_all_pairs(monkeypatch, distance):
    texts = read_sequences(FOLDER / "fifteen.fa").residues
    sequences = make_sequences([*texts, *[texts[0]] * 20])
    exact = Analysis(sequences, model="8M", distance=distance)
    monkeypatch.setattr(analysis, "MOST_FOR_ALL_PAIRS", 10)
    run = Analysis(sequences, model="8M", distance=distance)
    assert [row.replace("-", "") for row in run.alignment.rows] == list(sequences.residues)
    for epsilon in middle_steps(exact):
        labels = run.replace(epsilon=epsilon).coarse_clusters.labels
        assert list(labels) == list(exact.replace(epsilon=epsilon).clusters.labels)
    assert not Analysis.distances.task(run).ready


def middle_steps(run):
    return (run.sweep.epsilons[1:] + run.sweep.epsilons[:-1]) / 2
