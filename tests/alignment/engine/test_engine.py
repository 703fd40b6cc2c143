"""The whole engine, on the 8M model."""

import numpy as np
import pytest

from pha_core import Alignment, Analysis, make_sequences, read_sequences
from pha_core.alignment.compare import compare
from pha_core.alignment.engine import pairing
from pha_core.examples import FOLDER
from pha_core.pairs import posterior
from pha_core.types.sequences import AMINO_ACIDS

GLOBINS = read_sequences(FOLDER / "globins.fa")
MYOGLOBIN = read_sequences(FOLDER / "myoglobin.fa").residues[0]
KINASE = read_sequences(FOLDER / "kinases.fa").residues[0]
TAG = "MGSSHHHHHHSSGLVPRGSH"


def aligned(*residues, **settings):
    alignment = Analysis(make_sequences(list(residues)), model="8M", **settings).alignment
    assert tuple(row.replace("-", "") for row in alignment.rows) == residues
    return alignment


@pytest.fixture(scope="module")
def globins():
    return Analysis(GLOBINS, model="8M")


@pytest.mark.parametrize(
    "rows",
    [
        (MYOGLOBIN, MYOGLOBIN[:70] + "---" + MYOGLOBIN[73:]),
        (MYOGLOBIN, MYOGLOBIN[:4] + "--" + MYOGLOBIN[6:]),
        (MYOGLOBIN[:90] + "--" + MYOGLOBIN[90:], MYOGLOBIN[:90] + "WC" + MYOGLOBIN[90:]),
        (MYOGLOBIN, "-" * 100 + MYOGLOBIN[100:115] + "-" * 38),
        (MYOGLOBIN, MYOGLOBIN[:20] + "-" * 110 + MYOGLOBIN[130:]),
        ("-" * len(TAG) + MYOGLOBIN, TAG + MYOGLOBIN, "-" * len(TAG) + MYOGLOBIN),
    ],
    ids=["deletion", "near the end", "insertion", "fragment", "long deletion", "tag"],
)
def test_near_copies_align_letter_for_letter(rows):
    assert aligned(*(row.replace("-", "") for row in rows)).rows == rows


def test_a_domain_is_not_torn_between_two_repeats_of_it():
    alignment = aligned(KINASE + KINASE, KINASE[:150] + KINASE[152:])
    assert len(alignment.rows[1].strip("-")) == len(KINASE)
    assert (alignment.letters[0] == alignment.letters[1]).sum() == len(KINASE) - 2


def test_the_histidine_that_holds_the_haem_is_one_confident_guidepost(globins):
    alignment = globins.alignment
    columns = np.flatnonzero((alignment.letters == ord("H")).all(axis=0))
    row = GLOBINS.ids.index("MYG_HORSE")
    (column,) = columns[alignment.index[row, columns] == 92]
    assert alignment.guideposts[column]
    assert alignment.column_confidence[column] > 0.9
    assert alignment.width < 1.15 * GLOBINS.lengths.max()


def test_a_mix_of_unrelated_families_shows_the_guideposts_of_each():
    names = "globins.fa", "kinases.fa", "fn3.fa"
    mixed = aligned(
        *(each for name in names for each in read_sequences(FOLDER / name).residues[:3])
    )
    assert (mixed.filled[:, mixed.guideposts].sum(axis=0) >= 2).all()
    assert mixed.filled[:3, mixed.guideposts].mean(axis=0).sum() > 140


def test_a_shuffled_outsider_is_marked_and_leaves_the_family_alone():
    family = GLOBINS.residues[::5]
    outsider = "".join(np.random.default_rng(0).permutation(list(MYOGLOBIN)))
    mixed = aligned(*family, outsider, one_family=True)
    inside, outside = np.split(mixed.confidence, [-len(outsider)])
    assert outside.mean() < 0.3 and outside.max() < 0.9 and inside.mean() > 0.8
    assert compare(mixed, aligned(*family)).sp > 0.99


