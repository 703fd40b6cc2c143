"""What the shortcuts accept, turned into what the algorithms take."""

from collections.abc import Iterable
from os import PathLike
from typing import Any, get_args

import pandas as pd

from pha_core.analysis import Analysis
from pha_core.clustering.clusters import Clusters
from pha_core.errors import InputError, SettingsError
from pha_core.family.labels import label_grouping
from pha_core.formats import read_sequences
from pha_core.formats.labels import Labels, LabelTable
from pha_core.grouping import Grouping
from pha_core.types.alignment import Alignment
from pha_core.types.lookup import One
from pha_core.types.reference import usual_reference
from pha_core.types.sequences import Sequences
from pha_core.wording import listing

Aligned = Alignment | Analysis
Unaligned = Sequences | Aligned | str | PathLike[str]
Groups = Clusters | Grouping | LabelTable | Labels | Iterable[Any]


def check_choice(name: str, value: object, choices: Any) -> None:
    """`choices` is a `Literal`."""
    if value not in get_args(choices):
        allowed = ", ".join(map(str, get_args(choices)))
        raise SettingsError(f"{name} must be one of {allowed}, not {value!r}.")


def as_alignment(source: Aligned) -> Alignment:
    if not isinstance(source, Aligned):
        raise InputError(
            f"This needs an Alignment or an Analysis, not {type(source).__name__}. To align "
            "sequences, use Analysis(sequences)."
        )
    return source.alignment if isinstance(source, Analysis) else source


def as_sequences(source: Unaligned) -> Sequences:
    """Text is the path of a file."""
    if isinstance(source, str | PathLike):
        return read_sequences(source)
    if not isinstance(source, Sequences | Aligned):
        raise InputError(
            f"This needs Sequences, not {type(source).__name__}. Use make_sequences for strings."
        )
    return source if isinstance(source, Sequences) else source.sequences


def as_analysis(source: Unaligned, **changes: Any) -> Analysis:
    """An analysis keeps the settings that `changes` leave alone."""
    if isinstance(source, Analysis):
        return source.replace(**changes)
    return Analysis(source if isinstance(source, Alignment) else as_sequences(source), **changes)


def reference_row(alignment: Alignment, reference: One | None) -> int:
    """The row given, or else the one that the app would number positions by."""
    if reference is not None:
        return alignment.row_of(reference)
    computed = alignment.confidence is not None
    return usual_reference(alignment.sequences if computed else alignment)


def as_grouping(groups: Groups | None, ids: tuple[str, ...]) -> Grouping:
    """Clusters, a table's first column, a label by id, or a label for each row in order."""
    if groups is None:
        return Grouping.whole(ids)
    if isinstance(groups, Clusters):
        groups = Grouping.of_clusters(groups)
    if isinstance(groups, Grouping) and groups.ids == ids:
        return groups
    return label_grouping("Groups", ids, _by_id(groups, ids))


def labels_by_id(groups: Groups, sequences: Sequences) -> dict[str, str]:
    """As they are written: numbers are not put into ranges, nor clusters renamed."""
    if isinstance(groups, Clusters):
        groups = dict(zip(groups.ids, groups.labels.tolist(), strict=True))
    return _by_id(
        groups.join(sequences) if isinstance(groups, LabelTable) else groups, sequences.ids
    )


def _by_id(groups: Any, ids: tuple[str, ...]) -> dict[str, str]:
    pairs = zip(ids, _labels(groups, ids), strict=True)
    labels = {name: str(each) for name, each in pairs if not pd.isna(each) and each not in ("", -1)}
    if not labels:
        raise InputError(f"The groups name none of these sequences: {listing(ids)}.")
    return labels


def _labels(groups: Any, ids: tuple[str, ...]) -> list[Any]:
    if isinstance(groups, Grouping):
        groups = groups.to_frame()["group"]
    if isinstance(groups, LabelTable):
        groups = groups.join(Sequences(ids, ids, ("X",) * len(ids)))
    if isinstance(groups, pd.DataFrame | str):
        raise InputError("Give the groups as one column of labels, such as frame['subfamily'].")
    by_position = isinstance(getattr(groups, "index", None), pd.RangeIndex)
    if hasattr(groups, "get") and not by_position:
        return [groups.get(name) for name in ids]
    labels = list(groups.values if isinstance(groups, Labels) else groups)
    if len(labels) != len(ids):
        raise InputError(f"There are {len(labels):,} labels for {len(ids):,} sequences.")
    return labels
