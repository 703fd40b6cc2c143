"""The frame that all lessons share: parts, words, controls, pictures and a question."""

from collections.abc import Callable, Mapping, Sequence
from inspect import cleandoc
from typing import ParamSpec, TypeVar

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pha_core.ui import charts, jobs, state, text
from pha_core.ui.frame import ASSETS
from pha_core.ui.learn import controls as lesson_controls

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")

# Each lesson's one idea, by its address.
IDEAS = {
    "shape": "Grow a disc round every point: what lasts longest is the shape.",
    "gaps": "A good threshold is one that you can move without changing the answer.",
    "hits": "Residues that choose each other become columns, if their order allows it.",
    "conservation": "A column's letters show what evolution has allowed there.",
    "trees": "Join the closest pair, again and again, and distances become a tree.",
    "axes": "To draw many features on a page, keep the variance or keep the distances.",
    "neighbours": "Some pictures give up far distances to get the near ones right.",
    "covariation": "Columns that change together hold information that no logo shows.",
    "autoencoders": "Many models do one thing: rebuild a sequence from itself, under a handicap.",
    "maps": "Strong couplings mark residues that touch, once the background is removed.",
    "chance": "A match counts only if strangers would rarely do as well.",
}
_PREPARING = "Preparing the lesson"


def title_of(name: str) -> str:
    return str(st.session_state["page_titles"][name])


def link_to(name: str) -> None:
    st.page_link(f"pages/learn/{list(IDEAS).index(name) + 1:02}_{name}.py")


def teach(name: str, parts: Mapping[str, Callable[[], None]], own_page: str) -> None:
    """Draw the chosen part. `own_page` does the same thing with the visitor's own sequences."""
    lesson_controls.begin(name)
    st.html(ASSETS / "lesson.css")
    with st.sidebar, st.container(gap="xsmall"):
        for each in IDEAS:
            link_to(each)
    with st.container(key="lesson"):
        text.header(title_of(name), IDEAS[name])
        with st.container(horizontal=True, vertical_alignment="center"):
            part = lesson_controls.choice("Part", "part", list(parts), label_visibility="collapsed")
            st.space("stretch")
            st.button(
                "Reset lesson",
                type="tertiary",
                icon=":material/restart_alt:",
                on_click=lesson_controls.reset,
            )
            st.page_link(
                f"pages/{own_page}.py",
                label="On your sequences",
                icon=":material/arrow_forward:",
                icon_position="right",
                help=f"The {title_of(own_page)} page",
            )
        parts[part]()
    lesson_controls.end()


def say(words: str) -> None:
    st.container(key="lesson-words").markdown(_paragraph(words))


def controls() -> DeltaGenerator:
    """A row for the controls and, after them, the readouts."""
    return st.container(
        horizontal=True, vertical_alignment="center", gap="medium", key="lesson-controls"
    )


def readouts(values: Mapping[str, object]) -> None:
    for label, value in values.items():
        st.metric(label, str(value), width="content")


def pictures(figures: Mapping[str, go.Figure], widths: Sequence[float] = ()) -> None:
    """Side by side, each under the name of its downloads."""
    for column, (name, figure) in zip(
        st.columns(widths or len(figures)), figures.items(), strict=True
    ):
        with column:
            picture(name, figure)


def picture(name: str, figure: go.Figure) -> None:
    charts.show_chart(figure, name, height="stretch")


def try_this(question: str, answer: str) -> None:
    label = f"**Try this.** {_paragraph(question)} :primary[**Reveal**]"
    # Under a new key it is a new element, which starts folded.
    key = f"reveal-{lesson_controls.resets()}-{question}"
    st.expander(label, key=key, on_change="rerun").markdown(_paragraph(answer))


def computed(
    function: Callable[Arguments, Value], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Value:
    """Done once for the whole class. What is slow, or compiles first, shows its progress."""
    return jobs.need(state.task(function, *args, **kwargs), _PREPARING)


def model() -> str:
    return state.workspace().settings.model


def _paragraph(words: str) -> str:
    return " ".join(cleandoc(words).splitlines())
