"""The hits of a finished search, and the click that adds them to the family."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pha_core.alignment.addition import Addition, add_sequences
from pha_core.figures import search as draw
from pha_core.formats import format_sequences
from pha_core.search.hits import Hit, QueryHits, SearchResult
from pha_core.tasks import Task
from pha_core.types.alignment import Alignment
from pha_core.ui import charts, options, results, state, text, visit, widgets
from pha_core.ui.notices import show_notices
from pha_core.ui.search import desk
from pha_core.views import search as chosen
from pha_core.wording import counted, shorten
from pha_core.workspace import adding_hits
from pha_core.workspace.search import Search

_HEIGHT, _ROW_HEIGHT, _TABLE = 400, 30, "hits-table"


def show_hits(search: Search) -> None:
    workspace, result = state.workspace(), search.result
    limit, every = workspace.options.search.evalue, chosen.chosen_query(workspace)
    found = every.below(limit)
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        if len(result) > 1:
            names = {q.query.id: f"{q.query.id} ({len(q.below(limit)):,})" for q in result}
            options.control("search_hits_of", shown=every.query.id, offered=names, width=220)
        st.metric("Hits", f"{len(found):,}", width="content")
        remote = sum(hit.matches[0].identity < 0.25 for hit in found)
        st.metric("Under 25% identical", f"{remote:,}", width="content")
        options.control("search_evalue", st.select_slider)
    if result.route == "hmmer":
        text.caution("HMMER picked the candidates, so relatives too remote for it are missed.")
    listed, pictured = st.columns([6, 5], gap="medium")
    with listed:
        if len(found):
            _show_adding(found)
            _show_table(found)
            _show_downloads(result.below(limit), found)
        else:
            weaker = f" Raise it to see {counted(len(every), 'weaker one')}." * bool(len(every))
            st.info(f"No hit has an E-value of {limit:g} or less.{weaker}", icon=":material/info:")
    with pictured:
        panels: dict[str, Callable[[], None]] = {
            "bars": lambda: _show_bars(found),
            "chance": lambda: charts.show_chart(
                draw.chance_figure(every, limit, result.sequence_count), "scores", height=_HEIGHT
            ),
        }
        options.tabs("search_panel", panels if len(found) else {"chance": panels["chance"]})
    if len(found):
        _show_pair(found)
    st.caption(text.plain(result.below(limit).describe()))
    show_notices(result.notices, "About this search", "search")


def _ticked(found: QueryHits) -> list[Hit]:
    ticked = set(state.workspace().options.search.ticked)
    return [hit for hit in found if hit.id in ticked]


def _show_table(found: QueryHits) -> None:
    workspace, ids = state.workspace(), [hit.id for hit in found]
    table = draw.hits_table(found, workspace.numberings)
    missing = adding_hits.missing_from(workspace.sequences, found.query, found, cut=False)
    table.insert(3, "In family", ["" if name in missing else "✓" for name in ids])
    before = {hit.id for hit in _ticked(found)}
    rows = [row for row, name in enumerate(ids) if name in before]
    st.session_state[_TABLE] = {"selection": {"rows": rows}}

    def tick() -> None:
        ticked = [ids[row] for row in st.session_state[_TABLE]["selection"]["rows"]]
        fresh = [name for name in ticked if name not in before]
        state.choose(search_ticked=ticked, **{"search_hit": fresh[0]} if len(fresh) == 1 else {})

    column = st.column_config
    st.dataframe(
        table,
        key=_TABLE,
        height=38 + _ROW_HEIGHT * min(len(table), 12),
        row_height=_ROW_HEIGHT,
        hide_index=True,
        column_config={
            "Hit": column.TextColumn(width=min(30 + 8 * max(map(len, ids)), 170)),
            "E-value": column.NumberColumn(format="%.1e", width=70),
            "Identity": column.NumberColumn(format="%.0f%%", width=65),
            "In family": column.TextColumn(width=68, alignment="center"),
            "Description": column.TextColumn(width=260),
        },
        on_select=tick,
        selection_mode="multi-row",
    )


def _show_downloads(result: SearchResult, found: QueryHits) -> None:
    cut, ids = state.workspace().options.search.cut, {hit.id for hit in _ticked(found)} or None
    files = {
        "Table": ("hits.tsv", result.to_table),
        "FASTA": ("hits.fa", lambda: format_sequences(result.sequences(cut=cut, ids=ids))),
    }
    with st.container(horizontal=True, horizontal_alignment="right", key="saves-hit-table"):
        for label, (name, make) in files.items():
            widgets.download(label, make, name, type="tertiary")


def _show_adding(found: QueryHits) -> None:
    workspace, ticked = state.workspace(), _ticked(found)
    hits, cut, family = ticked or list(found), workspace.options.search.cut, workspace.sequences
    count = len(adding_hits.missing_from(family, found.query, hits, cut))
    which = counted(count, "ticked hit" if ticked else "hit")
    is_own = found.query.residues in family.residues
    where = "the family" if is_own else text.plain(shorten(workspace.name, 20))
    with st.container(horizontal=True, vertical_alignment="center"):
        if not is_own:
            st.button(
                "Start a new family",
                type="primary",
                on_click=widgets.guarded(_start_family),
                args=(found, hits, cut),
                help="From the query and these hits. What is open now goes to Previous work.",
            )
        if count:
            st.button(
                f"Add {which} to {where}",
                type="primary" if is_own else "secondary",
                icon=":material/add:",
                on_click=widgets.guarded(_add),
                args=(found, hits, cut),
                help=None if ticked else "Tick rows to add only those.",
            )
        if count or not is_own:
            options.control("search_cut", st.checkbox)
        else:
            st.caption(f"The family has {'the ticked' if ticked else 'all these'} hits.")


def show_way_on() -> None:
    """After hits were added, or whatever else the last errand has to tell."""
    workspace = state.workspace()
    if told := desk.current().told:
        text.caution(text.plain(told))
    if workspace.search and workspace.search.joined:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            size = counted(len(workspace.included), "sequence")
            st.markdown(f":green[:material/check:] **The family has {size}.**", width="stretch")
            widgets.page_button("Clean up", "sequences", primary=True, curation_tool="cleaning")
            if "clusters" in workspace.colourings:
                widgets.page_button("Find clusters", "epsilon")
            widgets.page_button(
                "View the alignment" if workspace.keeps_alignment else "Align", "alignment"
            )


def _start_family(found: QueryHits, hits: list[Hit], cut: bool) -> None:
    state.load(adding_hits.family_of_queries(state.workspace(), found))
    if adding_hits.missing_from(state.workspace().sequences, found.query, hits, cut):
        _add(found, hits, cut)


def _add(found: QueryHits, hits: list[Hit], cut: bool) -> None:
    if not isinstance(state.workspace().source, Alignment):
        state.keep(adding_hits.add_hits(state.workspace(), found, hits, cut=cut))
        return

    def plan() -> tuple[Task[Any], Callable[[Any], None]]:
        workspace = state.workspace()
        old = adding_hits.brought_alignment(workspace)
        assert old
        new = adding_hits.newcomers(workspace, found, hits, cut)

        def finish(addition: Addition) -> None:
            state.load(adding_hits.with_newcomers(workspace, new, addition))
            desk.update(told=" ".join(addition.warnings))

        return state.task(add_sequences, old, new, workspace.settings), finish

    desk.start_planned("Adding the hits to your alignment", plan)


def _show_bars(found: QueryHits) -> None:
    def pick(ids: list[str]) -> None:
        if ids:
            state.choose(search_hit=ids[0])

    numbers = state.workspace().numberings
    shown = chosen.chosen_hit(found, state.workspace().options.search.hit)
    height = min(130 + _ROW_HEIGHT * max(len(found), 3), _HEIGHT)
    if visit.current().large_text and len(found) <= draw.MOST_NAMED:
        height = max(height, 130 + 20 * len(found))
    charts.show_chart(
        draw.bars_figure(found, shown.id, numbers),
        "hits",
        data=lambda: draw.hits_table(found, numbers),
        height=height,
        on_select=pick,
        lasso=False,
    )


def _show_pair(found: QueryHits) -> None:
    workspace = state.workspace()
    hit = chosen.chosen_hit(found, workspace.options.search.hit)
    aligned, dotted = st.columns([6, 5], gap="medium")
    with aligned:
        names = {each.id: shorten(f"{each.id} {draw.description_of(each)}", 90) for each in found}
        options.control("search_hit", shown=hit.id, offered=names, label="The query aligned with")
        with st.container(height=_HEIGHT - 10, border=False, gap="xsmall"):
            both = workspace.numberings(found.query), workspace.numberings(hit.target)
            for match in hit.matches:
                st.caption(draw.describe_match(match))
                st.code(draw.pair_text(match, *both, 50), language=None)
    with dotted:
        if chosen.has_model(workspace):
            options.buttons("search_dots")
        else:
            st.caption("Dot plot by letters, since the search's model is not on this machine.")
        if figure := chosen.chosen_dots(results.work(), found, hit):
            charts.show_chart(figure, "dot-plot", height=_HEIGHT - 10)
