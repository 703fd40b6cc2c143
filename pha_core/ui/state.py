"""The workspace that all pages share, and the results that most of them start from."""

import os
from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from pha_core import limits
from pha_core.alignment.alignment import Alignment
from pha_core.analysis import Analysis
from pha_core.clustering.clusters import Clusters
from pha_core.clustering.sweep import Sweep
from pha_core.embedding.catalogue import MODELS
from pha_core.errors import PhaError
from pha_core.examples import EXAMPLES, open_example
from pha_core.grouping import Grouping
from pha_core.server.access import SHARED_VARIABLE, check_offered, is_loopback, prepared_models
from pha_core.settings import HELP, Settings
from pha_core.summary import Embeddings
from pha_core.tasks import Store
from pha_core.ui import jobs, visit
from pha_core.workspace import Workspace


def serves_others() -> bool:
    return SHARED_VARIABLE in os.environ or not is_loopback(st.get_option("server.address") or "")


STORE = Store(2**30) if serves_others() else Store()
task = STORE.task  # for work that needs no loaded sequences


def workspace() -> Workspace:
    return visit.current().workspace


def update(**changes: Any) -> None:
    _keep(workspace().replace(**changes))


def change_settings(**changes: Any) -> None:
    """An epsilon chosen for other distances means nothing, so it returns to the suggestion."""
    old = workspace().settings
    new = old.replace(**changes)
    if "epsilon" not in changes and not new.measures_like(old):
        new = new.replace(epsilon=None)
    update(settings=new)


def set_realign(realign: bool) -> None:
    """A kept alignment is clustered by identity, so that it needs no model."""
    change_settings(distance=Settings.distance if realign else "identity", dimension=0)
    update(realign=realign)


def select(ids: Iterable[str]) -> None:
    update(selected_ids=tuple(dict.fromkeys(ids)))


def select_columns(alignment: Alignment, columns: Iterable[int]) -> None:
    _keep(workspace().with_columns(alignment, columns))


def save_group(name: str, ids: Iterable[str]) -> None:
    _keep(workspace().with_group(name, ids).replace(colour_by="groups"))


def load(new: Workspace) -> None:
    """Replace everything. The sidebar offers the way back."""
    visitor, old = visit.current(), workspace()
    _keep(new)
    jobs.leave_all()
    st.session_state.pop("replacing", None)  # the Sequences page shows what was loaded
    own_is_waiting = visitor.previous and visitor.previous.holds_own_input
    if old.holds_own_input or (old.example and not own_is_waiting):
        visitor.previous = old


def load_example(name: str) -> None:
    example = open_example(name)
    if not EXAMPLES[name].preset:
        model = settings_for_new_input().model
        example = example.replace(settings=example.settings.replace(model=model))
    load(example)


def settings_for_new_input() -> Settings:
    """The visitor's own choices carry over; those that came with the old input do not."""
    old = workspace()
    if old.example and EXAMPLES[old.example].preset:
        return Settings()
    settings = old.settings.replace(epsilon=None, cluster_count=None)
    if old.keeps_alignment and settings.distance == "identity":
        return settings.replace(distance=Settings.distance)
    return settings


def offered_models() -> list[str]:
    return prepared_models() if serves_others() else list(MODELS)


def _keep(new: Workspace) -> None:
    """Widgets, links and project files all pass here, so a room's limits are checked once."""
    if serves_others():
        for settings in {new.settings, *new.pinned} - {workspace().settings, *workspace().pinned}:
            check_offered(settings)
    visit.current().workspace = new


def analysis() -> Analysis:
    """With nothing loaded, the page ends here with the ways to begin."""
    if workspace().source is None:
        _show_empty_state()
        st.stop()
    return workspace().analysis(STORE)


def sweep() -> Sweep:
    run = analysis()
    wanted = Analysis.sweep.task(run)
    if not wanted.ready and not Analysis.distances.task(run).ready:
        limits.check_all_pairs(len(run.sequences))
        if run.settings.distance not in ("identity", "length"):
            embeddings()
        note = _cost(run, "distances")
        jobs.need(Analysis.distances.task(run), "Comparing every pair of sequences", note=note)
    return jobs.need(wanted, "Looking for gaps")


def clusters() -> Clusters:
    wanted = Analysis.clusters.task(analysis())
    if not wanted.ready:
        sweep()
    return jobs.need(wanted, "Clustering")


def alignment() -> Alignment:
    """Each stage is a job of its own, so that moving epsilon abandons only the last."""
    run = analysis()
    if run.kept_alignment:
        return run.kept_alignment
    wanted = Analysis.alignment.task(run)
    if not wanted.ready and not Analysis.network.task(run).ready:
        limits.check_alignable(len(run.sequences))
        embeddings()
        note = _cost(run, "alignment")
        jobs.need(Analysis.network.task(run), "Finding matching residues", note=note)
    return jobs.need(wanted, "Aligning")


def grouping() -> Grouping:
    """The clusters, the named groups or a column of labels, as chosen in the sidebar."""
    analysis()
    chosen = workspace()
    if chosen.colouring == "clusters":
        return Grouping.of_clusters(clusters())
    return chosen.chosen_groups


def embeddings() -> Embeddings:
    run = analysis()
    wanted = Analysis.embeddings.task(run)
    if not wanted.ready and not jobs.has_started(wanted):
        limits.check_job(run.sequences, run.settings.model, "embeddings")
    return jobs.need(wanted, "Reading the sequences with ESM-2", note=_cost(run, "embeddings"))


def _cost(run: Analysis, job: limits.Job) -> str:
    return f"expect {limits.estimate(run.sequences, run.settings.model, job)} in all"


def linked(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    *,
    on_change: Callable[[Any], None],
    key: str,
    **options: Any,
) -> None:
    """A widget that shows `value`, wherever it was last set, and hands a new one to `on_change`."""
    st.session_state[key] = value
    widget(label, key=key, on_change=guarded(lambda: on_change(st.session_state[key])), **options)


def setting(widget: Callable[..., Any], name: str, label: str, **options: Any) -> None:
    """A widget for one field of the settings."""
    linked(
        widget,
        label,
        getattr(workspace().settings, name),
        on_change=lambda new: change_settings(**{name: new}),
        **{"key": f"setting-{name}", "help": HELP[name]} | options,
    )


def guarded(callback: Callable[..., None]) -> Callable[..., None]:
    """A callback whose refusal is shown above the page, which is then drawn as usual."""

    def call(*args: Any) -> None:
        try:
            callback(*args)
        except PhaError as error:
            st.session_state["refusal"] = error

    return call


def page_button(label: str, page: str, *, primary: bool = False) -> None:
    """A button that leads to one of the main pages, named as in its address."""
    if st.button(
        label,
        type="primary" if primary else "secondary",
        icon=":material/arrow_forward:",
        icon_position="right",
    ):
        st.switch_page(f"pages/{page}.py")


def _show_empty_state() -> None:
    with st.container(border=True, horizontal_alignment="center", key="empty-state"):
        st.subheader("No sequences yet", anchor=False, text_alignment="center")
        st.caption("Bring your own, or see this page on a real family.", text_alignment="center")
        with st.container(horizontal=True, horizontal_alignment="center"):
            page_button("Paste or upload sequences", "sequences", primary=True)
            for name in ("globins", "kinases", "trypsins"):
                st.button(EXAMPLES[name].title, on_click=guarded(load_example), args=(name,))
