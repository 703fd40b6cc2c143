import pytest

from pha_core.errors import InputError
from pha_core.formats import parse_alignment, parse_sequences
from pha_core.formats.labels import parse_labels
from pha_core.settings import Settings
from pha_core.tasks import Store
from pha_core.workspace import Workspace

ALIGNED = ">a\nMK-LV\n>b\nMKWLV\n>c\nM-W-V\n"


@pytest.fixture
def workspace():
    return Workspace(source=parse_sequences(ALIGNED))


def test_exclusion_is_reversible_and_moves_the_reference_and_the_selection(workspace):
    chosen = workspace.replace(reference="c", selected_ids=("a", "c"))
    without = chosen.replace(excluded=frozenset("a"))
    assert without.analysis().sequences.ids == ("b", "c")
    assert (without.reference_row, without.selected_ids) == (1, ("c",))
    assert without.replace(excluded=frozenset("c")).reference_row == 0
    assert without.replace(excluded=frozenset()).analysis().sequences == workspace.sequences
    with pytest.raises(InputError, match="At least one"):
        workspace.replace(excluded=frozenset("abc"))


def test_a_fragment_is_not_the_reference_unless_chosen_or_first_in_a_kept_alignment():
    rows = ">a\nMK------\n>b\nMKWLVAG-\n>c\nMKWLVAGE\n"
    assert Workspace(source=parse_sequences(rows)).reference_row == 1
    assert Workspace(source=parse_sequences(rows), reference="a").reference_row == 0
    assert Workspace(source=parse_alignment(rows)).reference_row == 0


def test_other_changes_keep_the_very_same_sequences_so_nothing_is_hashed_again(workspace):
    without = workspace.replace(excluded=frozenset("a"))
    assert without.included is without.replace(settings=Settings(epsilon=1), reference="b").included


def test_a_kept_alignment_is_clustered_without_a_model():
    kept = Workspace.of(parse_alignment(ALIGNED), "mine", Settings(model="no such model"))
    run = kept.replace(excluded=frozenset("b")).analysis(Store())
    assert run.alignment.rows == ("MK-LV", "M-W-V")
    assert kept.grouping(run).ids == ("a", "c")
    assert kept.replace(realign=True).analysis().kept_alignment is None


def test_selected_columns_follow_their_residues_into_another_alignment(workspace):
    before, after = (
        parse_alignment(ALIGNED),
        parse_alignment(">c\n--MWV--\n>a\nMK--L-V\n>b\nMK-WL-V"),
    )
    chosen = workspace.with_columns(before, [2, 4])
    assert chosen.column_anchors == (("b", 2), ("a", 3))
    assert chosen.selected_columns(before) == (2, 4)
    assert chosen.selected_columns(after) == (3, 6)
    assert chosen.selected_columns(before.select_columns([0, 4])) == (1,)


def test_a_sequence_moves_to_its_newest_group_and_groups_keep_their_colours(workspace):
    grouped = workspace.with_group("one", "ab").with_group(" two ", "b").replace(colour_by="groups")
    assert grouped.groups == {"one": ("a",), "two": ("b",)}
    assert grouped.chosen_groups.labels.tolist() == [0, 1, -1]
    remaining = grouped.replace(excluded=frozenset("a")).chosen_groups
    assert (remaining.names, remaining.slots) == (("two",), (1,))
    with pytest.raises(InputError):
        workspace.with_group(" ", "a")


def test_a_label_column_groups_sequences_until_its_table_is_removed(workspace):
    labels = parse_labels("id,kind\nc,x\na,y\n", workspace.sequences)
    labelled = workspace.replace(labels=labels, colour_by="label:kind")
    groups = labelled.chosen_groups
    assert [groups.name_of(label) for label in groups.labels] == ["y", "No label", "x"]
    assert labelled.replace(labels=None).colouring == "clusters"
