"""How the reference's residues are numbered, under its name in the sidebar."""

import streamlit as st

from pha_core.types.numbering import LARGEST_NUMBER
from pha_core.ui import state, text, widgets
from pha_core.workspace import Workspace


def show_numbering(workspace: Workspace) -> None:
    own = workspace.numbering()
    label = f"Residues {own.label(0)} to {own.label(len(own) - 1)}"
    with (
        widgets.Popover(text.plain(label), type="tertiary", key="numbering"),
        st.container(width=320),
    ):
        st.caption(text.plain(own.describe()))
        widgets.linked(
            st.number_input,
            "Number of the first residue",
            workspace.first_numbers.get(own.id),
            on_change=lambda new: state.keep(state.workspace().with_first_residue(new)),
            key="first-residue",
            min_value=-LARGEST_NUMBER,
            max_value=LARGEST_NUMBER,
            step=1,
            placeholder=own.texts[0],
            help="For a part of a protein, or one with a tag: type it, and every page follows.",
        )
        if own.source == "typed":
            st.button(
                "Forget this number",
                on_click=lambda: state.keep(state.workspace().with_first_residue(None)),
            )
        elif workspace.structure and (workspace.numbered_by_structure or own.source != "structure"):
            widgets.linked(
                st.checkbox,
                "Number as in the structure",
                workspace.numbered_by_structure,
                on_change=lambda new: state.update(numbered_by_structure=new),
                key="by-structure",
                help="Even if it is of a relative, as with chymotrypsin's numbers for proteases.",
            )
            if workspace.numbered_by_structure and own.source != "structure":
                st.caption("The structure does not match this sequence, or is not in order.")
