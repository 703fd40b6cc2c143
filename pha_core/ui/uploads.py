"""File pickers, which hand each upload over once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from pha_core.errors import InputError
from pha_core.tasks import Task, digest
from pha_core.ui import jobs, state, text, visit, widgets
from pha_core.views.work import Work
from pha_core.wording import shorten
from pha_core.workspace import UploadedFile

Check = Callable[[Work, UploadedFile], Task[Any]]
Keep = Callable[[UploadedFile, Any], None]


def upload(label: str, key: str, receive: Callable[[bytes, str], None], help: str) -> None:
    """An uploader that hands over the content and name of a file, then empties itself."""
    turn = st.session_state.get(f"uploads-{key}", 0)

    def hand_over() -> None:
        if file := st.session_state[f"upload-{key}-{turn}"]:
            st.session_state[f"uploads-{key}"] = turn + 1
            receive(file.getvalue(), file.name)

    st.file_uploader(
        label, key=f"upload-{key}-{turn}", on_change=widgets.guarded(hand_over), help=help
    )


@dataclass(frozen=True)
class _Waiting:
    file: UploadedFile
    check: Check
    keep: Keep


def upload_checked(label: str, key: str, check: Check, keep: Keep, help: str) -> None:
    """For a file that may be slow to read. `keep` gets it with the result of `check`, which runs
    as a job. A file that is refused or cancelled changes nothing."""

    def hold(data: bytes, name: str) -> None:
        file = UploadedFile(name, data)
        visit.current().uploads[key] = _Waiting(file, check, keep)

    upload(label, key, hold, help)


def take_waiting() -> None:
    """Show the progress or refusal of each waiting file, or keep it."""
    waiting = visit.current().uploads
    for key, each in list(waiting.items()):
        if _is_settled(each):
            del waiting[key]


def _is_settled(each: _Waiting) -> bool:
    workspace, name = state.workspace(), shorten(each.file.name)
    checking = each.check(Work(workspace, workspace.analysis(state.STORE)), each.file)

    def accept() -> Any:
        try:
            return checking.result()
        except InputError as error:
            raise InputError(f"{name} was not used. {error}") from error

    task = Task(digest([checking.key, name]), accept, checking.store)
    if accepted := jobs.attempt(task, f"Reading {text.plain(name)}"):
        with text.explained():
            each.keep(each.file, task.result())
    return accepted is not None
