import subprocess
import sys

import numpy as np
import pytest

from pha_core import (
    Analysis,
    InputError,
    PhaNotice,
    Settings,
    Store,
    Workspace,
    add_to_alignment,
    compare,
    format_alignment,
    format_sequences,
    make_sequences,
    methods_of,
    open_example,
    open_project,
    parse_alignment,
    save_project,
)
from pha_core.alignment import addition
from pha_core.alignment.adding import growing, placing, planning
from pha_core.workspace.adding import with_addition

GLOBINS = open_example("globins").sequences
CYTOCHROME = open_example("cytochromes").sequences.residues[0]
SMALL = Settings(model="8M")


@pytest.fixture(scope="module")
def whole():
    return Analysis(GLOBINS[::4], SMALL).alignment


@pytest.fixture(scope="module")
def ras():
    rows = open_example("ras").included
    return rows[rows.sequences.lengths > 150]


@pytest.fixture
def embedded(monkeypatch):
    """The ids of all that the model is given."""
    ids, embed = [], placing._embed
    monkeypatch.setattr(placing, "_embed", lambda some, s: ids.extend(some.ids) or embed(some, s))
    return ids


def mutated(residues, every):
    return "".join("AG"[k == "A"] if i % every == 2 else k for i, k in enumerate(residues))


def add(alignment, residues, **options):
    return add_to_alignment(alignment, make_sequences(residues, protein=True), SMALL, **options)


def without_empty_columns(alignment):
    return alignment.index[:, alignment.filled.any(axis=0)]


def test_old_rows_come_first_with_their_pairing_and_new_ones_find_theirs(whole):
    grown = add_to_alignment(whole[:5], whole.sequences[5:], SMALL)
    assert grown.ids == whole.ids and grown.sequences.residues == whole.sequences.residues
    np.testing.assert_array_equal(
        without_empty_columns(grown[:5]), without_empty_columns(whole[:5])
    )
    assert compare(grown, whole).sp > 0.95


def test_even_a_bad_pairing_and_empty_columns_are_kept():
    first, second = GLOBINS.residues[:2]
    old = parse_alignment(f">a\n--{first}-------\n>b\n---------{second}\n")
    grown = add(old, [GLOBINS.residues[20]])
    np.testing.assert_array_equal(without_empty_columns(grown[:2]), without_empty_columns(old))
    assert (~grown[:2].filled.any(axis=0)).sum() >= 2


def test_an_insertion_opens_columns_or_is_left_out_with_a_notice(whole):
    residues = whole.sequences.residues[0]
    longer = {"long": residues[:30] + "GSPGNPDGS" + residues[30:]}
    grown = add(whole, longer)
    assert grown.width == whole.width + 9 and grown["long"].residues == longer["long"]
    with pytest.warns(PhaNotice, match="9 inserted residues.*long"):
        kept = add(whole, longer, keep_length=True)
    assert kept.rows[:-1] == whole.rows and kept["long"].row == whole.rows[0]


def test_copies_and_peptides_are_placed_without_the_model(whole, embedded):
    residues = whole.sequences.residues[3]
    with pytest.warns(PhaNotice, match=f"now called {whole.ids[3]}_2"):
        grown = add(whole, {whole.ids[3]: residues, "peptide": residues[70:84]})
    assert grown.rows[-2] == grown.rows[3] == whole.rows[3]
    assert grown.index[3, grown.filled[-1]].tolist() == list(range(70, 84))
    assert not embedded


def test_a_stranger_is_overlaid_and_named(whole):
    with pytest.warns(PhaNotice, match="than chance: stranger, again.$"):
        grown = add(
            whole, {"stranger": CYTOCHROME, "again": CYTOCHROME, "kin": GLOBINS.residues[-2]}
        )
    assert (grown.filled[0] & grown.filled[len(whole)]).sum() > 20


def test_new_rows_do_not_join_two_unrelated_groups_together():
    cytochromes, fn3 = (open_example(name).sequences.residues for name in ("cytochromes", "fn3"))
    old = Analysis(make_sequences([*GLOBINS.residues[::15], *cytochromes[:2]]), SMALL).alignment
    grown = add(old, {"globin": GLOBINS.residues[22], "stranger": fn3[0]})
    assert grown.coverage.family_count == 2
    assert grown.coverage.families[5] == grown.coverage.families[0]


def test_members_of_a_deep_family_need_no_model_and_their_order_changes_nothing(ras, embedded):
    old, new = ras[:300], ras.sequences[-40:]
    found = addition.add_sequences(old, new, SMALL)
    assert not embedded and "ESM" not in found.method
    shown = [*old.ids[:30], *new.ids]
    assert compare(found.alignment[shown], ras[shown]).sp > 0.95
    assert add_to_alignment(old, new[::-1], SMALL)[shown].rows == found.alignment[shown].rows


