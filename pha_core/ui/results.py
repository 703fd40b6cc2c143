"""The results that pages start from. Until one exists, the page ends with its progress."""

import streamlit as st

from pha_core import limits
from pha_core.analysis import Analysis
from pha_core.clustering.clusters import Clusters
from pha_core.clustering.sweep import Sweep
from pha_core.examples import EXAMPLES
from pha_core.grouping import Grouping
from pha_core.types.alignment import Alignment
from pha_core.types.embeddings import Embeddings
from pha_core.ui import earlier_work, jobs, state, widgets
from pha_core.views.work import Work


def analysis() -> Analysis:
    """With nothing loaded, the page ends here with the ways to begin."""
    if state.workspace().source is None:
        _show_empty_state()
        st.stop()
    return state.workspace().analysis(state.STORE)


def sweep() -> Sweep:
    run = analysis()
    wanted = Analysis.sweep.task(run)
    if not wanted.ready and not Analysis.distances.task(run).ready:
        limits.check_all_pairs(len(run.sequences))
        if run.settings.distance_kind.needs_model:
            embeddings()
        note = _cost(run, "distances")
        jobs.need(Analysis.distances.task(run), "Comparing every pair of sequences", note=note)
    return jobs.need(wanted, "Looking for gaps")


def clusters() -> Clusters:
    run = analysis()
    wanted = Analysis.clusters.task(run)
    if not wanted.ready:
        sweep()
    names = state.workspace().cluster_names
    if run.settings.clusterer == "dbscan":
        # It only cuts a tree. A progress bar in place of the charts would lose their zoom.
        return jobs.now(wanted).named(names)
    return jobs.need(wanted, "Clustering").named(names)


def alignment() -> Alignment:
    """Each stage is a job of its own, so that moving epsilon abandons only the last."""
    run = analysis()
    if run.kept_alignment:
        return run.kept_alignment
    if run.edited:
        wanted = Analysis.alignment.task(run)
        if wanted.ready or not run.awaits_places:
            return jobs.now(wanted)
        embeddings()
        return jobs.need(wanted, "Adding sequences to the edited alignment")
    wanted, network = Analysis.alignment.task(run), Analysis.network.task(run)
    if not wanted.ready and not network.ready:
        limits.check_alignable(len(run.sequences))
        if run.aligns_by_centres:
            limits.check_job(run.sequences, run.settings.model, "alignment")
        else:
            embeddings()
        jobs.need(network, "Finding matching residues", note=_cost(run, "alignment"))
    return jobs.need(wanted, "Aligning", subject=network.key)


def grouping() -> Grouping:
    return work().grouping()


def embeddings() -> Embeddings:
    run = analysis()
    wanted = Analysis.embeddings.task(run)
    if not wanted.ready and not jobs.has_started(wanted):
        limits.check_job(run.sequences, run.settings.model, "embeddings")
    return jobs.need(wanted, "Reading the sequences with ESM-2", note=_cost(run, "embeddings"))


class _PageWork(Work):
    need, maybe = staticmethod(jobs.need), staticmethod(jobs.maybe)
    embeddings, sweep = staticmethod(embeddings), staticmethod(sweep)
    clusters, alignment = staticmethod(clusters), staticmethod(alignment)


def work() -> Work:
    """For the views: each slow result comes through a job, with its progress on the page."""
    run = analysis()
    return _PageWork(state.workspace(), run)


def _cost(run: Analysis, job: limits.Job) -> str:
    return f"expect {limits.estimate(run.sequences, run.settings.model, job)} in all"


def _show_empty_state() -> None:
    earlier_work.offer_saved()
    with st.container(border=True, horizontal_alignment="center", key="empty-state"):
        st.subheader("No sequences yet", anchor=False, text_alignment="center")
        st.caption("Bring your own, or see this page on a real family.", text_alignment="center")
        with st.container(horizontal=True, horizontal_alignment="center"):
            widgets.page_button("Paste or upload sequences", "sequences", primary=True)
            for name in ("globins", "kinases", "trypsins"):
                st.button(
                    EXAMPLES[name].title, on_click=widgets.guarded(state.load_example), args=(name,)
                )
