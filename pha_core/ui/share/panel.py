"""The three things that leave the app: a project file, a report and a link."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any
from urllib.parse import urlencode, urljoin

import streamlit as st

from pha_core import limits
from pha_core.analysis import Analysis
from pha_core.analysis.stages import Stage
from pha_core.formats.tables import safe_name
from pha_core.project import SUFFIX, open_project, save_project
from pha_core.server.access import addresses_for_others
from pha_core.server.links import link_to
from pha_core.tasks import Store, Task, digest
from pha_core.ui import jobs, results, state, text, widgets
from pha_core.ui.earlier_work import forget_button
from pha_core.ui.uploads import upload
from pha_core.workspace import Workspace

_RESULTS: dict[str, Stage[Any]] = {
    "distances": Analysis.distances,
    "clusters": Analysis.clusters,
    "alignment": Analysis.alignment,
}


def show_project_download() -> None:
    """Saving never waits for results, but missing ones are computed meanwhile."""
    workspace, run = state.workspace(), results.analysis()
    st.markdown(
        "One file with your sequences, every choice on every page, the results, and the "
        "versions that made them."
    )
    if not run.kept_alignment and len(run.sequences) <= limits.MAX_ALIGNED:
        note = "the project can be saved without it"
        jobs.maybe(Analysis.alignment.task(run), "Aligning", note=note)
    runs = [run, *(run.replace(**asdict(settings)) for settings in workspace.pinned)]
    ready = [[name for name, stage in _RESULTS.items() if stage.task(r).ready] for r in runs]
    if data := jobs.maybe(_file_task(save_project, workspace, ready), "Packing the project"):
        _download("Download project", data, f"{safe_name(workspace.name)}{SUFFIX}")
        st.caption(f"Results in it: {', '.join(ready[0]) or 'none yet'}.")


def show_saving() -> None:
    if not state.SAVED:
        st.caption("This server is shared, so it keeps nobody's work on its disk.")
        return
    if state.SAVED.failure:
        st.warning(text.plain(f"Your latest change is not on the disk. {state.SAVED.failure}"))
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption("PHA also keeps your work on this machine, and offers it at the next start.")
        forget_button()


def show_project_upload() -> None:
    upload(
        "Open a project",
        "project",
        lambda data, _: state.load(open_project(data, state.STORE)),
        help=f"A {SUFFIX} file, or a report's zip. The sidebar can bring back what it replaces.",
    )


def show_report() -> None:
    workspace = state.workspace()
    task = _file_task(_report_zip, workspace)
    if not task.ready and not jobs.has_started(task) and not st.button("Build the report"):
        return
    if data := jobs.maybe(task, "Building the report"):
        _download("Download report", data, f"{safe_name(workspace.name)}-report.zip")
        st.caption(f"{limits.describe_bytes(len(data))}. Unpack it and open index.html.")


def _report_zip(workspace: Workspace, store: Store) -> bytes:
    from pha_core.report import report_zip  # it imports every kind of figure

    return report_zip(workspace, store)


def _file_task(
    make: Callable[[Workspace, Store], bytes], workspace: Workspace, *also: object
) -> Task[bytes]:
    key = digest([make.__name__, workspace, *also])
    return Task(key, partial(make, workspace, state.STORE), state.STORE)


def _download(label: str, data: bytes, name: str) -> None:
    widgets.download(label, lambda: data, name, type="primary", icon=":material/download:")


def show_link() -> None:
    workspace, titles = state.workspace(), st.session_state["page_titles"]
    page = st.selectbox(
        "Opens on",
        titles,
        format_func=titles.get,
        key="link-page",
        width=320,
        persist_state="session",
    )
    link = link_to(workspace)
    query = urlencode(link.parameters)
    here = st.context.url or ""
    for address in addresses_for_others(here, st.get_option("server.address")):
        st.code(urljoin(address, page or ".") + (query and f"?{query}"), None, wrap_lines=True)
    notes = ["Everyone who opens it gets a copy of their own."]
    if link.left_out:
        notes.append(f"Only the project carries {text.plain('; '.join(link.left_out))}.")
    if not state.serves_others():
        command = text.literal("pha app --host 0.0.0.0")
        notes.append(f"It works on this machine only, unless PHA is started with {command}.")
    st.caption(" ".join(notes))
