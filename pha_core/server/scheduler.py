"""Background jobs, shared by content and fair between visitors."""

import logging
import math
import threading
import time
from dataclasses import dataclass, field
from typing import Any

from pha_core.errors import CancelledError, LimitError, PhaError
from pha_core.progress import Progress, listening
from pha_core.tasks import Task

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    """`owner` is the visitor whose share it uses; it runs while anyone in `watchers` wants it."""

    task: Task[Any]
    owner: str
    watchers: set[str]
    started: float | None = None
    progress: Progress = Progress("Waiting for its turn")
    step_started: float = 0
    seconds: float = math.inf  # until it has its result
    error: Exception | None = None
    finished: threading.Event = field(default_factory=threading.Event)

    @property
    def seconds_left(self) -> float | None:
        """For the current step, once its pace is known."""
        elapsed, progress = time.monotonic() - self.step_started, self.progress
        if elapsed < 3 or not 0 < progress.done < progress.total:
            return None
        return elapsed * (progress.total - progress.done) / progress.done


class Scheduler:
    """Runs each task once, however many visitors ask for it.

    At most `slots` jobs start together, but a job gives up its slot after `grace` seconds and goes
    on beside the others, so a huge one delays nobody for longer than that. A visitor runs at most
    `per_visitor` jobs at a time, and those with the fewest running go first.
    """

    def __init__(self, slots: int = 4, per_visitor: int = 3, grace: float = 3.0) -> None:
        self._slots, self._per_visitor, self._grace = slots, per_visitor, grace
        self._jobs: dict[str, Job] = {}
        self._changed = threading.Condition()

    def submit(self, task: Task[Any], visitor: str) -> Job:
        with self._changed:
            if job := self._jobs.get(task.key):
                job.watchers.add(visitor)
                self._changed.notify_all()
            else:
                job = self._jobs[task.key] = Job(task, visitor, {visitor})
                threading.Thread(target=self._run, args=(job,), daemon=True).start()
            return job

    def leave(self, job: Job, visitor: str) -> None:
        """Stop waiting. The job stops at its next report, unless someone else still wants it."""
        with self._changed:
            job.watchers.discard(visitor)
            self._changed.notify_all()

    def _run(self, job: Job) -> None:
        try:
            self._await_turn(job)
            with listening(lambda progress: self._record(job, progress)):
                job.task.result()
            job.seconds = time.monotonic() - (job.started or 0)
        except MemoryError:
            job.error = LimitError("This step ran out of memory. Use fewer or shorter sequences.")
        except PhaError as error:
            job.error = error.with_traceback(None)  # its frames would keep large arrays alive
        except Exception as error:
            _log.exception("A background job failed")
            job.error = error.with_traceback(None)
        with self._changed:
            self._forget(job)
        job.finished.set()

    def _await_turn(self, job: Job) -> None:
        with self._changed:
            while self._next() is not job:
                self._stop_if_unwanted(job)
                self._changed.wait(self._grace / 4)
            job.started, job.progress = time.monotonic(), Progress("")
            job.owner = min(job.watchers, key=self._load)
            self._changed.notify_all()

    def _next(self) -> Job | None:
        jobs, horizon = self._jobs.values(), time.monotonic() - self._grace
        if sum(job.started is not None and job.started > horizon for job in jobs) >= self._slots:
            return None
        waiting = [job for job in jobs if job.started is None and job.watchers]
        loads = {job: min(map(self._load, job.watchers)) for job in waiting}
        allowed = [job for job in waiting if loads[job] < self._per_visitor]
        return min(allowed, key=loads.__getitem__, default=None)

    def _load(self, visitor: str) -> int:
        return sum(job.started is not None and job.owner == visitor for job in self._jobs.values())

    def _record(self, job: Job, progress: Progress) -> None:
        with self._changed:
            self._stop_if_unwanted(job)
        if progress.step != job.progress.step:
            job.step_started = time.monotonic()
        job.progress = progress

    def _stop_if_unwanted(self, job: Job) -> None:
        if not job.watchers:
            self._forget(job)  # at once, so that nobody joins a job that is unwinding
            raise CancelledError("Cancelled.")

    def _forget(self, job: Job) -> None:
        if self._jobs.get(job.task.key) is job:
            del self._jobs[job.task.key]
        self._changed.notify_all()
