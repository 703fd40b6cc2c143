"""Results for pages: at once when they exist, otherwise progress while a job makes them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pha_core.errors import InputError, PhaError, SettingsError, UnavailableError
from pha_core.runtime.compiling import is_compiling
from pha_core.server.scheduler import Job, Scheduler
from pha_core.tasks import Task
from pha_core.ui import text, visit
from pha_core.wording import describe_seconds

Value = TypeVar("Value")
Live = Callable[[Any], None]

SCHEDULER = Scheduler()
_PATIENCE_SECONDS = 0.4  # quicker work is drawn without a progress bar flashing by
_STAND_IN_SECONDS = 0.2  # quicker work is waited for, which saves drawing the page twice
_POLL_SECONDS = 0.4


@dataclass
class _Run:
    """What the current run of the page has asked for. `stand_ins` are by the key awaited."""

    page: str
    corner: DeltaGenerator
    keys: set[str] = field(default_factory=set)
    redraw_for: list[Task[Any]] = field(default_factory=list)
    stand_ins: dict[str, Task[Any]] = field(default_factory=dict)
    panels: int = 0


def need(task: Task[Value], label: str, *, note: str = "", subject: object = None) -> Value:
    """The result. Until it exists, the page ends here with progress, or with the reason.

    Given a `subject`, the last result under this label stands in meanwhile if its subject was the
    same, so that a page keeps its picture while epsilon moves.
    """
    task = _or_stand_in(task, label, subject)
    if not _is_done(task, label, None, note):
        st.stop()
    return task.result()


def maybe(
    task: Task[Value],
    label: str,
    *,
    live: Live | None = None,
    note: str = "",
    subject: object = None,
) -> Value | None:
    """Like `need`, but the page goes on without the result."""
    task = _or_stand_in(task, label, subject)
    return task.result() if _is_done(task, label, live, note) else None


def attempt(task: Task[Any], label: str) -> bool | None:
    """Whether it succeeded, or None while it runs. Failing or being cancelled is then forgotten."""
    visitor = visit.current()
    if task.key not in visitor.cancelled:
        if task.ready or not (job := _watch(task, label, _PATIENCE_SECONDS)).error:
            return _is_done(task, label, None, "") or None
        text.show_error(job.error)
    _leave(task.key)
    return False


def is_updating() -> bool:
    """Whether an earlier result stands in for one that this page has asked for."""
    return bool(_run().stand_ins)


def now(task: Task[Value]) -> Value:
    """Work so quick that it never queues. It must compile nothing."""
    try:
        return task.result()
    except PhaError as error:
        text.show_error(error)
        st.stop()


def redraw_when_ready(task: Task[Any]) -> None:
    """Something above was drawn without this result, which the page may yet compute."""
    _run().redraw_for.append(task)


def begin_run(page: str) -> None:
    st.session_state["jobs_run"] = _Run(page, st.container(key="corner"))


def end_run() -> None:
    """Replace a stand-in the moment that a quick job ends, not at the next poll."""
    watches = (visit.current().jobs.get(key) for key in _run().stand_ins)
    if (first := next(filter(None, watches), None)) and first.job.finished.wait(_POLL_SECONDS):
        st.rerun()


def leave_all() -> None:
    for key in list(visit.current().jobs):
        _leave(key)
    visit.current().cancelled.clear()


def start_afresh(task: Task[Any]) -> None:
    """It was asked for again, so forget that it failed or was cancelled."""
    if not (watch := visit.current().jobs.get(task.key)) or watch.job.finished.is_set():
        _leave(task.key)


def has_started(task: Task[Any]) -> bool:
    return task.key in visit.current().jobs


def show_elsewhere() -> None:
    """Let the visitor see and stop work that another page started."""
    if _running_elsewhere():
        _list_elsewhere()


def _running_elsewhere() -> list[visit.Watch]:
    watches = list(visit.current().jobs.values())
    return [w for w in watches if w.page != _run().page and not w.job.finished.is_set()]


@st.fragment(run_every=1)
def _list_elsewhere() -> None:
    for watch in _running_elsewhere():
        key = watch.job.task.key
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.caption(f":material/hourglass_top: {watch.label}")
            st.button("Stop", key=f"stop-{key}", type="tertiary", on_click=_cancel, args=(key,))


def _run() -> _Run:
    run: _Run = st.session_state["jobs_run"]
    return run


def _is_done(task: Task[Any], label: str, live: Live | None, note: str) -> bool:
    run, visitor = _run(), visit.current()
    run.keys.add(task.key)
    if task.ready:
        visitor.jobs.pop(task.key, None)
        return True
    run.panels += 1
    if task.key in visitor.cancelled:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{label}** was cancelled.", width="stretch")
            _retry_button("Start again", task.key, run.panels)
        return False
    job = _watch(task, label, _PATIENCE_SECONDS)
    if not job.finished.is_set():
        _show_progress(job, label, live, note, run.panels)
        return False
    if job.error:
        text.show_error(job.error)
        if not isinstance(job.error, UnavailableError | SettingsError | InputError):
            _retry_button("Try again", task.key, run.panels)
        return False
    visitor.jobs.pop(task.key, None)
    if any(each.ready for each in run.redraw_for):
        st.rerun()
    return True


def _or_stand_in(task: Task[Value], label: str, subject: object) -> Task[Value]:
    run = _run()
    if subject is None or task.key in run.stand_ins:
        return run.stand_ins.get(task.key, task)
    shown: dict[tuple[str, str], tuple[object, Task[Value]]]
    shown = st.session_state.setdefault("jobs_shown", {})
    about, earlier = shown.get((run.page, label), (None, task))
    wanted = not task.ready and task.key not in visit.current().cancelled
    if wanted and about == subject and earlier.ready:
        job = _watch_if_quick(task, label)
        if not job.finished.is_set():
            run.panels += 1
            with run.corner:
                _show_progress(job, f"{label}; this is the earlier result", None, "", run.panels)
            return run.stand_ins.setdefault(task.key, earlier)
    shown[run.page, label] = subject, task
    return task


def _watch_if_quick(task: Task[Any], label: str) -> Job:
    """If the last job of this kind was slow, so will this be, and the page does not wait."""
    latest: dict[str, Job] = st.session_state.setdefault("jobs_latest", {})
    was_slow = label in latest and latest[label].seconds > _STAND_IN_SECONDS
    latest[label] = _watch(task, label, 0 if was_slow else _STAND_IN_SECONDS)
    return latest[label]


def _watch(task: Task[Any], label: str, patience: float) -> Job:
    """The task's job. One that is started now gets `patience` seconds to finish."""
    run, visitor = _run(), visit.current()
    run.keys.add(task.key)
    watch = visitor.jobs.get(task.key)
    if watch is None or (watch.job.finished.is_set() and watch.job.error is None):
        _supersede(label, run)
        watch = visit.Watch(SCHEDULER.submit(task, visitor.token), label, run.page)
        visitor.jobs[task.key] = watch
        watch.job.finished.wait(patience)
    watch.page = run.page
    return watch.job


