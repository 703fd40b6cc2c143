"""Columns held by one of their residues, so that they outlive a change of alignment."""

from collections.abc import Iterable

from pha_core.types.alignment import Alignment

Anchor = tuple[str, int]  # an id, and a position from 0


def anchors_at(columns: Iterable[int], alignment: Alignment, reference: str) -> tuple[Anchor, ...]:
    """Each column by the reference's residue, or else by the first that it holds."""
    preferred = alignment.ids.index(reference) if reference in alignment.ids else 0
    anchors = []
    for column in columns:
        filled = alignment.filled[:, column]
        row = preferred if filled[preferred] else int(filled.argmax())
        if filled[row]:
            anchors.append((alignment.ids[row], int(alignment.index[row, column])))
    return tuple(anchors)


def columns_at(anchors: tuple[Anchor, ...], alignment: Alignment) -> tuple[int, ...]:
    """The columns that hold these residues, in order. Those that it lacks are passed over."""
    if not anchors:
        return ()
    sequences = alignment.sequences
    rows = {name: row for row, name in enumerate(sequences.ids)}
    residues = [
        sequences.offsets[rows[name]] + at
        for name, at in anchors
        if name in rows and 0 <= at < sequences.lengths[rows[name]]
    ]
    return tuple(sorted(set(alignment.residue_columns[residues].tolist()) - {-1}))
