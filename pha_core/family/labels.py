"""What a column of labels says: whether it is a measurement, and how well clusters match it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pha_core.clustering.agreement import adjusted_rand
from pha_core.errors import UnavailableError
from pha_core.formats.labels import LabelTable
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Floats, Ints

_HIGHEST_CODE = 16  # as many groups as have colours of their own


@dataclass(frozen=True, eq=False)
class Agreement:
    """Over the labelled sequences. `counts` are groups by clusters, with noise last.

    `adjusted_rand` is 1 for the same groups and about 0 for chance. `purity` is the share of
    sequences that are in a cluster whose commonest label is their own.
    """

    counts: Ints
    adjusted_rand: float
    purity: float


def agreement(groups: Grouping, clusters: Grouping) -> Agreement:
    known = groups.labels >= 0
    if known.sum() < 2:
        raise UnavailableError("Agreement needs at least two sequences with a label.")
    given, found = groups.labels[known], clusters.labels[known]
    counts = np.zeros((len(groups.names), len(clusters.names) + 1), np.int64)
    np.add.at(counts, (given, found), 1)
    purity = counts[:, :-1].max(axis=0).sum() / known.sum()
    return Agreement(counts, adjusted_rand(given, found), float(purity))


def numeric_columns(labels: LabelTable) -> list[str]:
    return [
        column
        for place, column in enumerate(labels.columns)
        if as_numbers([row[place] or None for row in labels.rows]) is not None
    ]


def label_grouping(title: str, ids: tuple[str, ...], labels: Mapping[str, str]) -> Grouping:
    """Numbers go on a scale, unless they are small, whole and recur, as those of clusters do."""
    numbers = as_numbers(list(labels.values()))
    if numbers is not None:
        kinds = np.unique(numbers)
        are_codes = (kinds % 1 == 0).all() and np.abs(kinds).max() <= _HIGHEST_CODE
        if not are_codes or 2 * len(kinds) > len(numbers):
            values = np.array([float(labels.get(name, math.nan)) for name in ids])
            return Grouping.of_numbers(title, ids, values, "No label")
    members: dict[str, list[str]] = {}
    for name, label in labels.items():
        members.setdefault(label, []).append(name)
    return Grouping.of_members(title, ids, members, "No label")


def as_numbers(values: Sequence[str | None]) -> Floats | None:
    """The labels as numbers, with NaN for a missing one; `None` unless they all are numbers."""
    try:
        numbers = np.array([math.nan if value is None else float(value) for value in values])
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).any() and not np.isinf(numbers).any() else None
