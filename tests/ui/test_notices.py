"""A notice that names only a few keeps the whole list."""

import pickle

import pytest

from pha_core.formats import parse_input
from pha_core.formats.labels import parse_labels
from pha_core.project import open_project, save_project
from pha_core.tasks import Store
from pha_core.workspace import Workspace

NAMES = [f"name{k}" for k in range(40)]


@pytest.mark.parametrize("body", ["MKVLE*", "MK?LE", "mkvle", "MK*LE", "", "ATGAAAGTTCTG" * 6])
def test_every_name_of_a_notice_survives_a_project(body):
    last = body if body.startswith("ATG") else "MKVLEW"
    source = parse_input("".join(f">{name}\n{body}\n" for name in NAMES) + f">z\n{last}\n")
    opened = open_project(save_project(Workspace.of(source, "many")), Store())
    (notice,) = pickle.loads(pickle.dumps(opened.sequences.notices))
    assert "name39" not in notice and " more" in notice
    assert all(name in notice.whole for name in NAMES)


def test_unmatched_labels_are_all_named():
    sequences = parse_input(">a\nMKV\n>b\nMKVL\n")
    table = "id,kind\na,x\nb,y\n" + "".join(f"{name},x\n" for name in NAMES)
    (notice,) = parse_labels(table.encode(), sequences).join(sequences).notices
    assert notice.whole == f"No sequence has the id {', '.join(NAMES)}."
