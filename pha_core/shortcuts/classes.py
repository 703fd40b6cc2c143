"""From a family and new sequences to their classes."""

from dataclasses import replace
from os import PathLike
from typing import Unpack

from pha_core.curation.classes.assigning import assign
from pha_core.curation.classes.result import MIN_CONFIDENCE, Classes, check_confidence
from pha_core.errors import warn_caller
from pha_core.formats.labels import read_labels
from pha_core.settings import SettingChanges
from pha_core.shortcuts.arguments import Groups, Unaligned, as_analysis, as_sequences, labels_by_id


def classify(
    new: Unaligned,
    family: Unaligned,
    labels: Groups | str | PathLike[str] | None = None,
    *,
    min_confidence: float = MIN_CONFIDENCE,
    **changes: Unpack[SettingChanges],
) -> Classes:
    """Give each new sequence one of the family's labels, or none if none is likely enough.

    `labels` are a table or its path, a label by id, or a label for each row. Without them the
    classes are the family's clusters, numbered as in `Analysis.clusters.labels`.

    >>> from pha_core import make_sequences, open_example
    >>> globins, kinases = open_example("globins"), open_example("kinases").sequences
    >>> new = make_sequences({"a": globins.sequences.residues[0], "b": kinases.residues[0]})
    >>> classify(new, globins.sequences[1::3], globins.labels, model="8M").assigned
    {'a': 'myoglobin', 'b': None}
    """
    check_confidence(min_confidence)
    new, run = as_sequences(new), as_analysis(family, **changes)
    if isinstance(labels, str | PathLike):
        labels = read_labels(labels, run.sequences)
    if labels is None:
        labels = run.clusters.labels.tolist()
    named = labels_by_id(labels, run.sequences)
    found = assign(new, run.sequences, [*map(named.get, run.sequences.ids)], run.settings)
    warn_caller(found.notices)
    return replace(found, min_confidence=min_confidence)
