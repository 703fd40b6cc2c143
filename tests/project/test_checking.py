"""A project that PHA did not write is held to what its readers would have let in."""

from dataclasses import replace

import pytest

from pha_core import InputError, LimitError, Workspace, open_project, parse_alignment, save_project
from pha_core.types.annotations import Annotations
from pha_core.types.tracks import Feature

ALIGNMENT = parse_alignment(">a\nMKVLA\n>b\nMK-LA\n")


@pytest.mark.parametrize(
    "fields",
    [
        {"marks": (Feature("a", 4, 6),)},
        {"features": (Feature("absent", 0, 1),)},
        {"features": (Feature("a", 0, 1, "Site", "one\nc MKVLA"),)},
        {"features": (Feature("a", 0, 1, "long" * 99),)},
        {"first_numbers": {"a": 10**30}},
        {"source": replace(ALIGNMENT, annotations=Annotations((("CC", "one\nc MKVLA"),)))},
    ],
)
def test_numbers_features_and_annotation_that_do_not_fit_are_called_damaged(fields):
    with pytest.raises(InputError, match="damaged"):
        open_project(save_project(Workspace(**{"source": ALIGNMENT} | fields)))


def test_the_limit_on_types_of_features_holds():
    features = tuple(Feature("a", 0, 1, str(k)) for k in range(201))
    with pytest.raises(LimitError, match="201 types"):
        open_project(save_project(Workspace(source=ALIGNMENT, features=features)))
