"""A stage is remembered under what it declares, so reading more gives stale results."""

from dataclasses import fields

import pytest

from pha_core import Analysis, Settings, read_sequences
from pha_core.analysis import run as wiring
from pha_core.analysis.stages import Stage, stage
from pha_core.distances.registry import KINDS
from pha_core.examples import FOLDER
from pha_core.settings import CHOICES

FAMILY = read_sequences(FOLDER / "cytochromes.fa").select(range(5))
STAGES = {name: each for name, each in vars(Analysis).items() if isinstance(each, Stage)}
SETTINGS = {each.name for each in fields(Settings)}
CASES = [
    *({"distance": name} for name in KINDS),
    {"dimension": 1},
    {"clusterer": "kmeans", "cluster_count": 2},
    {"hits": "cosine"},
]


def declared(run, name):
    if name in SETTINGS:
        return {name}
    if name == "edited":  # an input, like the sequences
        return set()
    return set().union(*(declared(run, each) for each in vars(type(run))[name].reads(run)))


def undeclared(run, name, monkeypatch):
    read = set()

    def spy(settings, attribute):
        read.add(attribute)
        return object.__getattribute__(settings, attribute)

    with monkeypatch.context() as patch:
        # It only decides what else is cached, as test_centres.py checks.
        patch.setattr(Analysis, "_wants_matches", lambda *_: True)
        patch.setattr(Settings, "__getattribute__", spy)
        getattr(run, name)
    return (read & SETTINGS) - declared(run, name)


@pytest.mark.parametrize("changes", CASES, ids=str)
@pytest.mark.parametrize("name", STAGES)
def test_a_stage_reads_only_the_settings_that_it_declares(name, changes, monkeypatch):
    assert undeclared(Analysis(FAMILY, model="8M", **changes), name, monkeypatch) == set()


def test_a_stage_that_reads_more_is_caught(monkeypatch):
    monkeypatch.setattr(
        Analysis, "careless", stage("order")(lambda run: run.settings.norm), raising=False
    )
    assert undeclared(Analysis(FAMILY), "careless", monkeypatch) == {"norm"}


def test_every_distance_on_offer_is_registered():
    assert tuple(KINDS) == CHOICES["distance"]


def test_settings_that_a_distance_ignores_keep_its_results():
    run = Analysis(FAMILY, model="8M")
    assert run.replace(order=2, norm=2).distances is run.distances
    assert run.settings.measures_like(run.settings.replace(order=2))
    plain = run.settings.replace(distance="wasserstein")
    assert not plain.measures_like(plain.replace(order=2))


def test_a_large_family_is_aligned_without_its_clusters(monkeypatch):
    monkeypatch.setattr(wiring, "MOST_ALIGNED_BY_CLUSTER", 10)
    run = Analysis(read_sequences(FOLDER / "fifteen.fa"), model="8M")
    assert undeclared(run, "alignment", monkeypatch) == set()
    assert [row.replace("-", "") for row in run.alignment.rows] == list(run.sequences.residues)
    assert run.replace(epsilon=0.01).alignment is run.alignment
    assert not Analysis.distances.task(run).ready
