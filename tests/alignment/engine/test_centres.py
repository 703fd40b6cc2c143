"""Large families, of which only the centres are embedded."""

import numpy as np
import pytest

from pha_core import Analysis, compare, make_sequences, methods_of, open_example
from pha_core.alignment.engine.centres import FEWEST_CENTRES, Centres, choose_centres
from pha_core.alignment.engine.following import add_followers
from pha_core.analysis import run as wiring
from pha_core.analysis.evidence import guidepost_sizes, pair_evidence, window_evidence
from pha_core.pairs.parents import find_parents

RAS = sorted(set(open_example("ras").sequences.residues))[::8]
CYTOCHROMES = open_example("cytochromes").sequences.residues
INSERT = "WGDPNCW"


def centres_of(residues):
    sequences = make_sequences(residues)
    return choose_centres(sequences, find_parents(sequences))


def variants(residues, count):
    return [residues[:at] + "W" + residues[at + 1 :] for at in range(count)]


def columns_of(alignment, row):
    return np.flatnonzero(alignment.filled[row]).tolist()


@pytest.fixture(scope="module")
def ras():
    return Analysis(make_sequences(RAS), model="8M")


def test_centres_give_nearly_the_alignment_of_embedding_everyone(ras, monkeypatch):
    alignment = ras.alignment
    assert FEWEST_CENTRES <= len(ras.centre_embeddings) < len(RAS) / 2
    assert not Analysis.embeddings.task(ras).ready
    assert [row.replace("-", "") for row in alignment.rows] == RAS
    assert "were not embedded" in str(methods_of(ras))
    monkeypatch.setattr(wiring, "FEWEST_WITH_CENTRES", 1000)
    whole = Analysis(ras.sequences, model="8M").alignment
    found = compare(alignment, whole)
    assert found.sp > 0.97
    assert alignment.confidence.mean() == pytest.approx(whole.confidence.mean(), abs=0.05)
    sure = alignment.confidence > 0.9
    assert found.residue_agreement[sure].mean() > np.nanmean(found.residue_agreement[~sure]) + 0.05


def test_what_is_cached_changes_nothing(ras, tmp_path, monkeypatch):
    expected = ras.alignment
    monkeypatch.setenv("PHA_CACHE_DIR", str(tmp_path))
    run = Analysis(ras.sequences, model="8M")
    # Some are cached by an analysis that has no use for local matches.
    Analysis(ras.sequences[::3], model="8M", one_family=True, distance="mean").embeddings  # noqa: B018
    assert run.alignment.rows == expected.rows
    assert (run.alignment.confidence == expected.confidence).all()


def test_the_order_of_the_input_does_not_change_the_centres():
    assert set(centres_of(RAS).chosen.residues) == set(centres_of(RAS[::-1]).chosen.residues)


def test_a_long_stretch_that_no_centre_has_is_embedded():
    longest = max(RAS, key=len)
    odd = longest[:120] + CYTOCHROMES[0][:15]
    chosen = centres_of([*RAS, odd, longest[:135]]).chosen.residues
    assert odd in chosen and longest[:135] not in chosen


def test_copies_pieces_insertions_and_strangers_keep_their_places(ras):
    follower = int(np.setdiff1d(range(len(RAS)), ras.centres.rows)[0])
    host = RAS[follower]
    grown = [host[15:70] + INSERT + host[70:], host[16:70] + INSERT + host[70:]]
    extra = [host, host[30:45], *grown, *CYTOCHROMES[:6]]
    run, copy = Analysis(make_sequences([*RAS, *extra]), model="8M"), len(RAS)
    alignment = run.alignment
    assert not {follower, copy, copy + 1, copy + 3} & set(run.centres.rows)
    assert alignment.rows[copy] == alignment.rows[follower]
    assert columns_of(alignment, copy + 1) == columns_of(alignment, follower)[30:45]
    assert columns_of(alignment, copy + 3) == columns_of(alignment, copy + 2)[1:]
    assert alignment.coverage.families.tolist() == [0] * (copy + 4) + [1] * 6


