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
    make_sequences,
    methods_of,
    open_example,
    open_project,
    parse_alignment,
    save_project,
)
from pha_core.alignment import addition
from pha_core.alignment.engine.anchors import MOST_ANCHORS
from pha_core.workspace.adding import with_addition

GLOBINS = open_example("globins").sequences
CYTOCHROME = open_example("cytochromes").sequences.residues[0]
SMALL = Settings(model="8M")


@pytest.fixture(scope="module")
def whole():
    return Analysis(GLOBINS[::4], SMALL).alignment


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


def test_copies_and_peptides_are_placed_without_the_model(whole, monkeypatch):
    monkeypatch.setattr(addition, "_embed", lambda *_: pytest.fail("The model was asked."))
    residues = whole.sequences.residues[3]
    with pytest.warns(PhaNotice, match=f"now called {whole.ids[3]}_2"):
        grown = add(whole, {whole.ids[3]: residues, "peptide": residues[70:84]})
    assert grown.rows[-2] == grown.rows[3] == whole.rows[3]
    assert grown.index[3, grown.filled[-1]].tolist() == list(range(70, 84))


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


def test_few_rows_of_a_large_alignment_are_embedded(monkeypatch):
    ras, sizes, embed = open_example("ras").included, [], addition._embed
    monkeypatch.setattr(addition, "_embed", lambda s, q: sizes.append(len(q)) or embed(s, q))
    new = ras.sequences[[row for row in range(40) if ras.sequences.lengths[row] > 150][:6]]
    grown = add_to_alignment(ras[40:], new, SMALL)
    assert sizes[0] <= MOST_ANCHORS + 6
    assert compare(grown[[*grown.ids[:30], *new.ids]], ras[[*ras.ids[40:70], *new.ids]]).sp > 0.9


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
