"""Hits join a family, and the family keeps its alignment and its hand edits."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace

import numpy as np

from pha_core.alignment.addition import Addition, add_sequences
from pha_core.alignment.editing import Editor, Edits
from pha_core.alignment.editing.editor import MOVED_CONFIDENCE
from pha_core.errors import UnavailableError
from pha_core.formats.ids import unique_ids
from pha_core.limits import check_length, check_rows
from pha_core.search.hits import Hit, QueryHits
from pha_core.settings import Settings
from pha_core.types.alignment import Alignment
from pha_core.types.numbering import split_range
from pha_core.types.sequences import Record, Sequences
from pha_core.wording import counted, naming, shorten, uncited
from pha_core.workspace.search import Search
from pha_core.workspace.workspace import Workspace


def missing_from(
    family: Iterable[Record], query: Record, hits: Iterable[Hit], cut: bool
) -> dict[str, list[Record]]:
    """By id, what each hit would add. A family has a hit if it has most of that stretch under the
    protein's name, or if the hit is the query itself."""
    pieces: dict[str, list[str]] = {}
    for member in family:
        pieces.setdefault(split_range(member.id)[0], []).append(member.residues)
    has_query = query.residues in pieces.get(split_range(query.id)[0], ())

    def is_held(hit: Hit, start: int, stop: int) -> bool:
        whole = hit.target.residues
        spans = ((whole.find(each), len(each)) for each in pieces.get(split_range(hit.id)[0], ()))
        return (has_query and whole == query.residues) or any(
            at >= 0 and 2 * (min(stop, at + size) - max(start, at)) > min(size, stop - start)
            for at, size in spans
        )

    def added_by(hit: Hit) -> list[Record]:
        if not cut:
            return [] if is_held(hit, 0, len(hit.target)) else [hit.target]
        matches = sorted(hit.matches, key=lambda match: match.target_start)
        return [hit.region(m) for m in matches if not is_held(hit, m.target_start, m.target_stop)]

    return {hit.id: added for hit in hits if (added := added_by(hit))}


def family_of_queries(workspace: Workspace, found: QueryHits) -> Workspace:
    """A new piece of work for these hits to join, with only what was searched with."""
    search = _search_of(workspace)
    asked = search.asked if search.result.family else search.queries[[found.query.id]]
    fresh = Workspace.of(asked, found.query.id, Settings(model=workspace.settings.model))
    options = replace(fresh.options, search=workspace.options.search)
    known = workspace.about_residues_in(fresh.source)
    return fresh.replace(search=replace(search, joined=False), options=options, **known)


def newcomers(workspace: Workspace, found: QueryHits, hits: Sequence[Hit], cut: bool) -> Sequences:
    """The hits that the family lacks, under free ids. The first notice says where they are from."""
    search, old = _search_of(workspace), workspace.sequences
    missing = missing_from(old, found.query, hits, cut)
    new = [record for records in missing.values() for record in records]
    if not new:
        raise UnavailableError("The family has all of these hits already.")
    check_rows(len(old) + len(new))
    for record in new:
        check_length(shorten(record.id), len(record))
    ids = unique_ids([*old.ids, *(each.id for each in new)])[len(old) :]
    worst = max(hit.evalue for hit in hits if hit.id in missing)
    subject = search.subject if search.result.family else shorten(found.query.id)
    notices = [
        f"The family gained {counted(len(missing), 'hit')} of {subject} in "
        f"{shorten(search.result.database)}, with E-values of up to {worst:.2g}, "
        + (f"cut to {counted(len(new), 'matching region')}." if cut else "whole.")
    ]
    if renamed := [name for name, each in zip(ids, new, strict=True) if name != each.id]:
        notices.append(naming("These hits got a new id, because theirs was taken: ", renamed))
    headers, residues = zip(*((each.header, each.residues) for each in new), strict=True)
    return Sequences(ids, headers, residues, tuple(notices))


def brought_alignment(workspace: Workspace) -> Alignment | None:
    """With its hand edits, and its excluded rows."""
    source, edits = workspace.source, workspace.kept_edits
    if not isinstance(source, Alignment):
        return None
    return Editor(source, edits).alignment if edits and edits.done else source


def with_newcomers(workspace: Workspace, new: Sequences, addition: Addition | None) -> Workspace:
    """The `addition` is of these sequences to the `brought_alignment`, if there is one."""
    old, own, origin = workspace.sequences, workspace.own_edits, workspace.origin
    parts = ((*getattr(old, each.name), *getattr(new, each.name)) for each in fields(Sequences))
    sequences = Sequences(*parts)
    if addition:
        edited = " It was edited by hand." * bool(
            workspace.kept_edits and workspace.kept_edits.done
        )
        origin = f"{origin or 'The alignment was supplied.'}{edited} {addition.method}"
    return workspace.replace(
        source=addition.alignment if addition else sequences,
        example=None,
        reference=workspace.reference_id,  # or a short query would pass for a fragment
        own_edits=_with_room(own, int(sequences.offsets[-1])) if own and own.done else None,
        search=replace(_search_of(workspace), joined=True),
        earlier_steps=(*workspace.steps, uncited(new.notices[0])),
        origin=origin,
    ).choose(search_ticked=())


def add_hits(
    workspace: Workspace, found: QueryHits, hits: Sequence[Hit], *, cut: bool = False
) -> Workspace:
    """The workspace with these hits of its search in its family."""
    new, old = newcomers(workspace, found, hits, cut), brought_alignment(workspace)
    addition = add_sequences(old, new, workspace.settings) if old else None
    return with_newcomers(workspace, new, addition)


def _search_of(workspace: Workspace) -> Search:
    if workspace.search is None:
        raise UnavailableError("There has been no search.")
    return workspace.search


def _with_room(edits: Edits, total: int) -> Edits:
    """For `total` residues. The further ones are in no column, and no step moves them."""
    count, confidence = len(edits.columns), edits.confidence
    if confidence is not None:
        confidence = np.pad(confidence, (0, total - count), constant_values=MOVED_CONFIDENCE)
    steps = (
        replace(
            step,
            shifts=np.column_stack([step.shifts, [count, -step.shifts[1].sum()]]).astype(np.int32),
        )
        for step in edits.steps
    )
    columns = np.pad(edits.columns, (0, total - count), constant_values=-1)
    return replace(edits, columns=columns, confidence=confidence, steps=tuple(steps))
