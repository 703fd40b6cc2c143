"""The commands that repeat what is on screen, with the file that they read."""

import streamlit as st

from pha_core.formats import format_alignment, format_sequences
from pha_core.types.alignment import Alignment
from pha_core.ui import state, text, widgets
from pha_core.workspace.commands import input_name, repeating_commands


def show_commands() -> None:
    workspace = state.workspace()
    source = workspace.included
    st.code("\n".join(repeating_commands(workspace)), "sh", wrap_lines=True)
    if workspace.edited:
        text.caution("These commands do not repeat your hand edits, which the project holds.")
    widgets.download(
        "Download their input",
        lambda: (
            format_alignment(source, "afa")
            if isinstance(source, Alignment)
            else format_sequences(source)
        ),
        input_name(workspace),
        type="tertiary",
        icon=":material/download:",
        help="The included sequences, under the name that the commands use.",
    )
