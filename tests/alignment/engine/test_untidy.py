"""Fragments and unrelated groups, from the engine to clusters, logos, trees and contacts."""

from dataclasses import replace

import numpy as np
import pytest

from pha_core import Analysis, PhaNotice, build_tree, make_sequences, methods_of, open_example
from pha_core.alignment.engine import pairing, relatedness
from pha_core.alignment.unrelated import separate_groups
from pha_core.errors import LimitError
from pha_core.family.conservation import profile
from pha_core.family.phylogeny import phylogeny
from pha_core.types.reference import usual_reference

GLOBINS, CYTOCHROMES = (open_example(name).sequences for name in ("globins", "cytochromes"))
MYOGLOBIN, ALPHA, BETA = (
    [each.residues for each in GLOBINS if each.id.startswith(name)][:4]
    for name in ("MYG", "HBA", "HBB")
)


def analysis(residues, **settings):
    return Analysis(make_sequences(residues, protein=True), model="8M", **settings)


def columns_of(alignment, row):
    return np.flatnonzero(alignment.filled[row]).tolist()


def test_many_peptides_all_land_on_their_parent_which_gets_no_gaps():
    whole, starts = MYOGLOBIN[0], range(0, 139, 2)
    run = analysis([*(whole[start : start + 14] for start in starts), whole])
    assert run.alignment.rows[-1] == whole
    for row, start in enumerate(starts):
        assert columns_of(run.alignment, row) == list(range(start, start + 14))
    assert run.clusters.count == 1
    assert usual_reference(run.sequences) == len(starts)
    np.testing.assert_allclose(profile(run.alignment.codes).conservation, 1)


def test_peptides_of_a_relative_land_where_the_relative_would():
    run = analysis([*BETA[1:], *(BETA[0][start : start + 18] for start in (25, 55, 88))])
    for row, start in zip((3, 4, 5), (25, 55, 88), strict=True):
        assert columns_of(run.alignment, row) == columns_of(run.alignment, 0)[start : start + 18]


def test_pieces_of_a_remote_relative_do_not_pile_up():
    thirds = [each[start : start + 45] for each in ALPHA for start in (0, 48, 96)]
    alignment, whole = analysis([BETA[0], *thirds]).alignment, analysis([BETA[0], ALPHA[0]])
    for row, start in zip((1, 2, 3), (0, 48, 96), strict=True):
        found = alignment.index[0, columns_of(alignment, row)]
        wanted = whole.alignment.index[0, columns_of(whole.alignment, 1)[start : start + 45]]
        assert (found == wanted).mean() > 0.8


@pytest.mark.parametrize("distance", ["labelled", "identity"])
@pytest.mark.parametrize("kept", [False, True])
def test_a_fragment_joins_its_parents_cluster(distance, kept):
    groups = MYOGLOBIN, ALPHA, BETA
    pieces = [group[1][:60] for group in groups] + [group[2][-50:] for group in groups]
    run = analysis([*MYOGLOBIN, *ALPHA, *BETA, *pieces], distance=distance)
    run = Analysis(run.alignment, run.settings) if kept else run
    labels = analysis([*MYOGLOBIN, *ALPHA, *BETA], distance=distance).clusters.labels.tolist()
    assert run.clusters.labels.tolist() == labels + labels[1::4] + labels[2::4]
    assert len(set(labels)) >= 3
    assert run.distances[1, 12] == 0
    assert "A fragment took the distances" in methods_of(run).paragraph


def test_one_fusion_does_not_make_fragments_of_a_family():
    alone = analysis([*ALPHA, *BETA], distance="identity").distances.values
    run = analysis([*ALPHA, *BETA, CYTOCHROMES.residues[0] + ALPHA[0]], distance="identity")
    np.testing.assert_array_equal(run.distances.values[:8, :8], alone)


@pytest.fixture(scope="module")
def mixed():
    return analysis(
        [MYOGLOBIN[0], CYTOCHROMES.residues[0], ALPHA[0], CYTOCHROMES.residues[5], BETA[0]]
    )


def test_unrelated_groups_get_columns_of_their_own_and_are_named(mixed):
    with pytest.warns(PhaNotice, match=r"2 groups.*seq1, seq3, seq5.*seq2, seq4.*one_family=True"):
        alignment = Analysis(mixed.sequences, mixed.settings).alignment
    assert not (alignment.filled[::2].any(axis=0) & alignment.filled[1::2].any(axis=0)).any()
    alone = Analysis(mixed.sequences[1::2], mixed.settings).alignment
    assert tuple(row.strip("-") for row in alignment.rows[1::2]) == tuple(
        row.strip("-") for row in alone.rows
    )
    assert alignment[1::2].confidence.mean() == pytest.approx(alone.confidence.mean(), abs=0.03)


def test_one_family_overlays_them_and_the_methods_say_which(mixed):
    overlaid = mixed.replace(one_family=True)
    assert not separate_groups(overlaid.alignment) and separate_groups(mixed.alignment)
    assert (overlaid.alignment.filled[0] & overlaid.alignment.filled[1]).sum() > 30
    assert "overlaid as one family" in methods_of(overlaid).paragraph
    assert "formed 2 groups" in methods_of(mixed).paragraph


def test_each_group_has_its_own_tree_and_conservation(mixed):
    alignment = mixed.alignment
    found, globins = phylogeny(alignment), phylogeny(alignment[::2]).tree
    assert len(found.notices) == 1 and "a tree of its own" in found.notices[0]
    np.testing.assert_allclose(found.tree.depths[:5:2] - 2.5, globins.depths[:3])
    assert build_tree(alignment, bootstrap=5).ids == alignment.ids
    own = alignment.filled[::2].any(axis=0)
    np.testing.assert_allclose(
        profile(alignment.codes).conservation[own], profile(alignment.codes[::2]).conservation[own]
    )


def test_one_stranger_is_set_apart_from_a_close_family():
    run = analysis([*ALPHA[:3], CYTOCHROMES.residues[0]])
    assert separate_groups(run.alignment) == [("seq1", "seq2", "seq3"), ("seq4",)]


def test_groups_are_told_apart_beyond_the_representatives(monkeypatch):
    monkeypatch.setattr(pairing, "FEWEST_REPRESENTATIVES", 4)
    monkeypatch.setattr(pairing, "MOST_REPRESENTATIVES", 4)
    run = analysis([*MYOGLOBIN, *ALPHA, *BETA, *CYTOCHROMES.residues[:5], ALPHA[0], BETA[0][:30]])
    assert run.alignment.coverage.families.tolist() == [0] * 12 + [1] * 5 + [0, 0]


def test_groups_too_wide_for_memory_are_refused(mixed, monkeypatch):
    run = Analysis(replace(mixed.sequences), mixed.settings)
    assert run.batches
    monkeypatch.setattr("pha_core.limits.free_memory", lambda: 1000)
    with pytest.raises(LimitError, match="2 unrelated groups"):
        _ = run.alignment


def test_a_short_row_that_the_model_places_stays_in_its_parents_family(monkeypatch):
    monkeypatch.setattr(relatedness, "evalues_of", lambda _, pairs, __: np.full(len(pairs), 1e9))
    short = "".join("A" if at % 4 == 3 else x for at, x in enumerate(ALPHA[0][10:46]))
    run = analysis([*(each[:60] for each in ALPHA), short])
    assert not len(run.network.links.pairs) and not run.network.families.any()
    assert columns_of(run.alignment, 4) == columns_of(run.alignment, 0)[10:46]
