"""Another program's alignment of the loaded sequences, under the ids that they have here."""

from collections import defaultdict
from dataclasses import replace

from pha_core.errors import InputError
from pha_core.formats.ids import match_names
from pha_core.formats.nucleotides import nucleotide_rows
from pha_core.formats.reading import parse_alignment
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences
from pha_core.wording import counted, naming


def parse_counterpart(data: str | bytes, sequences: Sequences) -> Alignment:
    """Rows are matched by name or, as other programs cut names short, by their residues.

    Rows on one side only are left out, and named in the notices.
    """
    other = parse_alignment(
        data, headerless="lines", protein=bool(nucleotide_rows(sequences.residues))
    )
    rows = _match(other.sequences, sequences)
    if len(rows) < 2:
        raise InputError(
            f"This file shares {counted(len(rows), 'sequence')} with the alignment, by name or by "
            "residues, and a comparison needs two. Upload an alignment of the same sequences."
        )
    ids = tuple(sequences.ids[row] for row in rows.values())
    taken = set(ids)
    one_sided = {
        "Only in the file": [name for row, name in enumerate(other.ids) if row not in rows],
        "Not in the file": [name for name in sequences.ids if name not in taken],
    }
    notices = [
        naming(f"{side}, so not compared: ", names) for side, names in one_sided.items() if names
    ]
    shared = other.select_rows(rows)
    return Alignment(replace(shared.sequences, ids=ids, notices=tuple(notices)), shared.index)


def _match(theirs: Sequences, mine: Sequences) -> dict[int, int]:
    """Their rows and mine, one to one. A name decides unless only another row has the residues."""
    named = match_names(theirs.ids, mine)
    rows: dict[int, int] = {}
    free: dict[str, list[int]] = defaultdict(list)
    for my_row, residues in enumerate(mine.residues):
        free[residues].append(my_row)
    for their_row, row in enumerate(named):
        if row is not None and row in free[theirs.residues[their_row]]:
            free[theirs.residues[their_row]].remove(row)
            rows[their_row] = row
    for their_row, residues in enumerate(theirs.residues):
        if their_row not in rows and free[residues]:
            rows[their_row] = free[residues].pop(0)
    # The same name on other residues is kept, so that the comparison refuses it by name.
    unmatched = {row for left in free.values() for row in left}
    for their_row, row in enumerate(named):
        if their_row not in rows and row is not None and row in unmatched:
            unmatched.remove(row)
            rows[their_row] = row
    return rows
