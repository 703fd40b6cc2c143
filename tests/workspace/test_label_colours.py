import pytest

from pha_core import Workspace, make_sequences
from pha_core.figures.theme import row_colours
from pha_core.formats.labels import parse_labels

SEQUENCES = make_sequences(["MKV"] * 15)


def grouping(values):
    text = "id,mass\n" + "".join(f"seq{k},{value}\n" for k, value in enumerate(values, 1))
    labels = parse_labels(text, SEQUENCES)
    return Workspace(source=SEQUENCES, labels=labels, colour_by="label:mass").chosen_groups


def test_a_column_of_numbers_is_a_scale_from_low_to_high():
    found = grouping(["NA", 1e-30, *(k + 0.5 for k in range(11, 0, -1))])
    assert found.names[:2] == ("1e-30 to 1.5", "2.5 to 3.5") and found.names[-1] == "10.5 to 11.5"
    assert found.labels[0] == -1 and found.sizes.tolist() == [2] * 6
    brightness = [sum(bytes.fromhex(colour[1:])[:2]) for colour in row_colours(found)[2:13]]
    assert brightness == sorted(brightness, reverse=True) and len(set(brightness)) == 6


@pytest.mark.parametrize(
    ("values", "is_scale"),
    [([0, 1, 2] * 5, False), ([25, 37, 60] * 5, True), (["a", 1, 2] * 5, False)],
)
def test_only_small_whole_numbers_that_recur_are_groups(values, is_scale):
    found = grouping(values)
    assert (found.names, found.is_scale) == (tuple(map(str, values[:3])), is_scale)
