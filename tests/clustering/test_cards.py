from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from pha_core import cluster_cards, draw_network, label_agreement, network_graphml
from pha_core.alignment.motif import find_motif
from pha_core.clustering.agreement import adjusted_rand, agreement_curve
from pha_core.clustering.clusters import members_of
from pha_core.clustering.hierarchy import components, number_by_appearance
from pha_core.clustering.stability import lifetime, link_out, resample, return_rates
from pha_core.clustering.sweep import sweep_epsilon
from pha_core.clustering.traits import distinctive_motif, header_words, shared_words
from pha_core.errors import InputError
from pha_core.examples import open_example
from pha_core.family.similarity import MOST_NODES, similarity_network
from pha_core.project import open_project, save_project
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.types.sequences import AMINO_ACIDS
from pha_core.views.clusters import cluster_archive
from pha_core.views.work import Work
from pha_core.workspace.labels import own_groups

GLOBINS = open_example("globins").with_settings(model="8M")
ALPHAS, BETAS = (tuple(k for k in GLOBINS.sequences.ids if k[:3] == w) for w in ("HBA", "HBB"))
grids = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=2, max_size=12)


def matrix_of(points):
    points = np.array(points, float).reshape(len(points), -1)
    return DistanceMatrix(tuple(map(str, range(len(points)))), cdist(points, points))


@given(grids, st.integers(1, 3))
def test_a_cluster_lives_exactly_while_it_has_these_members(points, min_samples):
    sweep = sweep_epsilon(matrix_of(points), min_samples)
    steps = [[*map(tuple, members_of(sweep.hierarchy.labels_at(e)))] for e in sweep.epsilons]
    for rows in {rows for step in steps for rows in step if len(rows) > 1}:
        born, dies = lifetime(sweep.hierarchy, np.array(rows))
        assert [rows in step for step in steps] == [born <= e < dies for e in sweep.epsilons]


@given(grids, st.integers(1, 3))
def test_agreement_along_epsilon_is_the_adjusted_rand_index(points, min_samples):
    sweep = sweep_epsilon(matrix_of(points), min_samples)
    labels = np.array([x % 3 - (row > 1) for row, (x, _) in enumerate(points)])
    curve, known = agreement_curve(sweep.hierarchy, sweep.epsilons, labels), labels >= 0
    steps = (sweep.hierarchy.labels_at(each)[known] for each in sweep.epsilons)
    assert curve == pytest.approx([adjusted_rand(each, labels[known]) for each in steps])


def test_a_cluster_that_hangs_on_one_sequence_returns_less_often():
    distances = matrix_of(
        [*np.arange(8) / 10, 1.6, *2.5 + np.arange(8) / 10, *9 + np.arange(8) / 10]
    )
    hierarchy = sweep_epsilon(distances).hierarchy
    chained, solid = return_rates(resample(distances, 1), hierarchy.labels_at(1), 1)
    assert solid == 1
    assert 0.6 < chained < 0.95  # the bridge stays in four of five
    link = link_out(distances, hierarchy.labels_at(0.5), 0)
    assert (link.inside, link.bridge, link.outside, link.neighbour) == (7, 8, 9, 2)
    assert link.distance == pytest.approx(0.9)


def test_a_planted_motif_is_found_and_a_tag_is_not():
    random = np.random.default_rng(0)
    texts = ["".join(random.choice(list(AMINO_ACIDS), 90)) for _ in range(16)]
    planted = [f"{each[:40]}WC{each[42]}YHM{each[46:]}" for each in texts[:8]]
    assert distinctive_motif(planted, planted, texts[8:]).pattern == "WCxYHM"
    tagged = ["MGSSHHHHHHSSGLVPRGSHM" + each for each in texts[:8]]
    assert distinctive_motif(tagged, tagged, texts[8:]) is None


