"""The pages: the question that each answers, its place in the bar, and where it leads."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from pha_core.workspace import Workspace


@dataclass(frozen=True)
class Stop:
    """A page. It `leads_to` others, the likeliest first. `choices` are those of the sidebar."""

    title: str
    question: str
    leads_to: tuple[str, ...] = ()
    choices: bool = True


_GROUPS = {
    "Which proteins?": {
        "sequences": Stop(
            "Sequences", "Which of them belong in the family?", ("epsilon", "alignment"), False
        ),
        "search": Stop("Search", "Which proteins are related to mine?", ("sequences",), False),
    },
    "Which groups?": {
        "epsilon": Stop("Epsilon", "Which subfamilies are there?", ("alignment", "tree"), False),
        "tree": Stop("Tree", "How did they descend?", ("alignment", "projections")),
        "projections": Stop("Projections", "Which lie close together?", ("alignment", "diagrams")),
        "diagrams": Stop("Diagrams", "What shape does the model see?", ("epsilon",)),
    },
    "Which residues?": {
        "alignment": Stop("Alignment", "Which residues correspond?", ("logos", "figure")),
        "logos": Stop("Logos", "What does each group conserve?", ("variants", "contacts")),
        "contacts": Stop("Contacts", "Which residues touch?", ("variants",)),
        "variants": Stop("Variants", "What would a substitution do?", ("figure",)),
    },
    "Publish": {
        "figure": Stop("Figure", "How will it look in a paper?", ("share",)),
        "share": Stop("Save and share", "How do I keep it, or hand it on?", choices=False),
    },
}
STOPS = {name: stop for group in _GROUPS.values() for name, stop in group.items()}


def show_bar(folder: Path) -> Page:
    """Returns the page that is asked for. Each is a script in `folder`, named as its address."""
    sections = {
        heading: [st.Page(folder / f"{k}.py", title=v.title, url_path=k) for k, v in group.items()]
        for heading, group in _GROUPS.items()
    }
    sections["Learn"] = [
        st.Page(path, title=_lesson_title(path), url_path=path.stem.partition("_")[2])
        for path in sorted(folder.glob("learn/[0-9]*.py"))
    ]
    page = st.navigation(sections, position="top")  # which gives the first page its empty path
    titles = {each.url_path: each.title for pages in sections.values() for each in pages}
    st.session_state["page_titles"] = titles
    return page


@cache
def _lesson_title(path: Path) -> str:
    """The first line of the page's docstring."""
    return path.read_text("utf-8").partition("\n")[0].strip('".')


def next_steps(page: str, workspace: Workspace) -> tuple[str, ...]:
    if page not in STOPS or workspace.source is None:
        return ()
    if page == "search" and not (workspace.search and workspace.search.joined):
        return ()  # the next step is on the page itself
    steps = STOPS[page].leads_to
    if len(workspace.included) == 1:  # there is no family to compare yet
        return tuple(each for each in ("search", "variants", "share") if steps and each != page)[:2]
    if page == "sequences" and (
        workspace.keeps_alignment or "clusters" not in workspace.colourings
    ):
        return ("alignment",)
    return steps


def show_next_steps(page: str, workspace: Workspace) -> None:
    if not (steps := next_steps(page, workspace)):
        return
    with st.container(horizontal=True, vertical_alignment="center", key="next-steps"):
        for word, name in zip(("Next", "or"), steps, strict=False):
            st.caption(word, width="content")
            st.page_link(
                f"pages/{name}.py",
                label=f"**{STOPS[name].title}:** {STOPS[name].question}",
                icon=":material/arrow_forward:",
                icon_position="right",
            )