@pytest.mark.parametrize("budget", [1, 50_000], ids=["12 representatives", "64"])
def test_columns_that_join_two_unrelated_families_are_not_trusted(monkeypatch, budget):
    monkeypatch.setattr(pairing, "REPRESENTED_RESIDUES", budget)
    mixed = aligned(
        *GLOBINS.residues, *read_sequences(FOLDER / "fn3.fa").residues[:45], one_family=True
    )
    joined = (mixed.filled[:45].mean(axis=0) > 0.8) & (mixed.filled[45:].mean(axis=0) > 0.8)
    assert joined.sum() > 20 and mixed.column_confidence[joined].mean() < 0.6
    assert mixed.spread(mixed.confidence, 0)[:, joined].max() < 0.9


def test_copies_are_sure_of_each_other_and_no_surer_of_a_stranger():
    assert (aligned(MYOGLOBIN, MYOGLOBIN, MYOGLOBIN).confidence == 1).all()
    alone, among_copies = aligned(KINASE, MYOGLOBIN), aligned(KINASE, *[MYOGLOBIN] * 5)
    own = slice(len(KINASE))
    assert among_copies.confidence[own] == pytest.approx(alone.confidence[own], abs=0.02)


def test_a_domain_that_two_of_many_have_is_aligned():
    extra = KINASE[:80]
    alignment = aligned(GLOBINS.residues[0] + extra, MYOGLOBIN + extra, *GLOBINS.residues[1:])
    assert alignment.rows[0][-80:] == alignment.rows[1][-80:] == extra


def test_a_few_representatives_give_nearly_the_alignment_of_all_pairs(globins, monkeypatch):
    whole = globins.alignment
    monkeypatch.setattr(pairing, "MOST_REPRESENTATIVES", 12)
    run = Analysis(GLOBINS, model="8M")
    assert len(run.network.pairing.representatives) == 12
    assert compare(run.alignment, whole).sp > 0.98


def test_a_pair_cut_into_blocks_aligns_like_a_whole_one(monkeypatch):
    pair = "".join(GLOBINS.residues[8:11]), "".join(GLOBINS.residues[30:33])[10:]
    whole = aligned(*pair)
    monkeypatch.setattr(posterior, "MOST_CELLS", 20_000)
    assert compare(aligned(*pair), whole).sp > 0.95


def test_a_fragment_finds_its_place_in_a_chain_too_long_for_one_block(monkeypatch):
    monkeypatch.setattr(posterior, "MOST_CELLS", 60_000)
    long = "".join(read_sequences(FOLDER / "kinases.fa").residues)[:3000]
    row = "-" * 2500 + long[2500:2540] + "-" * 460
    assert aligned(long, long[2500:2540]).rows[1] == row


def test_a_new_epsilon_redoes_only_the_merge(globins):
    other = globins.replace(epsilon=globins.sweep.gaps[1].epsilon)
    assert other.network is globins.network
    assert compare(other.alignment, globins.alignment).sp > 0.98
    same_clusters = globins.replace(epsilon=globins.clusters.epsilon * 1.0001)
    assert same_clusters.alignment is globins.alignment


def test_cosine_hits_go_through_the_same_engine(globins):
    raw = globins.replace(hits="cosine").alignment
    assert 0.8 < compare(raw, globins.alignment).sp < 1
    assert globins.replace(hits="cosine", cosine_threshold=1).alignment.confidence.max() < 0.01


@pytest.mark.parametrize("seed", range(10))
def test_any_sequences_come_back_whole_and_the_same_twice(seed):
    random = np.random.default_rng(seed)
    letters = list(AMINO_ACIDS + "JUOBZX")[: random.choice([1, 3, 26])]
    pool = ["".join(random.choice(letters, random.choice([1, 2, 7, 40]))) for _ in range(5)]
    residues = [pool[k] for k in random.integers(5, size=random.integers(1, 9))]
    alignment = aligned(*residues)
    assert isinstance(alignment, Alignment) and alignment.filled.any(axis=0).all()
    assert ((alignment.confidence >= 0) & (alignment.confidence <= 1)).all()
    assert len(set(alignment.rows)) == len(set(residues))
    assert aligned(*residues).rows == alignment.rows
