"""What is loaded, and the choices that every page shares."""

from html import escape

import streamlit as st

from pha_core.analysis import Analysis
from pha_core.errors import InputError
from pha_core.grouping import Grouping
from pha_core.settings import Settings
from pha_core.ui import jobs, state, text, visit, widgets
from pha_core.ui.earlier_work import show_previous
from pha_core.ui.epsilon_slider import epsilon_slider, suggestion_button
from pha_core.ui.navigation import STOPS
from pha_core.ui.numbering import show_numbering
from pha_core.views.editing import steadied
from pha_core.wording import counted
from pha_core.workspace import LABEL_PREFIX, Workspace

_COLOURINGS = {"clusters": "Clusters", "groups": "Named groups", "none": "Nothing"}
_LISTED_IDS = 2_000  # further ones are typed in


def show_sidebar(page: str) -> None:
    workspace = state.workspace()
    with st.sidebar:
        _show_loaded(workspace)
        if workspace.source is not None:
            if page in STOPS and STOPS[page].choices:
                clustered = steadied(workspace) if page == "alignment" else workspace
                _show_epsilon(clustered)
                _show_colouring(clustered)
                _show_reference(workspace)
            _show_selection(workspace)
        jobs.show_elsewhere()
        _show_footer()


def _show_loaded(workspace: Workspace) -> None:
    if workspace.source is None:
        st.caption("Nothing is loaded yet.")
        return
    facts = [counted(len(workspace.included), "sequence")]
    if workspace.excluded:
        facts.append(f"{len(workspace.excluded):,} excluded")
    if workspace.edited:
        facts.append("edited by hand")
    source = "Kept alignment" if workspace.keeps_alignment else f"ESM-2 {workspace.settings.model}"
    # The usual distance goes unnamed, since a newcomer first meets it on the Epsilon page.
    distance = workspace.settings.distance
    how = [source, *[f"{distance} distance"] * (distance != Settings.distance)]
    lines = "".join(f"<span>{escape(line)}</span>" for line in (" · ".join(facts), " · ".join(how)))
    st.html(f'<div class="pha-loaded"><b>{escape(workspace.name)}</b>{lines}</div>')


def _show_epsilon(workspace: Workspace) -> None:
    run = workspace.analysis(state.STORE)
    task = Analysis.sweep.task(run)
    if task.ready or Analysis.distances.task(run).ready:
        if sweep := jobs.maybe(task, "Looking for gaps"):
            with st.container(gap=None):
                epsilon_slider(sweep)
                suggestion_button(sweep)
        return
    jobs.redraw_when_ready(task)


def _show_colouring(workspace: Workspace) -> None:
    widgets.linked(
        st.selectbox,
        "Group and colour by",
        workspace.colouring,
        on_change=lambda new: state.update(colour_by=new),
        key="colour-by",
        options=workspace.colourings,
        format_func=lambda each: _COLOURINGS.get(each, f"Label: {each.removeprefix(LABEL_PREFIX)}"),
    )
    if workspace.colouring == "clusters":
        run = workspace.analysis(state.STORE)
        task = Analysis.clusters.task(run)
        near = task.ready or Analysis.sweep.task(run).ready
        if near and (found := jobs.maybe(task, "Clustering")):
            _show_legend(Grouping.of_clusters(found.named(workspace.cluster_names)))
    elif workspace.colouring != "none":
        _show_legend(workspace.chosen_groups)


def _show_legend(grouping: Grouping) -> None:
    items = [
        f"<li>{'' if slot is None else text.swatch(slot)}"
        f"<span>{escape(name)}</span><small>{len(rows):,}</small></li>"
        for name, rows, slot in grouping.legend()
    ]
    wide = "" if len(items) > 6 and grouping.title == "Clusters" else " pha-wide"
    st.html(f'<ul class="pha-legend{wide}">{"".join(items)}</ul>')


def _show_reference(workspace: Workspace) -> None:
    ids = workspace.included.ids
    listed = [*ids[:_LISTED_IDS], ids[workspace.reference_row]]
    widgets.linked(
        st.selectbox,
        "Reference sequence",
        ids[workspace.reference_row],
        on_change=_set_reference,
        key="reference",
        options=list(dict.fromkeys(listed)),
        accept_new_options=len(ids) > _LISTED_IDS,
        help="Alignments, logos and contact maps take their numbers from this sequence.",
    )
    show_numbering(workspace)


def _set_reference(name: str) -> None:
    if name not in state.workspace().rows:
        raise InputError(f"No included sequence has the id {name}.")
    state.update(reference=name)


def _show_selection(workspace: Workspace) -> None:
    counts = {"sequence": len(workspace.selected_ids), "column": len(workspace.column_anchors)}
    if not any(counts.values()):
        return
    with st.container(border=True, key="selection", gap="xsmall"):
        parts = [counted(number, noun) for noun, number in counts.items() if number]
        st.markdown(f"**{' and '.join(parts)}** selected")
        with st.container(horizontal=True):
            if workspace.selected_ids:
                with st.popover("Name as group", type="tertiary"):
                    _show_group_form(workspace)
            st.button(
                "Clear",
                key="clear-selection",
                type="tertiary",
                on_click=lambda: state.update(selected_ids=(), column_anchors=()),
            )


def _free_group_name(workspace: Workspace) -> str:
    names = (f"Group {number}" for number in range(1, len(workspace.groups) + 2))
    return next(name for name in names if name not in workspace.groups)


def _show_group_form(workspace: Workspace) -> None:
    """The box is new for each name on offer, because the browser keeps what an old one held."""
    offered = _free_group_name(workspace)
    key = f"name-{offered}"

    def save() -> None:
        state.add_to_group(st.session_state[key], state.workspace().selected_ids)

    with st.form("group", clear_on_submit=True, border=False):
        st.text_input("Group name", offered, key=key)
        if workspace.groups:
            st.caption("A name in use adds the selection to that group.")
        st.form_submit_button("Save group", on_click=widgets.guarded(save))


def _show_footer() -> None:
    visitor = visit.current()
    with st.container(key="sidebar-footer", gap="xxsmall"):
        widgets.linked(
            st.toggle,
            "Large text",
            visitor.large_text,
            on_change=lambda new: setattr(visitor, "large_text", new),
            key="large-text",
            help="For a projector.",
        )
        with st.container(horizontal=True):
            st.button(
                "Reset",
                icon=":material/restart_alt:",
                type="tertiary",
                on_click=_reset,
                help="Return to how this tab first opened.",
            )
            show_previous()


def _reset() -> None:
    state.load(visit.current().start)
    st.query_params.clear()
    st.session_state["reload"] = (
        True  # a new session returns the lessons' controls to their defaults
    )
