"""A file picker that hands each upload over once."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pha_core.errors import InputError
from pha_core.tasks import Task, digest
from pha_core.ui import jobs, state, visit, widgets
from pha_core.wording import shorten
from pha_core.workspace import UploadedFile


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


def upload_to_check(label: str, field: str, help: str) -> None:
    """For a file that may be slow to read. It waits for `keep_once_checked`."""

    def hold(data: bytes, name: str) -> None:
        st.session_state[_waiting(field)] = UploadedFile(name, data)

    upload(label, field, hold, help)


def keep_once_checked(field: str, check: Callable[[UploadedFile], Task[Any]]) -> None:
    """Check the waiting file in a job, and then put it in this field of the workspace. One that is
    refused or cancelled changes nothing."""
    if (file := st.session_state.get(_waiting(field))) is None:
        return
    checking = check(file)

    def accept() -> bool:
        try:
            checking.result()
        except InputError as error:
            raise InputError(f"{shorten(file.name)} was not used. {error}") from error
        return True

    task = Task(digest([checking.key, file.name]), accept, checking.store)
    accepted = jobs.attempt(task, "Reading the file")
    if accepted is not None:
        del st.session_state[_waiting(field)]
    if accepted:
        state.update(**{field: file})
        st.rerun()


def _waiting(field: str) -> str:
    """By the work too, so that a file does not land in what is loaded meanwhile."""
    return f"waiting-{field}-{visit.current().work_key}"
