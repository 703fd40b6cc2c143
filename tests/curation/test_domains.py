from dataclasses import replace

import numpy as np
import pytest

from pha_core import (
    Settings,
    SettingsError,
    UnavailableError,
    Workspace,
    find_domains,
    make_sequences,
    methods_of,
    open_example,
    open_project,
    save_project,
)
from pha_core.alignment.engine import centres
from pha_core.curation.domains import finding, reading
from pha_core.curation.domains.boundaries import first_repeat
from pha_core.curation.domains.result import Copy, Domains
from pha_core.figures.domains import MOST_LINES, domain_figure, drawn_ids
from pha_core.formats.labels import parse_labels
from pha_core.pairs.encoding import Encoder
from pha_core.pairs.local import Rules, Track, best_path
from pha_core.pairs.significance import evalue
from pha_core.tasks import Store
from pha_core.workspace.cutting import cut_to_domain

SOURCES = {"F": "fn3", "K": "kinases", "G": "globins", "C": "cytochromes"}
LINKER = "GSAGSPAGSG"


def fused(*orders, linker=LINKER):
    """Chains named by their order and place, and the true (kind, start, end) of each part."""
    unused = {k: iter(open_example(name).sequences.residues) for k, name in SOURCES.items()}
    chains, truth = {}, {}
    for number, order in enumerate(orders):
        parts, name = [next(unused[kind]) for kind in order], f"{order}{number}"
        starts = np.cumsum([1, *(len(each + linker) for each in parts)])
        chains[name] = linker.join(parts)
        truth[name] = [
            (k, s, s + len(p) - 1) for k, s, p in zip(order, starts, parts, strict=False)
        ]
    return make_sequences(chains), truth


@pytest.mark.parametrize(
    ("orders", "linker"),
    [
        (("FK", "FK", "KF", "FFK"), LINKER),
        (("GC", "CG"), ""),
        (("GC", "CF", "FG"), ""),
        (("GGG", "GGG"), LINKER),
        (("CC",), ""),
        (("GC", "GC", "G", "G", "G", "C"), ""),
    ],
)
def test_every_copy_is_found_in_its_place(orders, linker):
    chains, truth = fused(*orders, linker=linker)
    found = find_domains(chains, model="8M")
    parts = [part for name in chains.ids for part in truth[name]]
    assert len(found.copies) == len(parts)
    pairs = list(zip(parts, found.copies, strict=True))
    kinds = {(kind, copy.domain) for (kind, _, _), copy in pairs}
    assert len(kinds) == len(found.numbers) == len(set("".join(orders)))
    assert max(max(abs(c.start - start), abs(c.end - end)) for (_, start, end), c in pairs) <= 15


def test_fragments_and_a_stranger_leave_a_family_whole():
    globins = open_example("globins").sequences[::6]
    halves = {f"half{k}": each[:75] for k, each in enumerate(globins.residues[:4])}
    stranger = {"stranger": open_example("kinases").sequences.residues[0]}
    whole = dict(zip(globins.ids, globins.residues, strict=True))
    found = find_domains(make_sequences(whole | halves | stranger), model="8M")
    assert [(c.id, c.domain, len(c)) for c in found.copies] == [
        (name, 1, len(residues)) for name, residues in (whole | halves).items()
    ]
    assert "No domain was found in stranger" in found.describe()


def test_neither_order_nor_duplicates_change_the_result():
    chains, _ = fused("FK", "FK", "KF", "FFK")
    again = make_sequences(
        {each.id: each.residues for each in chains[::-1]} | {"twin": chains[0].residues}
    )
    copies = find_domains(again, model="8M").copies
    assert {each for each in copies if each.id != "twin"} == {
        *find_domains(chains, model="8M").copies
    }
    assert sum(each.id == "twin" for each in copies) == 2


def test_a_large_family_embeds_only_centres_and_the_others_keep_their_own_ranges(monkeypatch):
    monkeypatch.setattr(reading, "MOST_READ_IN_FULL", 4)
    monkeypatch.setattr(centres, "FEWEST_CENTRES", 0)
    asked, encode = [], Encoder.encode
    monkeypatch.setattr(
        Encoder, "encode", lambda self, some: asked.extend(some := [*some]) or encode(self, some)
    )
    chains, truth = fused("GC", "CG", linker="")
    named = {each.id: each.residues for each in chains}
    for name, residues in [*named.items()]:
        changed = "".join("AG"[k == "A"] if i % 6 == 2 else k for i, k in enumerate(residues))
        named[f"{name}_kin"] = changed[:50] + changed[58:]
    named["alone"] = named["GC0_kin"][: truth["GC0"][0][2] - 8].replace("K", "R")
    found = find_domains(make_sequences(named), model="8M")
    assert sorted(asked) == sorted(chains.residues)
    assert (found.orders["GC0_kin"], found.orders["CG1_kin"]) == ((1, 2), (2, 1))
    assert found.orders["alone"] == (1,)
    starts = {each.id: each.start for each in found.copies}
    assert abs(starts["GC0_kin"] - (truth["GC0"][1][1] - 8)) <= 4


def test_a_tag_that_its_centre_lacks_matches_nothing():
    residues = open_example("globins").sequences.residues[0]
    (centre,) = Encoder.of(Settings(model="8M")).encode([residues])
    chain = reading.borrowed(residues[20:] + "HHHHHHHH", centre)
    np.testing.assert_array_equal(chain.features[:100], centre.features[20:120])
    assert not chain.features[-6:].any() and not chain.weights[-6:].any()