def test_a_member_with_no_close_relative_is_placed_by_the_profile(ras, embedded, monkeypatch):
    monkeypatch.setattr(planning, "plain_leader", lambda *_: None)
    grown = add(ras[:300], {ras.ids[-1]: mutated(ras.sequences.residues[-1], 4)})
    own, true = grown[[0, 300]].index, ras[[0, len(ras) - 1]].index
    own, true = ({*map(tuple, each.T[each.min(axis=0) >= 0])} for each in (own, true))
    assert not embedded and len(own & true) > 0.9 * len(true)


def test_only_what_letters_leave_in_doubt_is_embedded_with_few_old_rows(ras, embedded):
    member = ras.sequences.residues[-1]
    new = {"stranger": CYTOCHROME + "K", "its_kin": mutated(CYTOCHROME, 5), "member": member}
    new |= {"its_peptide": CYTOCHROME[20:34], "plain": "GS" * 40, "fused": member + CYTOCHROME[:50]}
    found = addition.add_sequences(ras[:300], make_sequences(new, protein=True), SMALL)
    assert set(embedded) & set(new) == {"stranger", "plain", "fused"}
    assert len(embedded) <= 3 + growing.FEWEST_ANCHORS + 3 * growing.ANCHORS_FOR_EACH
    assert "for 3 where those left doubt" in found.method
    assert (found.alignment.filled[300] & found.alignment.filled[301]).sum() == len(CYTOCHROME)


def test_what_follows_a_stranger_is_named_with_it(whole):
    new = {"stranger": CYTOCHROME + "K", "kin": mutated(CYTOCHROME, 5), "bit": CYTOCHROME[20:34]}
    with pytest.warns(PhaNotice, match="than chance: stranger, kin, bit.$"):
        add(whole, new)


def test_fragments_land_on_their_parent_and_new_rows_share_an_insertion(ras, embedded):
    residues = ras.sequences.residues[5]
    longer = residues[:60] + "WGSPCNPDHMW" + residues[60:]
    new = {"piece": residues[40:100], "longer": longer, "alike": mutated(longer, 7)}
    grown = add(ras[:300], new)
    assert grown.index[5, grown.filled[300]].tolist() == list(range(40, 100))
    np.testing.assert_array_equal(grown.filled[301], grown.filled[302])
    assert not embedded


def test_the_command_leaves_torch_alone_when_letters_place_everything(ras, tmp_path):
    (tmp_path / "old.afa").write_text(format_alignment(ras[:300], "afa"))
    new = {"whole": ras.sequences.residues[-1], "piece": ras.sequences.residues[-2][30:110]}
    (tmp_path / "new.fa").write_text(format_sequences(make_sequences(new)))
    words = ["align", tmp_path / "new.fa", "--add-to", tmp_path / "old.afa"]
    command = [sys.executable, "-X", "importtime", "-m", "pha_core", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.count(">") == 302
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numba" in imported and "torch" not in imported


def test_insertions_and_annotations_of_the_old_rows_survive():
    a3m = parse_alignment(">a\nMKTAYIAKQRQISFVKSHFSRQ\n>b\nMKTAYIAKggQRQISFVKSHFSRQ\n")
    assert format_alignment(add(a3m, ["AKQRQISFVKSH"]), "a3m").startswith(
        format_alignment(a3m, "a3m")
    )
    rows = "a MKTAYIAKQRQISFVKSHFSRQ\n#=GC SS_cons HHHHHHHHHHHEEEEEEEEEEE\n//\n"
    grown = add(parse_alignment(f"# STOCKHOLM 1.0\n{rows}"), ["MKTAYIAKQRQWWISFVKSHFSRQ"])
    assert grown.annotations.columns == (("SS_cons", "HHHHHHHHHHH..EEEEEEEEEEE"),)


def test_arguments_in_the_wrong_order_are_explained(whole):
    with pytest.raises(InputError, match="Alignment first"):
        add_to_alignment(GLOBINS, whole)


def test_an_addition_reaches_the_project_and_the_methods(whole):
    old = Workspace.of(whole, "globins", SMALL).with_group("first", whole.ids[:2])
    old = old.replace(excluded=frozenset(whole.ids[1:2]))
    found = addition.add_sequences(old.analysis().alignment, GLOBINS[1:3], SMALL)
    opened = open_project(save_project(with_addition(old, found), Store()), Store())
    assert opened.analysis().alignment.rows == found.alignment.rows
    assert (opened.selected_ids, dict(opened.groups)) == (
        GLOBINS.ids[1:3],
        {"first": whole.ids[:1]},
    )
    assert found.summary in opened.sequences.notices
    assert "We added 2 sequences" in methods_of(opened.analysis(), origin=opened.origin).paragraph
