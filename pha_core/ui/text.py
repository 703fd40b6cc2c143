"""Headings and messages. Labels are read as Markdown, so users' text goes through here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from pha_core.errors import PhaError, UnavailableError
from pha_core.figures import theme

# Words of letters and sentence punctuation, which Markdown and its extensions leave alone.
_LETTER = r"[A-Za-z0-9\u00a1-\U0010ffff]"
_INNER_UNDERSCORE = r"(?<=[A-Za-z0-9])_(?=[A-Za-z0-9])"  # as in MYG_HUMAN
_HARMLESS = re.compile(
    rf"""(?!.*(?i:www)\.)[("']?(?:{_LETTER}|{_INNER_UNDERSCORE}"""
    rf"""|[,.'/+=%-](?={_LETTER}))+[)"'%]*[,.;:?!]?"""
)


def literal(text: str) -> str:
    """Any text as a code span, in which nothing is interpreted."""
    text = " ".join(text.split()).replace(":material/", ":\u200bmaterial/")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def plain(text: str) -> str:
    """Prose that quotes users' text: any word that could be markup becomes a code span."""
    words = [word if _HARMLESS.fullmatch(word) else _fenced(word) for word in text.split()]
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", " ".join(words))  # not a numbered list


def _fenced(word: str) -> str:
    """A comma or full stop at its end belongs to the sentence."""
    return literal(word[:-1]) + word[-1] if word[1:] and word[-1] in ",.;" else literal(word)


def swatch(slot: int) -> str:
    """The HTML of a group's mark, in the colour and shape that it has in the charts."""
    shape, colour = theme.group_symbol(slot), theme.group_colour(slot)
    return f'<i class="pha-swatch {shape}" style="color:{colour}"></i>'


def header(title: str, lead: str, explanation: str = "") -> None:
    """The top of every page: its name, one sentence, and more on request."""
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="page-header"):
        st.title(title, anchor=False, width="content")
        st.caption(lead)
        if explanation:
            with st.popover("How to read this", icon=":material/help:", type="tertiary"):
                st.markdown(explanation)


def caution(markdown: str) -> None:
    """A warning that takes one quiet line above a figure."""
    st.caption(f":orange[:material/warning:] {markdown}")


def show_error(error: Exception) -> None:
    """The same words as on the command line, and never a traceback."""
    if isinstance(error, UnavailableError):
        st.info(plain(str(error)), icon=":material/info:")
    elif isinstance(error, PhaError):
        st.error(plain(str(error)), icon=":material/error:")
    else:
        st.error(
            f"PHA met an unexpected problem ({type(error).__name__}). Your work is safe, and the "
            "other pages still work. The terminal that runs PHA has the details.",
            icon=":material/bug_report:",
        )


@contextmanager
def explained() -> Iterator[None]:
    """Show a refusal in place of the rest of this block, and go on with the page."""
    try:
        yield
    except PhaError as error:
        show_error(error)
