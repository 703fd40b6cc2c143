"""The Alignment page's viewer with its controls, tied to the state that all pages share."""

from dataclasses import dataclass

import streamlit as st

from pha_core.alignment import motif
from pha_core.alignment.compare import Comparison
from pha_core.alignment.strangers import describe_strangers
from pha_core.alignment.trim import Trimming
from pha_core.analysis import Analysis
from pha_core.errors import InputError
from pha_core.figures import alignment_cells as cells
from pha_core.figures import alignment_scene as scene
from pha_core.grouping import Grouping
from pha_core.types.alignment import Alignment
from pha_core.ui import jobs, results, state, text, widgets
from pha_core.ui.alignment.viewer import show_scene
from pha_core.wording import counted

COLOURING_KEY = "alignment-colouring"


@dataclass(frozen=True)
class Look:
    colouring: str
    motif: str
    by_group: bool
    by_reference: bool
    fade: cells.Fade
    rows: range


def look_controls(alignment: Alignment, comparing: bool) -> Look:
    colourings = cells.colourings(alignment) + [cells.DISAGREEMENT] * comparing
    names = {each: f"Colours: {each}" for each in colourings}
    colouring = widgets.choice("Colours", names, COLOURING_KEY, label_visibility="collapsed")
    pattern = st.text_input(
        "Find a motif",
        placeholder="Find a motif: GxxxxGK[ST]",
        icon=":material/search:",
        key="alignment-motif",
        persist_state="session",
        label_visibility="collapsed",
    )
    pages = scene.row_pages(alignment)
    rows = pages[0]
    if len(pages) > 1:
        rows = st.selectbox(
            "Rows in the viewer",
            pages,
            format_func=lambda page: f"Rows {page.start + 1:,}–{page.stop:,} of {len(alignment):,}",
            label_visibility="collapsed",
            width=270,
        )
    with st.popover("View", icon=":material/visibility:"):
        order = _choice("Order rows by", ["Cluster or group", "Input"])
        numbering = _choice("Number by", ["Reference sequence", "Column"])
        fade = st.radio(
            "Pale colour for", cells.fades(alignment), key="alignment-fade", persist_state="session"
        )
        st.caption("The reference and the grouping are chosen in the sidebar.")
    return Look(colouring, pattern.strip(), order == 0, numbering == 0, fade, rows)


def _choice(label: str, options: list[str]) -> int:
    picked = st.radio(label, options, horizontal=True, key=label, persist_state="session")
    return options.index(picked)


def show_view(
    alignment: Alignment,
    summary: scene.ColumnSummary,
    look: Look,
    trimming: Trimming | None,
    comparison: Comparison | None,
) -> None:
    run, workspace = results.analysis(), state.workspace()
    # One slot whether or not there is a message, so that the viewer is not built anew.
    with st.container():
        grouping = _grouping(alignment)
        matches = _find(alignment, look.motif)
        _explain_doubt(alignment, grouping)
    rows = scene.row_order(grouping, look.by_group)[look.rows.start : look.rows.stop]
    painted = jobs.now(
        run.task(
            cells.paint_cells,
            alignment,
            rows,
            summary.consensus,
            look.colouring,
            look.fade,
            matches,
            comparison,
        )
    )
    specific = run.task(scene.specific_columns, alignment, grouping.labels, summary)

    def select(ids: list[str], columns: list[int]) -> None:
        state.select(ids)
        if tuple(sorted(columns)) != state.workspace().selected_columns(alignment):
            state.select_columns(alignment, sorted(columns))

    show_scene(
        painted,
        scene.build_scene(
            alignment,
            painted,
            summary,
            grouping=grouping,
            reference_row=workspace.reference_row if look.by_reference else None,
            specific=jobs.now(specific),
            agreement=comparison.column_agreement if comparison else None,
            kept=trimming.kept if trimming else None,
        ),
        "alignment",
        name=f"{workspace.name}.alignment",
        selected_ids=workspace.selected_ids,
        selected_columns=workspace.selected_columns(alignment),
        on_select=select,
    )


def _grouping(alignment: Alignment) -> Grouping:
    """The viewer does not wait for clusters, which take long in a large family."""
    if state.workspace().colouring != "clusters":
        return results.grouping()
    if clusters := jobs.maybe(Analysis.clusters.task(results.analysis()), "Clustering"):
        return Grouping.of_clusters(clusters)
    return Grouping.whole(alignment.ids)


def _explain_doubt(alignment: Alignment, grouping: Grouping) -> None:
    if len(grouping.names) > 1 and cells.doubtful_share(alignment) > 0.5:
        text.caution(
            "Most residues are doubtful. If these are unrelated families, align one: click its "
            "band, then **Keep only selected** on Sequences."
        )
    elif strangers := describe_strangers(alignment):
        text.caution(text.plain(" ".join(strangers)))


def _find(alignment: Alignment, pattern: str) -> motif.Matches | None:
    if not pattern:
        return None
    try:
        matches = results.analysis().task(motif.find_motif, alignment.sequences, pattern).result()
    except InputError as error:
        text.show_error(error)
        return None
    holders = f"{matches.sequence_count:,} of {counted(len(alignment), 'sequence')}"
    st.caption(f"{text.literal(pattern)} occurs in {holders}.", help=motif.HELP)
    return matches
