"""Adding sequences to the alignment, which then opens as new work."""

import streamlit as st

from pha_core.alignment.addition import add_sequences
from pha_core.formats import parse_sequences
from pha_core.types.sequences import Sequences
from pha_core.ui import jobs, results, state, widgets
from pha_core.ui.uploads import upload
from pha_core.workspace.adding import with_addition

_WAITING = "sequences-to-add"


def show_adding() -> None:
    with st.expander("Add sequences to the alignment", key="adding"):
        st.caption(
            "Its rows keep their pairing exactly. The result opens as new work, with the new rows "
            "selected, and this stays under Previous work."
        )
        st.checkbox(
            "Keep its length",
            key="add-keeping-length",
            help="Leave insertions out of the new rows, where they would open new columns.",
        )
        with st.form("paste-to-add", border=False):
            st.text_area(
                "Paste sequences to add",
                key="pasted-to-add",
                placeholder=">new protein\nMVLSPADKTNVKAAWGKVGAHAGEYGAEALERMF",
                label_visibility="collapsed",
            )
            st.form_submit_button(
                "Add these sequences",
                on_click=widgets.guarded(lambda: _ask(st.session_state["pasted-to-add"])),
            )
        upload("Or add a file", "added", lambda data, _: _ask(data), help="Any sequence file.")


def finish_adding() -> None:
    """While sequences are being added, the page ends here with the progress."""
    work = results.work()
    waiting: tuple[Sequences, Sequences, bool] | None = st.session_state.get(_WAITING)
    if not waiting or waiting[0] is not work.workspace.sequences:
        st.session_state.pop(_WAITING, None)
        return
    st.button("Do not add them", icon=":material/arrow_back:", type="tertiary", on_click=_forget)
    task = work.run.task(add_sequences, work.alignment(), waiting[1], work.run.settings, waiting[2])
    addition = jobs.need(task, "Adding the sequences")
    _forget()
    state.load(with_addition(work.workspace, addition))
    st.rerun()


def _ask(data: str | bytes) -> None:
    keep_length = st.session_state["add-keeping-length"]
    st.session_state[_WAITING] = state.workspace().sequences, parse_sequences(data), keep_length


def _forget() -> None:
    st.session_state.pop(_WAITING, None)
    jobs.leave_all()
