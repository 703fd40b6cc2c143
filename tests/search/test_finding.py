"""Whole searches, with the real model."""

import json

import numpy as np
import pytest

from pha_core import (
    Analysis,
    InputError,
    SearchResult,
    SettingsError,
    dot_plot,
    find_homologs,
    limits,
    make_sequences,
    open_example,
)
from pha_core.runtime.machine import use_threads
from pha_core.search import rounds


def family_of(record):
    return record.id.split("_")[0]


def ids(hits):
    return {hit.id for hit in hits}


@pytest.fixture(scope="module")
def everything(database, index):
    return find_homologs(database, index)


def test_each_query_finds_itself_then_its_family_and_nothing_else(database, everything):
    for query, hits in zip(database, everything, strict=True):
        assert hits[0].id == query.id and hits[0].matches[0].identity == 1
        assert {family_of(hit) for hit in hits} == {family_of(query)}
        assert [hit.evalue for hit in hits] == sorted(hit.evalue for hit in hits)
    assert len(everything["globins_0"]) == 12 and len(everything["fn3_0"]) == 8


def test_further_rounds_strengthen_remote_hits_and_do_not_drift(database, index):
    outlier = open_example("fn3").sequences[5]
    one, many = (find_homologs(outlier, index, rounds=n, max_evalue=10)[0] for n in (1, 9))
    assert {family_of(hit) for hit in many.below(0.1)} == {"fn3"}
    assert np.median([hit.bits - one[hit.id].bits for hit in many.below(0.1)]) > 1
    assert many.members and not one.members


def test_threads_and_companions_change_nothing(database, index, everything):
    try:
        use_threads(1)
        assert find_homologs(database[10:14], index).queries == everything.queries[10:14]
    finally:
        use_threads(None)


def test_the_filter_goes_on_for_as_long_as_it_finds_hits(database, index, everything, monkeypatch):
    for name, value in ("_CANDIDATES", 4), ("_BATCH", 4), ("_CARRIED", 0):
        monkeypatch.setattr(rounds, name, value)
    hits = find_homologs(database["globins_0"], index)[0]
    assert ids(hits) == ids(everything["globins_0"]) and len(hits.candidate_bits) < len(database)


@pytest.mark.parametrize("aligned", [False, True])
def test_a_profile_is_named_by_its_reference_and_beats_it(database, index, aligned):
    family = open_example("fn3").sequences[1:11]
    given = Analysis(family, model="8M").alignment if aligned else family
    result = find_homologs(given, index, profile=True, reference=family.ids[4], rounds=1)
    alone = find_homologs(family[4], index, rounds=1, max_evalue=10)[0]
    (hits,) = result
    assert hits.query == family[4] and result.family == family.ids
    assert {family_of(hit) for hit in hits} == {"fn3"}
    gains = [hit.bits - alone[hit.id].bits for hit in hits]
    assert min(gains) >= 0 and np.median(gains) > 1


def test_a_stranger_is_left_out_of_a_profile_by_name(database, index):
    result = find_homologs(database[["globins_0", "globins_1", "trypsins_0"]], index, profile=True)
    assert "trypsins_0" in result.notices[0]
    assert {family_of(hit) for hit in result[0]} == {"globins"}


def test_a_plain_file_is_indexed_once_and_a_large_one_sifted(
    database, fasta, everything, monkeypatch
):
    said = []
    for _ in range(2):
        result = find_homologs(database[:1], fasta, model="8M", announce=said.append)
        assert result.route == "index" and result[0] == everything[0]
    assert len(said) == 1 and "on disk" in said[0]
    monkeypatch.setattr(limits, "MOST_EMBEDDED_FOR_SEARCH", 1_000)
    sifted = find_homologs(database[:1], fasta, model="8M")
    assert sifted.route == "hmmer" and "missed" in sifted.describe()
    assert ids(sifted[0]) == ids(result[0]) and len(sifted[0].candidate_bits) < len(database)
    assert sifted[0][0].evalue == result[0][0].evalue
    assert find_homologs(database[:1], fasta, model="8M", route="index").route == "index"
    family = find_homologs(database[:3], fasta, model="8M", profile=True)
    assert ids(family[0]) == ids(result[0])


@pytest.mark.parametrize("route", ["index", "hmmer"])
def test_odd_queries_find_nothing_and_say_why(fasta, route):
    odd = make_sequences({"one": "W", "blank": "X" * 30, "run": "Q" * 50, "rare": "BZJ*UO"})
    result = find_homologs(odd, fasta, model="8M", route=route)
    assert result.to_frame().empty and "run" in result.notices[0]


def test_regions_are_named_by_their_true_ranges(database):
    globin, filler = database["globins_0"].residues, database["fn3_0"].residues
    chain = filler + globin + filler + globin
    targets = make_sequences({"whole a note": chain, f"part/101-{100 + len(chain)}": chain})
    result = find_homologs(database["globins_0"], targets, model="8M")
    assert result.sequences(ids=["whole"]).residues == (chain,)
    regions = result.sequences(cut=True)
    starts = len(filler) + 1, 2 * len(filler) + len(globin) + 1
    assert set(regions.ids) == {
        f"{name}/{start + shift}-{start + shift + len(globin) - 1}"
        for name, shift in (("whole", 0), ("part", 100))
        for start in starts
    }
    assert set(regions.residues) == {globin} and regions.headers[0].endswith(" a note")


def test_limits_on_hits_are_kept_and_said(database, index):
    result = find_homologs(database[0], index, max_hits=3)
    assert len(result[0]) == 3 and "Stopped at 3 hits" in result.notices[0]
    wide = find_homologs(database[0], index, max_evalue=float("inf"))
    assert len(wide[0]) == len(database)
    assert wide.below(0.01) == find_homologs(database[0], index)


def test_chance_counts_add_up_to_the_evalue(everything):
    hits = everything[0]
    edges = np.linspace(hits[-1].bits, hits[-1].bits + 50, 20)
    assert hits.expected_counts(edges).sum() == pytest.approx(hits[-1].evalue)


def test_a_hit_runs_along_the_bright_line_of_its_dot_plot(everything):
    hits = everything["globins_0"]
    scores = dot_plot(hits.query, hits[-1].target, model="8M")
    assert scores[*hits[-1].matches[0].pairs.T].mean() > max(np.quantile(scores, 0.95), 0)


def test_a_result_survives_json_and_a_damaged_one_is_refused(everything):
    values = json.loads(json.dumps(everything.to_dict(), allow_nan=False))
    assert SearchResult.from_dict(values) == everything
    values["queries"][0]["hits"][0]["matches"][0]["target_start"] = 5
    for damaged in values, {"queries": 3}, None:
        with pytest.raises(InputError, match="damaged"):
            SearchResult.from_dict(damaged)


@pytest.mark.parametrize(
    "options",
    [
        {"max_evalue": 0},
        {"max_evalue": float("nan")},
        {"max_hits": 1.5},
        {"rounds": 11},
        {"route": "blast"},
        {"route": "hmmer"},
        {"reference": 0},
    ],
)
def test_senseless_options_are_refused(database, index, options):
    with pytest.raises(SettingsError, match=next(iter(options))):
        find_homologs(database[0], index, **options)