def test_variants_of_one_protein_need_few_centres_and_no_gaps():
    run = Analysis(make_sequences(variants(CYTOCHROMES[0], 102)), model="8M")
    assert len(run.centres.rows) == FEWEST_CENTRES
    assert run.alignment.filled.all() and run.alignment.confidence.mean() > 0.95


def test_a_doubtful_centre_does_not_take_its_followers_with_it():
    close, size = CYTOCHROMES[0], len(CYTOCHROMES[0])
    others = [
        "".join("A" if at % 5 in odd else x for at, x in enumerate(close)) for odd in ((0,), (3,))
    ]
    sequences = make_sequences([close, *others, close[:-1] + "W"])
    centres = Centres(sequences, np.array([0, 1, 2, 0]), np.zeros(4, bool))
    columns = np.concatenate([np.arange(size) + 3, np.arange(size), np.arange(size)])
    for confidence, shift in (0.1, 0), (0.9, 3):
        sure = np.repeat(np.float32([confidence, 1 - confidence, 1 - confidence]), size)
        found = add_followers(centres, np.zeros(3, int), columns, sure)[0]
        assert (found[-size:] == found[size : 2 * size] + shift)[: size - 3].all()


def test_a_centre_counts_for_all_its_followers_in_the_confidence():
    residues = [*RAS[:50], *variants(CYTOCHROMES[0], 100)]
    mixed = Analysis(make_sequences(residues), model="8M", one_family=True).alignment
    joined = (mixed.filled[:50].mean(axis=0) > 0.8) & mixed.filled[50:].all(axis=0)
    # A third of the pairs of a Ras residue are right there.
    assert joined.sum() > 20 and mixed.spread(mixed.confidence, 0)[:50, joined].mean() < 0.6


def test_the_evidence_is_shown_for_rows_that_were_not_embedded(ras):
    followers = np.setdiff1d(range(len(RAS)), ras.centres.rows)[[0, -1]].tolist()
    assert pair_evidence(ras, *followers).followed_by(ras.alignment).mean() > 0.85
    start = int(guidepost_sizes(ras).argmax())
    window = window_evidence(ras, range(start, start + 20), followers)
    assert window.rows.tolist() and set(window.rows) <= set(ras.centres.rows)
    assert ras.alignment.filled[window.rows, start : start + 20][window.anchored].all()
    assert window.anchored.any() and ras.alignment.guideposts.any()


def test_a_chosen_epsilon_has_its_say_and_keeps_the_network(ras):
    chosen = ras.replace(epsilon=0.2)
    assert chosen.aligns_by_cluster and not ras.aligns_by_cluster
    assert chosen.network is ras.network
    assert compare(chosen.alignment, ras.alignment).sp > 0.97


def test_a_short_domain_is_no_peptide_of_a_longer_relative():
    host = RAS[0]
    changed = "".join("A" if at % 5 == 2 else letter for at, letter in enumerate(host))
    lengths = {}
    for size in 52, len(host):
        sequences = make_sequences([host[:size], changed[4:41], host[8:40]])
        parents = find_parents(sequences)
        assert parents.rows.tolist() == [-1, 0, 0]
        lengths[size] = sequences.lengths[choose_centres(sequences, parents).pieces].tolist()
    assert lengths == {52: [32], len(host): [37, 32]}


def test_a_short_row_needs_more_identity_to_follow():
    random = np.random.default_rng(0)
    for length, follows in (14, False), (30, True):
        rows = {"".join(random.choice(list("ACDEFGHIKLMNPQRSTVY"), length)) for _ in range(50)}
        centres = centres_of([each for row in sorted(rows) for each in (row, row[:-1] + "W")])
        assert len(centres.rows) == (50 if follows else 100)