def test_shared_words_leave_out_field_names_and_numbers():
    headers = [f"sp|P0{k}|MYG_{k}X Myoglobin OS=Genus{k} OX=9 GN=MB PE=1" for k in range(3)]
    assert shared_words([*map(header_words, headers)], []) == ("MYG", "Myoglobin", "MB")


def test_the_globins_cards():
    cards = cluster_cards(GLOBINS)
    assert sorted(cards["words"]) == ["HBA", "HBB", "MYG"]
    assert (cards["identity"] > cards["identity to nearest"]).all()
    for _, card in cards.iterrows():
        assert card["representative"].startswith(card["words"])
        holders = find_motif(GLOBINS.sequences, card["motif"]).sequence_count
        others = len(GLOBINS.sequences) - card["size"]
        assert holders == round(
            card["motif inside"] * card["size"] + card["motif outside"] * others
        )
    truth, clusters = own_groups(GLOBINS).labels, GLOBINS.analysis().clusters
    assert label_agreement(GLOBINS).asof(clusters.epsilon) == pytest.approx(
        adjusted_rand_score(truth[truth >= 0], clusters.labels[truth >= 0])
    )


def test_a_name_stays_with_its_members():
    named = GLOBINS.with_cluster_name("Alpha", ALPHAS).with_cluster_name("../Beta", BETAS)
    named = open_project(save_project(named))

    def name_at(epsilon):
        workspace = named.with_settings(epsilon=epsilon)
        grouping = workspace.grouping(workspace.analysis())
        assert len(set(grouping.names)) == len(grouping.names)
        return grouping.name_of(grouping.labels[workspace.rows[ALPHAS[0]]])

    assert name_at(None) == "Alpha"
    assert name_at(0.5) == "Alpha + ../Beta"
    assert name_at(0.1).startswith("Alpha")
    assert list(named.with_cluster_name("A", ALPHAS).cluster_names) == ["../Beta", "A"]
    assert list(named.with_cluster_name("", ALPHAS).cluster_names) == ["../Beta"]
    named = named.with_cluster_name("Both", ALPHAS + BETAS)
    assert (name_at(None), name_at(0.5)) == ("Alpha", "Both")
    with pytest.raises(InputError, match="already named"):
        named.with_cluster_name("Alpha", BETAS)
    files = ZipFile(BytesIO(cluster_archive(Work(named, named.analysis()))))
    assert not any("/" in name for name in files.namelist())
    assert sum(files.read(name).count(b">") for name in files.namelist()[:-1]) == 45


def test_a_folded_network_is_connected_as_the_clusters_are():
    distances = matrix_of(np.random.default_rng(0).uniform(size=(MOST_NODES + 100, 2)))
    network, hierarchy = similarity_network(distances), sweep_epsilon(distances).hierarchy
    assert len(network.centres) == MOST_NODES
    for epsilon in network.folded_within, 0.04, 0.06:
        parts = components(MOST_NODES, *network.edges_at(epsilon).T)[network.nodes]
        assert list(number_by_appearance(parts)) == list(hierarchy.labels_at(epsilon))


def test_the_layout_holds_still_and_graphml_has_every_edge():
    near, far = (draw_network(GLOBINS.with_settings(epsilon=each)) for each in (0.1, 0.4))
    assert list(near.data[1].x) == list(far.data[1].x)
    assert len(near.data[0].x) < len(far.data[0].x)
    named = GLOBINS.with_settings(epsilon=0.3).with_cluster_name("<a>\x01&", ALPHAS)
    root = ElementTree.fromstring(network_graphml(named))
    edges = {frozenset((e.get("source"), e.get("target"))) for e in root.iterfind(".//{*}edge")}
    distances = named.analysis().distances
    close = np.argwhere(np.triu(distances.values <= 0.3, 1))
    assert edges == {frozenset(distances.ids[row] for row in pair) for pair in close}
    assert "<a> &" in {each.text for each in root.iterfind(".//{*}data")}
