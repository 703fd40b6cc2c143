"""What PHA's own readers make sure of, checked again because anyone can write a project file."""

from dataclasses import astuple

from pha_core import limits
from pha_core.types.alignment import Alignment
from pha_core.types.annotations import Annotations
from pha_core.types.numbering import LARGEST_NUMBER
from pha_core.types.tracks import LONGEST_LABEL
from pha_core.wording import shorten
from pha_core.workspace import Workspace


def check_workspace(saved: Workspace) -> None:
    """Raises `ValueError` for what does not fit together, and `LimitError` for what is too much."""
    _check_names(saved)
    _check_features(saved)
    if isinstance(saved.source, Alignment):
        _check_annotations(saved.source.annotations)
    if labels := saved.labels:
        width = len(labels.columns)
        if not width or [len(row) for row in labels.rows] != [width] * len(labels.ids):
            raise ValueError("the label table is ragged")
    if saved.search:
        saved.search.check()
    for edits in filter(None, [saved.kept_edits, saved.own_edits]):
        edits.check(saved.sequences.lengths)


def _check_names(saved: Workspace) -> None:
    lengths = dict(zip(saved.sequences.ids, saved.sequences.lengths.tolist(), strict=True))
    named = [*saved.excluded, *saved.selected_ids, *filter(None, [saved.reference])]
    named += [name for members in saved.groups.values() for name in members]
    residues = [*saved.column_anchors, *((k.id, k.stop - 1) for k in saved.features + saved.marks)]
    if any(name not in lengths for name in named) or any(
        not 0 <= position < lengths.get(name, 0) for name, position in residues
    ):
        raise ValueError("it refers to a sequence or a residue that it does not hold")
    if any(abs(first) > LARGEST_NUMBER for first in saved.first_numbers.values()):
        raise ValueError("a residue's number is too large")


def _check_features(saved: Workspace) -> None:
    every = saved.features + saved.marks
    kinds = max(len({each.kind for each in part}) for part in (saved.features, saved.marks))
    limits.check_features(len(every), kinds)
    for each in every:
        if (each.kind, each.label) != (shorten(each.kind), shorten(each.label, LONGEST_LABEL)):
            raise ValueError("a feature's type or label is not one short line")


def _check_annotations(notes: Annotations) -> None:
    """A line break would let a note pass for a row of the Stockholm file that is written."""
    for parts in *notes.file, *notes.sequences, *notes.columns, *map(astuple, notes.residues):
        if any("\n" in each or "\r" in each for each in parts):
            raise ValueError("a line of annotation is not valid")
