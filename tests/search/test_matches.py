"""Local matches between two proteins, with the real model."""

from itertools import combinations

import numpy as np
import pytest

from benchmarks.search_sets import BURDENS, nuisance
from pha_core import Settings
from pha_core.embedding.catalogue import MODELS
from pha_core.embedding.search_head import SEARCH_HEADS, SearchHead
from pha_core.pairs.encoding import Encoder, windows
from pha_core.pairs.matches import local_matches
from pha_core.pairs.significance import read_curves

STRANGERS = ("globins_0", "fn3_0", "cytochromes_0", "trypsins_0")


@pytest.fixture(scope="module")
def matches():
    encoder = Encoder.of(Settings(model="8M"))

    def between(query, target, **options):
        options = {"residues_searched": 10**6} | options
        return local_matches(*encoder.encode([query, target]), encoder.scorer, **options)

    return between


def test_a_remote_domain_is_found_twice_inside_a_long_chain(database, matches):
    names = [
        "kinases_0",
        "globins_5",
        "trypsins_0",
        "kinases_1",
        "fn3_0",
        "globins_11",
        "kinases_2",
    ]
    parts = database[names]
    found = matches(database["globins_0"].residues, "".join(parts.residues))
    assert parts.offsets[-1] > 1022 and all(each.identity < 0.35 for each in found)
    places = sorted((each.target_start, each.target_stop) for each in found)
    assert np.abs(np.array(places) - [parts.offsets[1:3], parts.offsets[5:7]]).max() < 25


@pytest.mark.parametrize("length", [15, 30, 100])
def test_a_piece_is_placed_exactly(database, matches, length):
    whole = database["kinases_0"].residues
    (match,) = matches(whole[60 : 60 + length], whole)
    assert (match.target_start, match.target_stop, match.identity) == (60, 60 + length, 1)


@pytest.mark.parametrize("kind", BURDENS)
def test_strangers_that_carry_the_same_nuisance_stay_strangers(database, matches, kind):
    extra = nuisance(kind, np.random.default_rng(1))[:60]
    for a, b in combinations(database[STRANGERS].residues, 2):
        assert matches(extra + a, b + extra) == matches(a + extra, b + extra) == ()
    assert matches(*(extra + each for each in database[["globins_0", "globins_11"]].residues))


@pytest.mark.parametrize("kind", ["coiled coil", "membrane helices"])
def test_a_protein_that_is_all_nuisance_finds_its_own_relative(matches, kind):
    random = np.random.default_rng(2)
    protein, other = ("".join(nuisance(kind, random) for _ in range(6))[:160] for _ in range(2))
    relative = "".join(np.where(random.random(160) < 0.6, list(protein), list(other)))
    assert matches(protein, relative)[0].evalue < 1e-10
    assert matches(protein, other) == ()


def test_strangers_reach_an_evalue_about_as_often_as_it_says(database, matches):
    pairs = [(a, b) for a, b in combinations(database, 2) if a.id[:3] != b.id[:3]]
    options = {"residues_searched": None, "max_evalue": 0.1}
    found = sum(bool(matches(a.residues, b.residues, **options)) for a, b in pairs)
    assert 0.2 < found / (0.1 * len(pairs)) < 2


@pytest.mark.parametrize("length", [1, 64, 65, 385, 2_000])
def test_windows_cover_a_chain(length):
    covered = {at for start, stop in windows(length) for at in range(start, stop)}
    assert covered == set(range(length))


def test_every_model_has_a_head_and_a_rising_curve():
    curves = read_curves()
    assert len(curves) == len(MODELS)
    for name, curve in curves.items():
        head = SearchHead.load(SEARCH_HEADS / f"{name}.safetensors")
        assert head.weight.shape[1] == len(head.layers) * int(name.split("x")[1])
        assert (np.diff(curve(np.linspace(0, 100, 500))) > 0).all()