def _supersede(label: str, run: _Run) -> None:
    """A moved control makes the earlier job under this label pointless."""
    for key, watch in list(visit.current().jobs.items()):
        if watch.label == label and key not in run.keys:
            _leave(key)


def _leave(key: str) -> None:
    visitor = visit.current()
    if watch := visitor.jobs.pop(key, None):
        SCHEDULER.leave(watch.job, visitor.token)
    visitor.cancelled.discard(key)


def _cancel(key: str) -> None:
    _leave(key)
    visit.current().cancelled.add(key)


def _retry_button(label: str, key: str, panel: int) -> None:
    st.button(
        label, key=f"retry-{panel}-{key}", icon=":material/refresh:", on_click=_leave, args=(key,)
    )


@st.fragment(run_every=_POLL_SECONDS)
def _show_progress(job: Job, label: str, live: Live | None, note: str, panel: int) -> None:
    if job.finished.is_set() or job.task.key not in visit.current().jobs:
        st.rerun()
    progress, left = job.progress, job.seconds_left
    facts = [text.plain(progress.step) if not label.startswith(progress.step) else ""]
    if progress.total:
        facts.append(f"{progress.done:,.0f} of {progress.total:,.0f}")
    if is_compiling():
        facts.append("compiling, which happens once after installing")
    else:
        facts.append(f"{describe_seconds(left)} left in this step" if left else note)
    with st.container(border=True, key=f"job-{panel}"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.markdown(f"**{label}**", width="stretch")
            st.button("Cancel", key=f"cancel-{panel}", on_click=_cancel, args=(job.task.key,))
        if progress.total:
            st.progress(min(progress.done / progress.total, 1.0))
        else:
            st.html('<div class="pha-busy" role="progressbar"></div>')
        st.caption(" · ".join(filter(None, facts)) or "Working. You can use other pages meanwhile.")
        if live and progress.detail is not None:
            live(progress.detail)
