"""New sequences join an alignment whose rows keep their pairing."""

from dataclasses import dataclass, replace

import numpy as np

from pha_core.alignment.adding.growing import Growth
from pha_core.alignment.trim import Trimming
from pha_core.errors import InputError, UnavailableError
from pha_core.formats.ids import unique_ids
from pha_core.limits import check_alignable, check_rows
from pha_core.settings import Settings
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences
from pha_core.wording import counted, listing, naming


@dataclass(frozen=True, eq=False)
class Addition:
    """The old rows, then those that were `added`. The alignment has no confidence.

    `summary` says what was done, `warnings` what was renamed, cut or seems unrelated, and `method`
    is a sentence for a paper.
    """

    alignment: Alignment
    added: tuple[str, ...]
    summary: str
    warnings: tuple[str, ...]
    method: str


def add_sequences(
    alignment: Alignment, new: Sequences, settings: Settings, keep_length: bool = False
) -> Addition:
    """Insertions open new columns or, to `keep_length`, are left out of the new rows."""
    check_alignable(len(new))
    check_rows(len(alignment) + len(new))
    if not alignment.filled.any():
        raise InputError("The alignment has no columns to add sequences to.")
    every = _joined(alignment.sequences, new)
    growth, notices = Growth(alignment, every, settings), list[str]()
    rows, sources = Alignment(new, growth.new_rows.index), growth.sources
    opened = rows.width - alignment.width
    outcome = f"{counted(opened, 'column')} opened for insertions" if opened else "no column opened"
    if keep_length:
        rows, notices = _without_insertions(Trimming(rows, sources >= 0))
        sources, every = sources[sources >= 0], _joined(alignment.sequences, rows.sequences)
        outcome = "insertions left out"
    added = every.ids[len(alignment) :]
    if renamed := [now for was, now in zip(rows.ids, added, strict=True) if was != now]:
        notices.append(naming("New sequences whose id was taken are now called ", renamed))
    if unrelated := [every.ids[row] for row in sorted(growth.unrelated)]:
        start = "Overlaid as asked, but no better a match to the alignment than chance: "
        notices.append(naming(start, unrelated))
    summary = f"Added {counted(len(new), 'sequence')} to {counted(len(alignment), 'aligned row')}"
    summary += f", with {outcome}."
    every = replace(every, notices=(*alignment.sequences.notices, *new.notices, summary, *notices))
    index = np.vstack([np.where(sources < 0, -1, alignment.index[:, sources]), rows.index])
    means = _means(len(new), len(growth.embedded), settings.model)
    method = (
        f"We added {counted(len(new), 'sequence')} to an alignment of {len(alignment):,}, whose "
        f"rows kept their pairing, by {means}, with {outcome}."
    )
    joined = Alignment(every, index, annotations=alignment.annotations.select_columns(sources))
    return Addition(joined, added, summary, tuple(notices), method)


def _means(count: int, embedded: int, model: str) -> str:
    letters, embeddings = "their letters (BLOSUM62)", f"their ESM-2 [esm] embeddings ({model})"
    if 0 < embedded < count:
        return f"{letters} or, for {embedded:,} where those left doubt, {embeddings}"
    return embeddings if embedded else letters


def _joined(old: Sequences, new: Sequences) -> Sequences:
    ids = old.ids + unique_ids([*old.ids, *new.ids])[len(old) :]
    return Sequences(ids, old.headers + new.headers, old.residues + new.residues)


def _without_insertions(trimming: Trimming) -> tuple[Alignment, list[str]]:
    whole, lengths = trimming.whole, trimming.source.sequences.lengths
    held = whole.filled.sum(axis=1)
    if not held.all():
        raise UnavailableError(
            f"No residue of {listing(np.array(whole.ids)[held == 0].tolist())} fits a column, so "
            "the alignment's length cannot be kept. Let insertions open columns, or leave it out."
        )
    cut = [name for name, lost in zip(trimming.ids, held < lengths, strict=True) if lost]
    start = f"To keep the length, {counted(trimming.residues_outside, 'inserted residue')}"
    notice = naming(f"{start} had to be left out, so these rows are not whole sequences: ", cut)
    return trimming.cut(), [notice] * bool(cut)
