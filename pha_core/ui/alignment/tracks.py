"""Choosing the tracks, marking residues and adding features."""

from functools import partial

import streamlit as st

from pha_core.curation.annotated import Tracks
from pha_core.curation.features import Placed
from pha_core.ui import options, state, text, widgets
from pha_core.ui.contacts.structure import upload_structure
from pha_core.ui.uploads import upload_checked
from pha_core.views.tracks import MOST_DRAWN, features_check
from pha_core.views.work import Work
from pha_core.wording import counted
from pha_core.workspace import UploadedFile, Workspace, annotating

_TOLD = "features-told"
_FILES = (
    "From UniProt, download the entry as Text. GFF3 and Jalview features are read too, and so is "
    "a table with the columns position (or start and end), type and label."
)


def tracks_control(work: Work, tracks: Tracks) -> None:
    with widgets.Popover("Tracks", icon=":material/flag:"), st.container(width=400, gap="xsmall"):
        with st.container():
            choose_tracks(work, tracks)
        marks, features, structure = st.tabs(["Mark residues", "Add features", "Add a structure"])
        with marks:
            _marks(work.workspace)
        with features:
            _features(work.workspace)
        with structure:
            st.caption(
                "It gives the reference's helices and strands, and how buried each residue is."
            )
            if file := work.workspace.structure:
                unused = "" if tracks.shape else " gives no tracks for this reference"
                st.markdown(text.literal(file.name) + unused)
            upload_structure()


def show_hidden_marks(workspace: Workspace) -> None:
    if not (owners := annotating.hidden_marks_owners(workspace)):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        told = text.plain(annotating.describe_hidden_marks(workspace))
        st.caption(f":material/flag: {told}", width="content")
        st.button(
            f"Include {'them' if owners[1:] else 'it'} again",
            type="tertiary",
            on_click=lambda: state.update(excluded=state.workspace().excluded.difference(owners)),
        )


def choose_tracks(work: Work, tracks: Tracks) -> None:
    names, hidden = [each.name for each in tracks], work.options.alignment.hidden_tracks
    if not names:
        st.caption("A track is a line above the columns that shows what is known about them.")
        return
    options.control(
        "alignment_hidden_tracks",
        shown=tuple(name for name in names if name not in hidden)[:MOST_DRAWN],
        offered=names,
        to_option=lambda shown: [k for k in dict.fromkeys([*hidden, *names]) if k not in shown],
        label="Tracks shown",
        placeholder="None",
        max_selections=MOST_DRAWN,
    )


def _marks(workspace: Workspace) -> None:
    def mark() -> None:
        typed = st.session_state["mark-residues"], st.session_state["mark-label"]
        state.keep(annotating.with_marks(state.workspace(), *typed))
        st.session_state["mark-residues"] = st.session_state["mark-label"] = ""

    own = workspace.numbering()
    middle = len(own) // 2
    example = f"{own.label(len(own) // 3)}, {own.span(middle, min(middle + 6, len(own)), '-')}"
    with (
        st.form("mark", border=False),
        st.container(horizontal=True, wrap=False, vertical_alignment="bottom"),
    ):
        hint = "The selected columns" if workspace.column_anchors else example
        st.text_input("Residues", key="mark-residues", placeholder=hint)
        st.text_input("Label", key="mark-label", placeholder="Optional")
        st.form_submit_button("Mark", on_click=widgets.guarded(mark))
    if marks := list(workspace.marks):
        widgets.linked(
            st.multiselect,
            "Your marks",
            marks,
            on_change=lambda kept: state.update(
                marks=tuple(k for k in state.workspace().marks if k in kept or k not in marks)
            ),
            key="marks",
            options=marks,
            format_func=lambda each: annotating.describe_mark(workspace, each),
        )


def _features(workspace: Workspace) -> None:
    def keep(_: UploadedFile, placed: Placed) -> None:
        state.keep(annotating.with_features(state.workspace(), placed.features))
        st.session_state[_TOLD] = state.workspace().features, placed.notices

    st.caption(_FILES)
    onto = st.checkbox("They are the reference's, whatever the file calls it")
    check = partial(features_check, on_reference=onto)
    upload_checked("File of features", "features", check, keep, "Features follow their residues.")
    features, notices = st.session_state.get(_TOLD, ((), ()))
    if features is workspace.features and notices:
        st.caption(text.plain(" ".join(notices)))
    if workspace.features:
        label = f"Remove {counted(len(workspace.features), 'feature')}"
        st.button(label, on_click=lambda: state.update(features=()))
