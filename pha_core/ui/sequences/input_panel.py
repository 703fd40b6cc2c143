"""The ways in: pasted text, a file, or an example."""

from dataclasses import dataclass

import streamlit as st

from pha_core import limits
from pha_core.errors import InputError, PhaError
from pha_core.examples import EXAMPLES
from pha_core.formats import parse_input
from pha_core.formats.choices import Headerless, HeaderlessError
from pha_core.project import is_project, open_project
from pha_core.ui import state, text, widgets
from pha_core.ui.uploads import upload
from pha_core.wording import counted
from pha_core.workspace import Workspace

_PLACEHOLDER = """>first protein
MVLSPADKTNVKAAWGKVGAHAGEYGAEALERMF
>second protein
MGLSDGEWQLVLNVWGKVEADIPGHGQEVLIRLF

or bare sequences, one on each line"""
_FORMATS = (
    "FASTA, A2M, A3M, Clustal, Stockholm, PHYLIP, MSF, PIR or NEXUS, gzipped or not; or a project."
)
_LIMITS = (
    f"At most {limits.MAX_ALIGNED:,} sequences to align, {limits.MAX_ALL_PAIRS:,} for views that "
    f"compare every pair, {limits.MAX_RESIDUES:,} residues in a sequence, {limits.MAX_ROWS:,} rows "
    f"in an alignment that you bring, and {limits.describe_bytes(limits.MAX_BYTES)} unpacked."
)


@dataclass(frozen=True)
class _Refused:
    """Input that was not loaded, kept so that a question about it can be answered."""

    data: str | bytes
    name: str
    error: PhaError


def show_input() -> None:
    st.subheader("Your sequences", anchor=False)
    with st.form("paste", border=False):
        st.text_area(
            "Paste sequences",
            key="pasted",
            height=190,
            placeholder=_PLACEHOLDER,
            label_visibility="collapsed",
            persist_state="session",
        )
        st.form_submit_button("Use these sequences", type="primary", on_click=_read_pasted)
    _show_refusal()
    upload("Or upload a file", "sequences", _read, help=f"{_FORMATS}\n\n{_LIMITS}")


def show_examples() -> None:
    st.subheader("Or open an example", anchor=False)
    with st.grid(2, min_column_width=200, key="examples"):
        for name, example in EXAMPLES.items():
            st.button(
                f"**{example.title}**  \n{example.summary}",
                key=f"example-{name}",
                width="stretch",
                wrap=True,
                on_click=widgets.guarded(state.load_example),
                args=(name,),
            )
    st.caption("The examples come from UniProt, Pfam, the PDB and the article behind the method.")


def _read_pasted() -> None:
    _read(st.session_state["pasted"], "Pasted sequences")


def _read(data: str | bytes, name: str, headerless: Headerless | None = None) -> None:
    """Whatever is refused, the work that was open stays open."""
    try:
        if data == "":
            raise InputError("The box is empty. Paste FASTA, or one sequence on each line.")
        if isinstance(data, bytes) and is_project(data):
            state.load(open_project(data, state.STORE))
        else:
            source = parse_input(data, headerless=headerless)
            state.load(Workspace.of(source, name, state.settings_for_new_input()))
    except PhaError as error:
        st.session_state["refused-input"] = _Refused(data, name, error)


def _show_refusal() -> None:
    refused: _Refused | None = st.session_state.pop("refused-input", None)
    if refused is None:
        return
    if not isinstance(refused.error, HeaderlessError):
        text.show_error(refused.error)
        return
    st.warning("This text has no headers. How should it be read?", icon=":material/help:")
    readings = {
        "lines": f"{counted(refused.error.line_count, 'sequence')}, one on each line",
        "wrapped": f"{counted(refused.error.wrapped_count, 'sequence')}, wrapped over lines",
    }
    with st.container(horizontal=True):
        for reading, label in readings.items():
            st.button(label, on_click=_read, args=(refused.data, refused.name, reading))
