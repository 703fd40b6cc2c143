import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.cluster_sets import mutated
from benchmarks.search_sets import TAGS, nuisance
from pha_core import Analysis, make_sequences, read_sequences
from pha_core.clustering.agreement import adjusted_rand
from pha_core.clustering.sweep import sweep_epsilon
from pha_core.distances.all_pairs import all_pairs
from pha_core.distances.measures import labelled
from pha_core.distances.registry import KINDS
from pha_core.examples import FOLDER
from pha_core.lessons import epsilon as toy
from pha_core.types.distance_matrix import DistanceMatrix

GLOBINS = read_sequences(FOLDER / "globins.fa").residues
FIFTEEN = read_sequences(FOLDER / "fifteen.fa").residues
MIXED = (*GLOBINS[::3], *FIFTEEN[::2], GLOBINS[0][:70])


def run_on(texts):
    return Analysis(make_sequences(list(texts)), model="8M")


@settings(max_examples=12, deadline=None)
@given(st.sampled_from([GLOBINS[::2], FIFTEEN, MIXED]), st.lists(st.integers(0, 99), max_size=40))
def test_repeating_any_sequences_leaves_the_partition_as_it_was(texts, repeats):
    rows = [*range(len(texts)), *(each % len(texts) for each in repeats)]
    once, repeated = run_on(texts).clusters, run_on(texts[row] for row in rows).clusters
    assert repeated.epsilon == once.epsilon
    assert list(repeated.labels) == list(once.labels[rows])


@pytest.mark.parametrize("extra", ["near copies", "loners"])
def test_untidiness_leaves_the_subfamilies(extra):
    random = np.random.default_rng(0)
    added = {
        "near copies": [mutated(each, 0.015, random) for each in GLOBINS[::3] * 2],
        "loners": FIFTEEN[::3],
    }[extra]
    labels = run_on([*GLOBINS, *added]).clusters.labels[: len(GLOBINS)]
    assert adjusted_rand(labels, run_on(GLOBINS).clusters.labels) > 0.95


@pytest.mark.parametrize("shared", ["tags", "membrane helices"])
def test_a_shared_nuisance_makes_no_cluster(shared):
    random = np.random.default_rng(0)
    texts = {
        "tags": [TAGS[0] + each[:60] + TAGS[4] for each in (GLOBINS[0], *FIFTEEN[::3])],
        "membrane helices": ["M" + nuisance("membrane", random) for _ in range(8)],
    }[shared]
    run = run_on(texts)
    unchecked = sweep_epsilon(all_pairs(run.sequences, labelled(run.embeddings)))
    assert np.bincount(unchecked.hierarchy.labels_at(run.sweep.chance)).max() > len(texts) / 2
    assert run.clusters.count >= len(texts) - 1  # the match, too, has its false hits


@pytest.mark.parametrize(("within", "suggested"), [(0.36, "Superfamilies"), (0.1, "Families")])
def test_a_mixture_offers_superfamilies_and_families(within, suggested):
    families = np.repeat(np.arange(6), [20, 6, 4, 4, 3, 2])
    apart = np.where(families[:, None] // 2 == families // 2, 0.62, 0.9)
    apart = np.where(families[:, None] == families, within, apart)
    upper = np.triu(apart + np.random.default_rng(0).uniform(0, 0.04, apart.shape), 1)
    distances = DistanceMatrix(tuple(map(str, range(len(families)))), upper + upper.T)
    sweep = sweep_epsilon(distances, landmarks=KINDS["labelled"].landmarks)
    found = {gap.name: list(sweep.hierarchy.labels_at(gap.epsilon)) for gap in sweep.levels}
    assert found == {"Superfamilies": list(families // 2), "Families": list(families)}
    assert sweep.gaps[0].name == suggested


@pytest.mark.parametrize(("spread", "clear"), [(0.8, True), (2.0, False), (2.3, False)])
def test_a_smear_has_no_clear_gap(spread, clear):
    assert toy.cluster(toy.three_groups(spread), 1).sweep.clear == clear
