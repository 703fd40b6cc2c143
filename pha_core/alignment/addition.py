"""New sequences join an alignment whose rows keep their pairing."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from pha_core.alignment.engine.anchors import choose_anchors
from pha_core.alignment.engine.placing import place_rows
from pha_core.alignment.trim import Trimming
from pha_core.embedding.collecting import collect_embeddings
from pha_core.errors import InputError, UnavailableError
from pha_core.formats.ids import unique_ids
from pha_core.limits import check_alignable, check_job, check_rows
from pha_core.settings import Settings
from pha_core.types.alignment import Alignment
from pha_core.types.embeddings import Embeddings
from pha_core.types.sequences import Sequences
from pha_core.wording import counted, listing, naming

if TYPE_CHECKING:
    from pha_core.pairs.encoding import Encoder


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
    placed = place_rows(
        alignment, every, choose_anchors(alignment, new), partial(_embed, settings), settings
    )
    rows, notices = Alignment.from_columns(new, placed.columns, placed.width), list[str]()
    sources = np.full(placed.width, -1)
    sources[placed.old_columns] = np.arange(alignment.width)
    opened = placed.width - alignment.width
    outcome = f"{counted(opened, 'column')} opened for insertions" if opened else "no column opened"
    if keep_length:
        rows, notices = _without_insertions(Trimming(rows, sources >= 0))
        sources, every = sources[sources >= 0], _joined(alignment.sequences, rows.sequences)
        outcome = "insertions left out"
    added = every.ids[len(alignment) :]
    if renamed := [now for was, now in zip(rows.ids, added, strict=True) if was != now]:
        notices.append(naming("New sequences whose id was taken are now called ", renamed))
    if unrelated := [every.ids[row] for row in placed.unrelated]:
        start = "Overlaid as asked, but no better a match to the alignment than chance: "
        notices.append(naming(start, unrelated))
    summary = f"Added {counted(len(new), 'sequence')} to {counted(len(alignment), 'aligned row')}"
    summary += f", with {outcome}."
    every = replace(every, notices=(*alignment.sequences.notices, *new.notices, summary, *notices))
    index = np.vstack([np.where(sources < 0, -1, alignment.index[:, sources]), rows.index])
    method = (
        f"We added {counted(len(new), 'sequence')} to an alignment of {len(alignment):,}, whose "
        f"rows kept their pairing, by their ESM-2 [esm] embeddings ({settings.model}) or, for "
        f"near-copies, their letters, with {outcome}."
    )
    joined = Alignment(every, index, annotations=alignment.annotations.select_columns(sources))
    return Addition(joined, added, summary, tuple(notices), method)


def _embed(settings: Settings, sequences: Sequences) -> tuple[Embeddings, "Encoder | None"]:
    from pha_core.embedding.embedder import Embedder  # torch takes a second to import
    from pha_core.pairs.encoding import Encoder

    check_job(sequences, settings.model, "embeddings")
    encoder = Encoder.if_fitted(settings)
    embedder = encoder.sharing if encoder else Embedder.of(settings)
    return collect_embeddings(sequences, embedder), encoder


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
