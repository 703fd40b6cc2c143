"""The controls of the Contacts page."""

import streamlit as st

from pha_core.coevolution import choices
from pha_core.coevolution.choices import Method
from pha_core.coevolution.target import Target, span_of
from pha_core.figures.contacts import LAYERS
from pha_core.tasks import digest
from pha_core.types.alignment import Alignment
from pha_core.ui import widgets


def methods() -> tuple[Method, Method | None]:
    """The method above the diagonal, and the one below if there is to be another."""
    names = choices.METHOD_NAMES
    above = widgets.choice("Method", names, "contacts-method", help=choices.METHOD_HELP, width=165)
    others = {"same": "The same"} | {str(method): name for method, name in names.items()}
    below = widgets.choice("Below the diagonal", others, "contacts-second", width=165)
    return above, next((method for method in names if method == below), None)


def layer() -> str:
    names = {"": "The structure's contacts, if any"} | LAYERS
    return widgets.choice("Behind the pairs", names, "contacts-layer")


def span(alignment: Alignment, reference: int) -> range | None:
    """None for the whole alignment. It is chosen in residues, which outlast a realignment."""
    sequence = alignment.sequences.residues[reference]
    whole = 1, len(sequence)
    if len(sequence) == 1:
        return None
    first, last = st.slider(
        "Residues of the reference",
        *whole,
        whole,
        help="One domain at a time needs less memory and fewer sequences.",
        key=_span_key(sequence),
        persist_state="session",
    )
    return None if (first, last) == whole else span_of(alignment, reference, range(first - 1, last))


def offer_span(target: Target, columns: range, key: str) -> None:
    residues = target.residues_in(columns)
    st.button(
        f"Use only residues {residues.start + 1} to {residues.stop}",
        key=key,
        on_click=st.session_state.update,
        args=({_span_key(target.sequence): (residues.start + 1, residues.stop)},),
    )


def model_rows() -> int:
    return st.number_input(
        "Rows for ESM-2",
        1,
        64,
        choices.MODEL_ROWS,
        help=choices.MODEL_ROWS_HELP,
        key="contacts-rows",
        persist_state="session",
    )


def pair_count(width: int) -> int:
    return st.slider(
        "Pairs",
        1,
        3 * width,
        width,
        help="How many of the best pairs to show. A folded domain has about two per residue.",
        key=f"contacts-top-{width}",
        persist_state="session",
    )


def separation() -> int:
    return st.slider(
        "Separation",
        1,
        48,
        choices.SEPARATION,
        help=choices.SEPARATION_HELP,
        key="contacts-separation",
        persist_state="session",
    )


def _span_key(sequence: str) -> str:
    return f"contacts-residues-{digest(sequence)}"
