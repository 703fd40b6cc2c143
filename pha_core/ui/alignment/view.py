"""The Alignment page's viewer with its controls, tied to the state that all pages share."""

from functools import partial

import streamlit as st

from pha_core.alignment import motif
from pha_core.alignment.compare import Comparison
from pha_core.alignment.trim import Trimming
from pha_core.alignment.unrelated import describe_doubtful
from pha_core.analysis import Analysis
from pha_core.curation.annotated import Tracks
from pha_core.figures import alignment_cells as cells
from pha_core.figures import alignment_scene as scene
from pha_core.figures.alignment_colours import fades
from pha_core.grouping import Grouping
from pha_core.types.alignment import Alignment
from pha_core.types.numbering import names_residues
from pha_core.ui import jobs, options, results, state, text, widgets
from pha_core.ui.alignment import editing
from pha_core.ui.alignment.families import show_families
from pha_core.ui.alignment.viewer import show_scene
from pha_core.views import alignment as chosen
from pha_core.views.editing import steadied
from pha_core.views.tracks import shown_tracks
from pha_core.views.work import Work
from pha_core.wording import counted


def look_controls(work: Work, alignment: Alignment, comparing: bool) -> range:
    """Returns the stretch of rows that the viewer is to hold."""
    names = {each: f"Colours: {each}" for each in chosen.colourings(alignment, comparing)}
    options.control("alignment_colours", offered=names, label_visibility="collapsed")
    options.control(
        "alignment_motif",
        placeholder="Find G12 or GxxxxGK[ST]",
        icon=":material/search:",
        label_visibility="collapsed",
    )
    pages, first = {page.start: page for page in scene.row_pages(alignment)}, 0
    if len(pages) > 1:
        spans = {
            k: f"Rows {k + 1:,}–{page.stop:,} of {len(alignment):,}" for k, page in pages.items()
        }
        first = options.control(
            "alignment_first_row", offered=spans, label_visibility="collapsed", width=270
        )
    with widgets.Popover("View", icon=":material/visibility:"):
        options.control("alignment_order", st.radio, horizontal=True)
        options.control("alignment_numbering", st.radio, horizontal=True)
        options.control("alignment_conserved")
        options.control("alignment_fade", st.radio, offered=fades(alignment))
        st.caption("The reference and the grouping are chosen in the sidebar.")
    return pages[first]


def show_view(
    work: Work,
    alignment: Alignment,
    rows: range,
    trimming: Trimming | None,
    comparison: Comparison | None,
    tracks: Tracks,
) -> None:
    run, workspace, summary = work.run, work.workspace, chosen.column_summary(work, alignment)
    # One slot whether or not there is a message, so that the viewer is not built anew.
    with st.container():
        grouping = _grouping(alignment)
        matches = _find(work)
        show_families(alignment)
        _explain_doubt(alignment, grouping)
        editing.show_state(work)
    painted = jobs.now(chosen.painting(work, alignment, grouping, rows, matches, comparison))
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
            ruler=chosen.chosen_ruler(work, alignment),
            numbers=workspace.numberings,
            lanes=shown_tracks(work, tracks),
            specific=jobs.now(specific),
            agreement=comparison.column_agreement if comparison else None,
            kept=trimming.kept if trimming else None,
        )
        | editing.editing_scene(work, painted.rows),
        "alignment",
        name=f"{workspace.name}.alignment",
        selected_ids=workspace.selected_ids,
        selected_columns=workspace.selected_columns(alignment),
        on_select=select,
        on_edit=partial(editing.answer, alignment),
    )
    with st.container():
        editing.show_notes(work)


def _grouping(alignment: Alignment) -> Grouping:
    """The viewer does not wait for clusters, which take long in a large family."""
    if state.workspace().colouring != "clusters":
        return results.grouping()
    workspace = steadied(state.workspace())
    if clusters := jobs.maybe(
        Analysis.clusters.task(workspace.analysis(state.STORE)), "Clustering"
    ):
        return Grouping.of_clusters(clusters.named(workspace.cluster_names))
    return Grouping.whole(alignment.ids)


def _explain_doubt(alignment: Alignment, grouping: Grouping) -> None:
    one_family = alignment.coverage.family_count == 1
    if one_family and len(grouping.names) > 1 and cells.doubtful_share(alignment) > 0.5:
        text.caution(
            "Most residues are doubtful. If these are unrelated families, align one: click its "
            "band, then **Keep only selected** on Sequences."
        )
    elif doubtful := describe_doubtful(alignment):
        text.caution(text.plain(doubtful))


def _find(work: Work) -> motif.Matches | None:
    with text.explained():
        matches = chosen.chosen_matches(work)
        if names_residues(work.options.alignment.motif):
            st.caption(text.plain(chosen.describe_residues(work)))
        elif matches is not None:
            holders = (
                f"{matches.sequence_count:,} of {counted(len(work.run.sequences), 'sequence')}"
            )
            pattern = text.literal(work.options.alignment.motif)
            st.caption(f"{pattern} occurs in {holders}.", help=motif.HELP)
        return matches
    return None
