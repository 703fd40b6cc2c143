"""A file picker that hands each upload over once."""

from collections.abc import Callable

import streamlit as st

from pha_core.ui import widgets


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
