"""Notices on a page, with every name within reach."""

from collections.abc import Sequence

import streamlit as st

from pha_core.ui import text, widgets
from pha_core.wording import Notice, shorten

_MOST_LETTERS = 20_000  # of one list on the page; the download has them all


def show_notices(notices: Sequence[str], title: str, key: str) -> None:
    if not notices:
        return
    lines = map(text.plain, notices)
    with st.container(key=f"notes-{key}"):
        st.warning("\n- ".join([f"**{title}**", *lines]), icon=":material/edit_note:")
    whole = [each.whole for each in notices if isinstance(each, Notice)]
    if whole:
        with st.popover("See every name", type="tertiary", key=f"notices-{key}"):
            for each in whole:
                st.text(shorten(each, _MOST_LETTERS))
            widgets.download(
                "Download the lists",
                lambda: "\n\n".join(whole) + "\n",
                f"{key}-notices.txt",
                type="tertiary",
                icon=":material/download:",
            )
