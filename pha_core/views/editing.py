"""What a gesture in the viewer does to the alignment, and what is said in answer."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pha_core.alignment.editing import Editor, Edits
from pha_core.alignment.editing.realigning import check_block
from pha_core.analysis import Analysis
from pha_core.errors import InputError
from pha_core.runtime.arrays import Ints
from pha_core.tasks import Task, digest
from pha_core.wording import counted
from pha_core.workspace import Workspace

Ids = tuple[str, ...] | None
THROUGH_HISTORY = ("undo", "redo", "discard", "restore")


def steadied(workspace: Workspace) -> Workspace:
    """What the viewer's clusters come from. A kept alignment's follow its edits, but its rows must
    not change places while they are being edited."""
    return workspace.replace(kept_edits=None) if workspace.options.alignment.editing else workspace


@dataclass(frozen=True)
class Gesture:
    """`ids` and `columns` are the selected block, and None stands for all."""

    action: str
    ids: Ids = None
    columns: range | None = None
    by: int = 0

    @classmethod
    def read(cls, sent: Mapping[str, Any]) -> "Gesture":
        ids, ends = sent.get("ids"), sent.get("columns")
        block = None if ids is None else tuple(ids), range(*ends) if ends else None
        return cls(sent["action"], *block, sent.get("by", 0))


@dataclass(frozen=True)
class Outcome:
    """`edits` is None if nothing changed. `columns` is where the selection now lies, and `slid`
    is what a slide began from and how far it went."""

    message: str
    edits: Edits | None = None
    columns: range | None = None
    slid: tuple[Editor, Ids, range, int] | None = None

    def is_continued_by(self, editor: Editor, gesture: Gesture) -> bool:
        if self.slid is None or digest(editor.edits) != digest(self.edits):
            return False
        began, ids = self.slid[:2]
        return (began.excluded, ids, self.columns) == (
            editor.excluded,
            gesture.ids,
            gesture.columns,
        )


def retrace(edits: Edits | None, action: str) -> Outcome:
    """One of `THROUGH_HISTORY`."""
    count = len(edits.steps) if edits else 0
    by = dict(zip(THROUGH_HISTORY, (-1, 1, -count, count), strict=True))[action]
    if edits is None or (moved := edits.moved_by(by)).done == edits.done:
        raise InputError(f"There is nothing to {action}.")
    steps = edits.steps[min(edits.done, moved.done) : max(edits.done, moved.done)]
    if action == "discard":
        return Outcome(f"Discarded {counted(len(steps), 'edit')}. Restore brings them back.", moved)
    what = steps[0].label if len(steps) == 1 else counted(len(steps), "edit")
    return Outcome(f"{'Undone' if by < 0 else 'Redone'}: {what}.", moved)


def perform(editor: Editor, gesture: Gesture, earlier: Outcome | None = None) -> Outcome:
    """Any edit but realigning. A slide goes as far as there is room, and is one edit with an
    `earlier` slide of the same block."""
    ids, block, by = gesture.ids, gesture.columns, gesture.by
    if gesture.action == "remove":
        return _outcome(editor, editor.remove_gap_columns(block), block)
    if block is None:
        raise InputError("Select some cells first.")
    if gesture.action == "insert":
        inserted = editor.insert_gap_columns(block.start if by < 0 else block.stop)
        by = int(by < 0)
        return replace(_outcome(editor, inserted), columns=range(block.start + by, block.stop + by))
    if earlier and earlier.is_continued_by(editor, gesture) and earlier.slid:
        return _slide(*earlier.slid, by)
    return _slide(editor, ids, block, 0, by)


def _slide(editor: Editor, ids: Ids, block: range, so_far: int, further: int) -> Outcome:
    """Always from where the block began, so that what it pushed returns when it does."""
    room = editor.room(ids, block)
    by = int(np.clip(so_far + further, room[0], room[-1]))
    slid = editor.slide(ids, block, by if by != so_far else so_far + further)
    columns = slid.alignment.residue_columns
    old = editor.alignment.residue_columns
    pushed = np.count_nonzero((columns != old) & ((old < block.start) | (old >= block.stop)))
    pushing = f", pushing {counted(int(pushed), 'more residue')}" if pushed else ""
    message = f"Done: {slid.history[-1]}{pushing}." if by else "Back where it was."
    moved = range(max(block.start + by, 0), min(block.stop + by, slid.alignment.width))
    return Outcome(message, slid.edits, moved, (editor, ids, block, by))


def realigning(run: Analysis, editor: Editor, gesture: Gesture) -> Task[Outcome]:
    """What cannot be done is refused here, before there is a job."""
    if gesture.columns is None:
        raise InputError("Select some cells first.")
    check_block(editor.alignment, *editor.block(gesture.ids, gesture.columns))
    return run.task(_realigned, run, editor, gesture)


def _realigned(run: Analysis, editor: Editor, gesture: Gesture) -> Outcome:
    embeddings = run.embeddings if run.kept_alignment is None else None
    realigned = editor.realign(gesture.ids, gesture.columns, embeddings)
    if realigned is editor:
        return Outcome("Realigning found no better place for these residues.")
    return _outcome(editor, realigned, gesture.columns)


def _outcome(before: Editor, after: Editor, block: range | None = None) -> Outcome:
    """`block` is the one that gained or lost any columns."""
    if block is not None:
        width = after.alignment.width
        start = min(block.start, width - 1)
        block = range(start, max(block.stop + width - before.alignment.width, start + 1))
    return Outcome(f"Done: {after.history[-1]}.", after.edits, block)


def moved_stretches(editor: Editor, rows: Ints) -> Ints:
    """Where the moved residues lie in these rows: (place in `rows`, first column, stop)."""
    cells = editor.alignment.spread(editor.moved, False)[rows]
    places, edges = np.nonzero(np.diff(cells, prepend=False, append=False))
    return np.stack([places[::2], edges[::2], edges[1::2]], axis=1)
