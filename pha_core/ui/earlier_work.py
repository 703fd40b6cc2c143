"""The ways back to work that was replaced, or that an earlier server left on the disk."""

import time

import streamlit as st

from pha_core.server.saved_work import SavedPiece
from pha_core.ui import state, text, visit, widgets
from pha_core.wording import counted, shorten

_AT_HAND = 2


def show_previous() -> None:
    """For the sidebar: what this tab had open before."""
    previous, icon = visit.current().previous, ":material/history:"
    if len(previous) == 1:
        ((key, only),) = previous.items()
        help = f"Bring back {text.literal(only.name)} as you left it."
        st.button(
            "Previous work",
            icon=icon,
            type="tertiary",
            on_click=_bring_back,
            args=(key,),
            help=help,
        )
    elif previous:
        with st.popover(
            "Previous work", icon=icon, type="tertiary", key=f"previous-{[*previous][-1]}"
        ):
            for key, each in reversed(previous.items()):
                label = _title(each.name, len(each.included))
                st.button(
                    label,
                    f"previous-open-{key}",
                    on_click=_bring_back,
                    args=(key,),
                    width="stretch",
                )


def _bring_back(key: str) -> None:
    if workspace := visit.current().previous.get(key):
        state.load(workspace, key)


def offer_saved() -> None:
    pieces = _saved_pieces()
    if not pieces:
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="saved-work"):
        st.markdown("**Go on where you left off**", width="content")
        for piece in pieces[:_AT_HAND]:
            _resume_button(piece)
        if older := pieces[_AT_HAND:]:
            with st.popover(f"{len(older)} older"):
                for piece in older:
                    _resume_button(piece)
        st.space("stretch")
        forget_button()


def forget_button() -> None:
    if state.SAVED:
        st.button(
            "Forget saved work",
            icon=":material/delete:",
            type="tertiary",
            on_click=_forget,
            help="Delete every copy that PHA has kept on this machine, of databases too. "
            "What is open stays open, "
            "and is kept again once you change it.",
        )


def _forget() -> None:
    from pha_core.server.databases import Shelf

    if state.SAVED:
        state.SAVED.forget()
        Shelf().forget()


def _saved_pieces() -> list[SavedPiece]:
    """But for this tab's own, and those of a browser that is still at work."""
    visitor = visit.current()
    others = [each for each in visit.open_elsewhere() if each.browser != visitor.browser]
    taken = {visitor.work_key, *(key for each in others for key in (each.work_key, *each.previous))}
    return [each for each in state.SAVED.pieces() if each.key not in taken] if state.SAVED else []


def _resume_button(piece: SavedPiece) -> None:
    def resume() -> None:
        if state.SAVED:
            state.load(state.SAVED.open(piece.key), piece.key)

    when = time.strftime("%d %b, %H:%M", time.localtime(piece.saved_at)).lstrip("0")
    st.button(
        f"{_title(piece.name, piece.count)} :gray[· {when}]",
        key=f"resume-{piece.key}",
        on_click=widgets.guarded(resume),
    )


def _title(name: str, count: int) -> str:
    return f"{text.plain(shorten(name, 28))} · {counted(count, 'sequence')}"
