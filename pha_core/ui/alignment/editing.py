"""Editing by hand: the switch, the answers to the viewer's gestures, and what edits mean."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from pha_core.alignment.editing import MOVED_CONFIDENCE
from pha_core.analysis import Analysis
from pha_core.errors import InputError, PhaError
from pha_core.figures.alignment_colours import summarise_columns
from pha_core.figures.alignment_scene import Scene
from pha_core.runtime.arrays import Ints
from pha_core.tasks import Task
from pha_core.types.alignment import Alignment
from pha_core.ui import jobs, options, state, visit
from pha_core.views import editing
from pha_core.views.work import Work
from pha_core.wording import counted

_REPLY = "edit_reply"


@dataclass
class _Reply:
    """To the gesture called `token`, made on the alignment called `about`. While there is a
    `task`, the outcome is still to come."""

    token: str
    about: str
    outcome: editing.Outcome = editing.Outcome("")
    refused: bool = False
    task: Task[editing.Outcome] | None = None


def editing_switch() -> None:
    options.control("alignment_editing")


def keep_viewer_up(work: Work, alignment: Alignment) -> None:
    """A progress bar in its place would take the selection and the keyboard with it."""
    if work.options.alignment.editing and _REPLY in st.session_state:
        jobs.now(work.run.task(summarise_columns, alignment))


def editing_scene(work: Work, rows: Ints) -> Scene:
    """The moved residues and, while editing, the state of the tools."""
    editor = work.run.editor if work.run.edited else None
    moved = editing.moved_stretches(editor, rows).tolist() if editor else []
    if not work.options.alignment.editing:
        return {"moved": moved, "editing": None}
    edits, reply = work.workspace.edits, _reply(work)
    done, labels = (edits.done, [step.label for step in edits.steps]) if edits else (0, [])
    tools = {
        "done": done,
        "undone": len(labels) - done,
        "undo": labels[done - 1] if done else None,
        "redo": labels[done] if done < len(labels) else None,
        "reply": reply
        and {
            "token": reply.token,
            "message": reply.outcome.message,
            "columns": (block := reply.outcome.columns) and [block.start, block.stop],
            "refused": reply.refused,
            "waiting": reply.task is not None,
        },
    }
    return {"moved": moved, "editing": tools}


def answer(shown: Alignment, sent: dict[str, Any]) -> None:
    """Refusals go back to the viewer, since one above the page would move it under the pointer."""
    earlier, workspace = st.session_state.get(_REPLY), state.workspace()
    run, gesture = workspace.analysis(state.STORE), editing.Gesture.read(sent)
    reply = st.session_state[_REPLY] = _Reply(sent["token"], _name(run))
    try:
        if earlier and earlier.task and gesture.action == "undo":
            _conclude(reply, editing.Outcome("Realigning was cancelled."))
        elif gesture.action in editing.THROUGH_HISTORY:
            _conclude(reply, editing.retrace(workspace.edits, gesture.action))
        else:
            settled = run.kept_alignment or Analysis.alignment.task(run).ready
            editor = workspace.editor(state.STORE) if settled else None
            if editor is None or not np.array_equal(editor.alignment.index, shown.index):
                raise InputError("The alignment is being made anew. Try again once it is here.")
            if gesture.action == "realign":
                reply.task = editing.realigning(run, editor, gesture)
                reply.outcome = editing.Outcome("Realigning… Undo cancels it.")
            else:
                _conclude(reply, editing.perform(editor, gesture, earlier and earlier.outcome))
    except PhaError as error:
        last = earlier.outcome if earlier else reply.outcome  # a blocked slide can still go back
        reply.outcome, reply.refused = replace(last, message=str(error)), True


def show_state(work: Work) -> None:
    """Above the viewer. While editing, the tools say it, and the viewer must not move."""
    workspace = work.workspace
    other = workspace.own_edits if workspace.keeps_alignment else workspace.kept_edits
    if workspace.edited and not work.options.alignment.editing:
        fixed = " Epsilon and the model no longer change it." * (not workspace.keeps_alignment)
        edits = counted(workspace.edited.edits.done, "edit")
        st.caption(f":material/edit: This alignment has {edits} by hand.{fixed}")
    if other and other.done:
        whose = "PHA's alignment" if workspace.keeps_alignment else "the alignment you brought"
        st.caption(
            f":material/edit: Your edits to {whose} are kept with it. Switch back under Accuracy."
        )


def show_notes(work: Work) -> None:
    """Under the viewer: the progress of a realignment, and what editing does."""
    if (reply := _reply(work)) and reply.task:
        cancelled = reply.task.key in visit.current().cancelled
        stopped = editing.Outcome("Realigning was cancelled.")
        if outcome := stopped if cancelled else jobs.maybe(reply.task, "Realigning the block"):
            visit.current().cancelled.discard(reply.task.key)
            _conclude(reply, outcome)
            st.rerun()
    if not work.options.alignment.editing:
        return
    if work.workspace.keeps_alignment:
        meaning = (
            "Blocks are realigned by their letters, without a model. **Realign with PHA** makes "
            "another alignment, and your edits wait with this one."
        )
    else:
        meaning = (
            f"PHA has no estimate for a moved residue, so its confidence is {MOVED_CONFIDENCE}: "
            "neither sure nor doubtful. A column stays a guidepost while it keeps most of its "
            "residues. Once edited, the alignment stays as it is whatever epsilon or the model, "
            "until you discard the edits."
        )
    st.caption(f"No edit can change a residue. Every page and download follows. {meaning}")


def _name(run: Analysis) -> str:
    return Analysis.alignment.task(run).key


def _reply(work: Work) -> _Reply | None:
    """A realignment is given up if the alignment has changed under it."""
    reply: _Reply | None = st.session_state.get(_REPLY)
    if reply and reply.task and reply.about != _name(work.run):
        _conclude(reply, editing.Outcome("The alignment changed, so the block was not realigned."))
    return reply


def _conclude(reply: _Reply, outcome: editing.Outcome) -> None:
    reply.outcome, reply.task = outcome, None
    if outcome.edits:
        state.keep(state.workspace().with_edits(outcome.edits))
