"""The ways in: pasted text, a file, or an example."""

from dataclasses import dataclass, field, replace

import streamlit as st

from pha_core import limits
from pha_core.errors import InputError, PhaError
from pha_core.examples import EXAMPLES
from pha_core.formats import parse_input
from pha_core.formats.choices import HeaderlessError, NucleotideError, PartError, Reading
from pha_core.formats.nucleotides import is_translation_notice
from pha_core.project import is_project, open_project
from pha_core.ui import state, text, widgets
from pha_core.ui.uploads import upload
from pha_core.wording import counted

_PLACEHOLDER = """>first protein
MVLSPADKTNVKAAWGKVGAHAGEYGAEALERMF
>second protein
MGLSDGEWQLVLNVWGKVEADIPGHGQEVLIRLF

or bare sequences, one on each line"""
_QUESTION = ":material/help:"
_FORMATS = (
    "FASTA of protein or coding DNA; an alignment (A2M, A3M, Clustal, Stockholm, PHYLIP, MSF, PIR, "
    "NEXUS, MEGA); a table (CSV, TSV, Excel); a UniProt, GenPept or GenBank entry; a structure "
    "(PDB, mmCIF); or a project. Text may be gzipped."
)
_LIMITS = (
    f"At most {limits.MAX_ALIGNED:,} sequences to align, {limits.MAX_ALL_PAIRS:,} for views that "
    f"compare every pair, {limits.MAX_RESIDUES:,} residues in a sequence, {limits.MAX_ROWS:,} rows "
    f"in an alignment that you bring, and {limits.describe_bytes(limits.MAX_BYTES)} unpacked."
)


@dataclass(frozen=True)
class _Input:
    """Kept with the answers so far, so that a question about it can be answered."""

    data: str | bytes
    name: str
    reading: Reading = field(default_factory=lambda: Reading())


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
    upload("Or upload a file", "sequences", _read_file, help=f"{_FORMATS}\n\n{_LIMITS}")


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


def show_reading_offer() -> None:
    """Beside work that was just translated, since only its owner knows that it is no DNA."""
    last: _Input | None = st.session_state.get("translated-input")
    if last and _is_translated() and last.name == state.workspace().name:
        _offer_protein(last)


def _is_translated() -> bool:
    return any(map(is_translation_notice, state.workspace().sequences.notices))


def _read_pasted() -> None:
    _read(_Input(st.session_state["pasted"], "Pasted sequences"))


def _read_file(data: bytes, name: str) -> None:
    _read(_Input(data, name))


def _read(given: _Input) -> None:
    """Whatever is refused, the work that was open stays open."""
    try:
        if given.data == "":
            raise InputError("The box is empty. Paste FASTA, or one sequence on each line.")
        if isinstance(given.data, bytes) and is_project(given.data):
            state.load(open_project(given.data, state.STORE))
            return
        source = parse_input(given.data, **given.reading)
        state.load_input(source, given.name)
        st.session_state["translated-input"] = given if _is_translated() else None
    except PhaError as error:
        st.session_state["refused-input"] = given, error


def _answer(given: _Input, answer: Reading) -> None:
    _read(replace(given, reading=given.reading | answer))


def _show_refusal() -> None:
    """The error or, where an answer would settle it, the question."""
    given, error = st.session_state.pop("refused-input", (None, None))
    match error:
        case HeaderlessError():
            st.warning("This text has no headers. How should it be read?", icon=_QUESTION)
            readings = {
                "lines": f"{counted(error.line_count, 'sequence')}, one on each line",
                "wrapped": f"{counted(error.wrapped_count, 'sequence')}, wrapped over lines",
            }
            with st.container(horizontal=True):
                for reading, label in readings.items():
                    st.button(label, on_click=_answer, args=(given, {"headerless": reading}))
        case PartError():
            st.warning(f"{text.plain(error.problem)} Which do you want?", icon=_QUESTION)
            st.selectbox(
                "Part to read",
                list(error.parts),
                index=None,
                format_func=lambda name: ": ".join(filter(None, (name, error.parts[name]))),
                key="part-to-read",
                label_visibility="collapsed",
                on_change=lambda: _answer(given, {"part": st.session_state["part-to-read"]}),
            )
        case NucleotideError():
            text.show_error(InputError(f"{error.problem} Give its coding region alone."))
            _offer_protein(given)
        case PhaError():
            text.show_error(error)


def _offer_protein(given: _Input) -> None:
    st.button(
        "It is protein: read it as written", on_click=_answer, args=(given, {"protein": True})
    )
