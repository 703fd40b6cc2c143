import numpy as np
import pytest
from scipy.stats import spearmanr

from pha_core import Analysis, read_sequences
from pha_core.analysis.second_opinion import second_opinions
from pha_core.clustering.agreement import adjusted_rand
from pha_core.clustering.outliers import find_outliers
from pha_core.errors import UnavailableError
from pha_core.examples import FOLDER
from pha_core.formats import make_sequences
from pha_core.report.sections.clusters import views
from pha_core.settings import CHOICES, Settings
from pha_core.types.sequences import AMINO_ACIDS
from pha_core.views.work import Work
from pha_core.workspace import Workspace

FIFTEEN = read_sequences(FOLDER / "fifteen.fa")
GLOBINS = read_sequences(FOLDER / "globins.fa")
PEPTIDE = "MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQ"


def unrelated(count):
    random = np.random.default_rng(0)
    return ["".join(random.choice(list(AMINO_ACIDS), 80)) for _ in range(count)]


def test_the_original_preset_gives_the_published_six_clusters():
    clusters = Analysis(FIFTEEN, preset="original", epsilon=40).clusters
    assert list(clusters.labels) == [0, 1, 0, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5, 5]
    assert clusters.silhouette == pytest.approx(0.502, abs=1e-3)
    assert list(Analysis(FIFTEEN, preset="original").clusters.labels) == list(clusters.labels)


def test_the_suggestion_gives_the_five_families():
    run = Analysis(FIFTEEN, model="8M")
    assert list(run.clusters.labels) == list(np.repeat(range(5), 3))
    assert run.sweep.clear


def test_globins_fall_into_myoglobins_and_the_two_haemoglobin_chains():
    truth = np.unique([name[:3] for name in GLOBINS.ids], return_inverse=True)[1]
    assert adjusted_rand(Analysis(GLOBINS, model="8M").clusters.labels, truth) > 0.9


def test_unrelated_sequences_stay_apart():
    run = Analysis(make_sequences(unrelated(12)), model="8M")
    assert run.clusters.count == 12
    assert not run.sweep.clear


@pytest.mark.parametrize("distance", ["labelled", "wasserstein"])
def test_a_stranger_forced_into_a_family_is_its_outlier(distance):
    alphas = [
        text for name, text in zip(GLOBINS.ids, GLOBINS.residues, strict=True) if "HBA_" in name
    ]
    sequences = make_sequences([*alphas[:8], *unrelated(1)])
    run = Analysis(sequences, model="8M", distance=distance, epsilon=1e6)
    assert run.outliers.mask[-1]
    assert run.outliers.distances.argmax() == 8
    assert run.outliers.mask.sum() <= 3


def test_copies_do_not_make_outliers_of_the_rest():
    distances = np.array([0.0] * 20 + [0.2, 0.21, 0.25, 0.22, 0.9])
    found = find_outliers(tuple(map(str, range(25))), np.zeros(25, int), distances.__getitem__)
    assert list(np.flatnonzero(found.mask)) == [24]


def test_a_much_repeated_stranger_does_not_become_the_centre():
    sequences = make_sequences([*GLOBINS.residues[:6], *unrelated(1) * 20])
    found = Analysis(sequences, model="8M", epsilon=1).outliers
    assert found.centres[0] < 6
    assert found.mask[6:].all()


@pytest.mark.parametrize("distance", CHOICES["distance"])
@pytest.mark.parametrize("copies", [1, 2, 6])
def test_copies_are_one_cluster_with_no_silhouette(copies, distance):
    run = Analysis(make_sequences([PEPTIDE] * copies), model="8M", distance=distance)
    assert list(run.clusters.labels) == [0] * copies
    assert run.clusters.silhouette is None
    assert not run.outliers.mask.any()
    assert not run.sweep.clear
    assert run.sweep.suggested > 0


@pytest.mark.parametrize(
    ("texts", "changes"),
    [
        ([PEPTIDE], {}),
        ([PEPTIDE] * 4, {}),
        (["M", "W"], {"distance": "wasserstein"}),
        ([PEPTIDE, PEPTIDE[2:], "MW"], {"dimension": 2}),
        ([PEPTIDE, PEPTIDE[2:]], {"min_samples": 5}),
        (FIFTEEN.residues, {"min_samples": 3, "clusterer": "kmeans"}),
    ],
)
def test_every_view_is_drawn_or_explained(texts, changes):
    workspace = Workspace.of(make_sequences(texts), "test", Settings(model="8M", **changes))
    run, refused = workspace.analysis(), []
    for view in views(Work(workspace, run)):
        try:
            assert view.make() is not None
        except UnavailableError:
            refused.append(view.name)
    assert refused == [
        *["cluster-cards"] * (run.clusters.shared_count == 0),
        *["diagram", "barcode"] * (len(texts[0]) == 1),
        *["matching"] * (len(texts) == 1),
        *["mean-diagram"] * (run.clusters.count == 0),
    ]


def test_second_opinions():
    run = Analysis(FIFTEEN, model="8M", epsilon=1e-3)
    opinions = {each.distance: each for each in second_opinions(run)}
    assert list(opinions) == ["labelled", "wasserstein H0", "mean", "identity", "length"]
    assert len(opinions["labelled"].sizes) == len(opinions["identity"].sizes) == 5
    assert opinions["length"].length_correlation == pytest.approx(1)
    expected = spearmanr(
        run.distances.condensed, run.replace(distance="length").distances.condensed
    )
    assert opinions["labelled"].length_correlation == pytest.approx(expected.statistic)


def test_noise_is_not_a_cluster_when_comparing():
    assert adjusted_rand(np.array([0, 0, -1, -1]), np.array([0, 0, 1, 2])) == 1


def test_a_stage_is_keyed_on_what_it_reads():
    run = Analysis(FIFTEEN, model="8M")
    moved = run.replace(epsilon=0.1)
    assert moved.sweep is run.sweep
    assert moved.clusters is not run.clusters
    assert run.replace(distance="mean").embeddings is run.embeddings
    keys = [
        each.task(second_opinions, each).key for each in (run, moved, Analysis(FIFTEEN, model="8M"))
    ]
    assert keys[0] == keys[2] != keys[1]