def test_copies_that_a_large_domain_missed_join_it_later(monkeypatch):
    copies, missed = finding.Finder._copies, []

    def missing_some(self, seed):
        found, probe = copies(self, seed)
        if not missed:
            missed.extend(each for each in sorted(found)[-5:] if each != seed)
        return {k: v for k, v in found.items() if len(found) < 10 or k not in missed}, probe

    monkeypatch.setattr(finding.Finder, "_copies", missing_some)
    found = find_domains(open_example("globins").sequences, model="8M")
    assert missed and set(found.orders.values()) == {(1,)}


def test_a_remote_subfamily_and_its_tandem_join_the_domain_however_large_the_set(monkeypatch):
    start = finding.Finder.__init__

    def among_many(self, *arguments):
        start(self, *arguments)
        self._residues = 10**12  # so that only close relatives match one by one

    monkeypatch.setattr(finding.Finder, "__init__", among_many)
    monkeypatch.setattr(finding, "first_repeat", lambda *_: None)
    globins = open_example("globins").sequences
    myoglobin, alpha, beta = (
        [each.residues for each in globins if each.id.startswith(name)][:4]
        for name in ("MYG", "HBA", "HBB")
    )
    kinase = open_example("kinases").sequences.residues[0]
    chains = [myoglobin[0] + kinase, *myoglobin[1:], *map(str.__add__, alpha[:2], beta)]
    found = find_domains(make_sequences(chains), model="8M")
    assert [*found.orders.values()] == [(1,)] * 4 + [(1, 1)] * 2


def test_what_all_parts_of_a_protein_share_makes_no_repeat(monkeypatch):
    def with_common_part(chain):
        return replace(chain, traits=chain.traits + np.array([15, 0, 0], np.int8))

    encoder = Encoder.of(Settings(model="8M"))
    plain, tandem = map(with_common_part, encoder.encode(fused("KG", "GG")[0].residues))
    score = best_path(plain.track, plain.track, encoder.scorer.rules, 12)[0]
    assert evalue(encoder.scorer.curve(score), len(plain) ** 2) < 1e-4
    assert first_repeat(plain, encoder.scorer) is None
    start, stop = first_repeat(tandem, encoder.scorer)
    assert start <= 15 and abs(stop - len(tandem) / 2) <= 15


def test_unrelated_sequences_share_nothing():
    found = find_domains(fused("G", "K", "F")[0], model="8M")
    assert found.to_table() == "id\tdomain\tstart\tend\n"
    with pytest.raises(UnavailableError, match="share no domain"):
        found.cut(1)


def test_a_self_match_keeps_off_the_diagonal_across_blocks():
    unit = np.random.default_rng(0).choice([-1, 1], (1100, 64)).astype(np.int8)
    level = np.full(2200, -0.25, np.float32)
    track = Track(np.vstack([unit, unit]), level, -level * 4)
    pairs = best_path(track, track, Rules(1 / 64, 0.5), least_shift=12)[1]
    assert pairs.tolist() == [[k, k + 1100] for k in range(1100)]


def test_cutting_keeps_true_ranges_labels_groups_and_the_reference():
    chains = make_sequences({"a/101-112 first": "MKVLAWMKVLAY", "b": "GGMKVLAW", "c": "PPPPP"})
    copies = Copy("a/101-112", 1, 1, 6, 0), Copy("a/101-112", 1, 7, 12, 0), Copy("b", 1, 3, 8, 0)
    found = Domains(chains, copies, "8M", 0.01)
    labels = parse_labels("id,host\nb,fly\na/101-112,yak\nc,eel\n", chains)
    whole = Workspace(source=chains, labels=labels, reference="b", colour_by="label:host")
    whole = whole.with_group("Two", ["a/101-112"]).with_group("Gone", ["c"])
    cut = open_project(save_project(cut_to_domain(whole, found, 1)), Store())
    assert cut.sequences.headers == ("a/101-106 first", "a/107-112 first", "b/3-8")
    assert cut.sequences.residues == ("MKVLAW", "MKVLAY", "MKVLAW")
    assert cut.chosen_groups.to_frame()["group"].tolist() == ["yak", "yak", "fly"]
    assert (cut.groups, cut.reference_id) == ({"Two": ("a/101-106", "a/107-112")}, "b/3-8")
    assert cut.sequences.notices[-1].endswith("for want of this domain: c.")
    assert "3 sequences were cut to one domain" in str(methods_of(cut.analysis(), steps=cut.steps))
    with pytest.raises(SettingsError, match="from 1 to 1"):
        found.cut(2)


def test_a_rare_arrangement_is_drawn_among_many_and_ids_stay_text():
    chains = make_sequences({f"s{k}": "MKVLAW" for k in range(99)} | {"<b>": "MKVLAW"})
    copies = [Copy(name, 1 + (name == "<b>"), 1, 6, 0) for name in chains.ids]
    found = Domains(chains, tuple(copies), "8M", 0.01)
    assert len(drawn_ids(found)) == MOST_LINES
    assert domain_figure(found).layout.yaxis.ticktext[-1] == "&lt;b&gt;"
