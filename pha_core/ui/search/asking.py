"""The query, and the click that starts a search."""

import time
from dataclasses import replace

import streamlit as st

from pha_core.errors import InputError, LimitError, PhaError
from pha_core.examples import REMOTE_RELATIVE
from pha_core.formats import format_sequences, parse_input
from pha_core.formats.choices import HeaderlessError
from pha_core.search.choices import SearchOptions
from pha_core.search.uniprot import accessions_in, fetch_uniprot
from pha_core.server.databases import run_search
from pha_core.settings import Settings
from pha_core.types.alignment import Alignment
from pha_core.types.reference import usual_reference
from pha_core.types.sequences import Sequences
from pha_core.ui import options, state, text, widgets
from pha_core.ui.notices import show_notices
from pha_core.ui.search import databases, desk
from pha_core.ui.sequences.model_panel import show_model_choice
from pha_core.views.search import loaded_queries, query_kinds
from pha_core.wording import counted
from pha_core.workspace import OPTIONS
from pha_core.workspace.pages.search import THRESHOLDS, QueryKind
from pha_core.workspace.search import Search

_MOST_QUERIES, _MOST_VISITOR_QUERIES, _LISTED_IDS = 100, 10, 2_000
_PLACEHOLDER = ">my protein\nMGLSDGEWQLVLNVWGKVEADIPGHGQEVLIRLF…"


def show_form() -> None:
    query, database = st.columns(2, gap="large")
    with query:
        st.subheader("Query", anchor=False)
        _show_query()
    with database:
        st.subheader("Database", anchor=False)
        databases.show_choice()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Find relatives",
            type="primary",
            icon=":material/search:",
            on_click=widgets.guarded(_start),
        )
        _show_settings()
        if state.workspace().source is None:
            st.button(
                "Try it: find myoglobin's relatives in plants",
                type="tertiary",
                icon=":material/lightbulb:",
                on_click=widgets.guarded(_try_example),
            )


def _kind() -> QueryKind:
    kinds, chosen = query_kinds(state.workspace()), state.workspace().options.search.query
    return chosen if chosen in kinds else kinds[0]


def _show_query() -> None:
    workspace, kind = state.workspace(), _kind()
    if workspace.source is not None:
        options.buttons(
            "search_query", offered=query_kinds(workspace), label_visibility="collapsed"
        )
    if kind == "pasted" and not _show_text():
        return
    try:
        asked = _asked()
    except PhaError as error:
        text.show_error(error)
        return
    sequences = asked.sequences if isinstance(asked, Alignment) else asked
    if kind == "one":
        ids = dict.fromkeys([*workspace.included.ids[:_LISTED_IDS], *asked.ids])
        options.control("search_sequence", shown=asked.ids[0], offered=list(ids))
    elif kind == "pasted":
        show_notices(sequences.notices, "About this query", "query")
    if len(asked) > 1:
        options.control("search_together", shown=_is_profile(asked))
    st.caption(f"{counted(len(asked), 'sequence')}, {sequences.lengths.sum():,} residues.")


def _show_text() -> bool:
    """Whether there are sequences to read."""
    pasted, private = desk.current().text, not state.serves_others()
    widgets.linked(
        st.text_area,
        "Paste a query",
        pasted,
        on_change=lambda new: desk.update(text=new),
        key="query-text",
        height=190,
        placeholder=_PLACEHOLDER + "\n\nor a UniProt accession, such as P02144" * private,
        label_visibility="collapsed",
    )
    if not (accessions := accessions_in(pasted)):
        return bool(pasted.strip())
    if private:
        st.button(
            f"Fetch {counted(len(accessions), 'sequence')} from UniProt",
            icon=":material/cloud_download:",
            on_click=_fetch,
            args=(accessions,),
            help="The accessions are sent to uniprot.org.",
        )
    else:
        st.caption("This server fetches nothing from UniProt. Paste the sequence itself.")
    return False


def _fetched(accessions: list[str], when: float) -> Sequences:
    """`when` makes each click a new request."""
    return fetch_uniprot(accessions)


def _fetch(accessions: list[str]) -> None:
    def finish(found: Sequences) -> None:
        desk.update(text=format_sequences(found), told=" ".join(found.notices))

    desk.start("Fetching from UniProt", state.task(_fetched, accessions, time.time()), finish)


def _asked() -> Sequences | Alignment:
    if (kind := _kind()) != "pasted":
        return loaded_queries(state.workspace(), kind)
    pasted = desk.current().text
    if not pasted.strip():
        raise InputError("The query is empty. Paste a protein's sequence.")
    if accessions_in(pasted):
        step = "Paste the sequence" if state.serves_others() else "First fetch it from UniProt"
        raise InputError(f"The query is an accession. {step}.")
    try:
        return state.task(parse_input, pasted).result()
    except HeaderlessError as error:
        raise InputError(
            "This could be one sequence or several. Put a line such as >name above each."
        ) from error


def _is_profile(asked: Sequences | Alignment) -> bool:
    chosen = state.workspace().options.search.together
    usual = isinstance(asked, Alignment) or _kind() != "pasted"
    return len(asked) > 1 and (usual if chosen is None else chosen)


def _show_settings() -> None:
    model = text.plain(state.workspace().settings.model)
    with widgets.Popover("Search settings", icon=":material/tune:", type="tertiary"):
        options.control("search_rounds")
        options.control("search_max_hits")
        if not state.serves_others():
            options.control("search_route")
    models = widgets.Popover(
        f"ESM-2 {model}", type="tertiary", key="search-model", on_change="rerun"
    )
    if models.box.open:
        with models:
            show_model_choice(details=False)


def _try_example() -> None:
    state.load_example("myoglobin")
    _start(shown=REMOTE_RELATIVE)


def _start(shown: str | None = None) -> None:
    asked, entry, workspace = _asked(), databases.chosen(), state.workspace()
    chosen, machine, reference = workspace.options.search, workspace.settings, None
    if _is_profile(asked):
        reference = asked.ids[usual_reference(asked)]
        if _kind() != "pasted" and workspace.reference_id in asked.ids:
            reference = workspace.reference_id
    elif len(asked) > (most := _MOST_VISITOR_QUERIES if state.serves_others() else _MOST_QUERIES):
        raise LimitError(
            f"This page takes up to {most} separate queries, and these are {len(asked):,}. Search "
            "with them together as one profile, or use the command pha search."
        )
    how = SearchOptions(
        max_evalue=max(THRESHOLDS),
        max_hits=chosen.max_hits,
        rounds=chosen.rounds,
        route=OPTIONS["search_route"].checked(databases.route()),
    )
    if _kind() == "pasted":
        _begin_work_with(asked)
    machine = Settings(model=machine.model, device=machine.device, precision=machine.precision)
    task = state.task(run_search, asked, reference, entry, how, machine)
    desk.start("Searching", task, lambda search: _keep(search, shown))


def _begin_work_with(asked: Sequences | Alignment) -> None:
    """With no family but the last query, this one takes its place."""
    old = state.workspace()
    lone = old.search and len(old.sequences) == 1 and old.source == old.search.asked
    if old.source is None or (lone and old.source != asked):
        state.load_input(asked, asked.ids[0] if len(asked) == 1 else "Pasted sequences")
        chosen = replace(old.options.search, query="pasted")
        state.update(options=replace(state.workspace().options, search=chosen))


def _keep(search: Search, shown: str | None) -> None:
    new = state.workspace().replace(search=search)
    state.keep(new.choose(search_hits_of=None, search_hit=shown, search_ticked=()))
    st.session_state["searches-done"] = st.session_state.get("searches-done", 0) + 1
