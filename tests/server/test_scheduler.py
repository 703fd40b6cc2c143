import threading

import pytest

from pha_core.errors import CancelledError, InputError, LimitError
from pha_core.progress import report
from pha_core.server.scheduler import Scheduler
from pha_core.tasks import Store, Task

WAIT = 60


class Held:
    """A task that reports progress until it is released."""

    def __init__(self, key, store=None):
        self.runs, self.running, self.release = 0, threading.Event(), threading.Event()
        self.task = Task(key, self._work, store or Store())

    def _work(self):
        self.runs += 1
        report("Working", 1, 2)
        self.running.set()
        while not self.release.wait(0.005):
            report("Working", 1, 2)
        return self.task.key


def finish(job):
    assert job.finished.wait(WAIT)
    return job.error


def test_identical_work_runs_once_and_reports_progress():
    scheduler, work = Scheduler(), Held("a")
    jobs = [scheduler.submit(work.task, f"visitor {k}") for k in range(30)]
    assert work.running.wait(WAIT)
    assert (jobs[-1].progress.step, jobs[-1].progress.done) == ("Working", 1)
    assert jobs[0].seconds > WAIT
    work.release.set()
    assert [finish(job) for job in jobs] == [None] * 30
    assert 0 < jobs[0].seconds < WAIT
    assert (work.runs, work.task.result()) == (1, "a")


def test_leaving_a_shared_job_does_not_stop_it_for_others():
    scheduler, work = Scheduler(), Held("a")
    job = scheduler.submit(work.task, "first")
    scheduler.submit(work.task, "second")
    assert work.running.wait(WAIT)
    scheduler.leave(job, "first")
    scheduler.leave(job, "a stranger")
    assert not job.finished.wait(0.1)
    work.release.set()
    assert finish(job) is None


def test_a_job_that_nobody_wants_stops_and_can_be_started_again():
    scheduler, work = Scheduler(), Held("a")
    job = scheduler.submit(work.task, "first")
    assert work.running.wait(WAIT)
    scheduler.leave(job, "first")
    assert isinstance(finish(job), CancelledError)
    assert not work.task.ready
    work.release.set()
    assert finish(scheduler.submit(work.task, "first")) is None
    assert work.runs == 2


def test_huge_jobs_do_not_starve_other_visitors():
    scheduler = Scheduler(slots=1, per_visitor=2, grace=0.02)
    huge = [Held(f"huge {k}") for k in range(5)]
    jobs = [scheduler.submit(each.task, "greedy") for each in huge]
    assert huge[1].running.wait(WAIT)
    assert finish(scheduler.submit(Task("small", lambda: 1, Store()), "other")) is None
    assert [each.runs for each in huge] == [1, 1, 0, 0, 0]
    scheduler.leave(jobs[4], "greedy")
    for each in huge:
        each.release.set()
    assert [finish(job) is None for job in jobs] == [True] * 4 + [False]
    assert huge[4].runs == 0


def test_a_job_queued_behind_one_visitors_limit_starts_when_another_wants_it():
    scheduler, huge, shared = Scheduler(per_visitor=1), Held("huge"), Held("shared")
    scheduler.submit(huge.task, "greedy")
    assert huge.running.wait(WAIT)
    scheduler.submit(shared.task, "greedy")
    shared.release.set()
    assert finish(scheduler.submit(shared.task, "other")) is None
    huge.release.set()


@pytest.mark.parametrize(
    ("raised", "shown"), [(InputError, InputError), (MemoryError, LimitError), (KeyError, KeyError)]
)
def test_a_failure_is_kept_for_the_page_and_is_not_cached(raised, shown):
    outcomes = [raised("no")]

    def fail_once():
        if outcomes:
            raise outcomes.pop()
        return 7

    scheduler, task = Scheduler(), Task("a", fail_once, Store())
    assert type(finish(scheduler.submit(task, "first"))) is shown
    assert finish(scheduler.submit(task, "first")) is None
    assert task.result() == 7
