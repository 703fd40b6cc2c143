"""What a visit has in hand on the Search page, and work that was asked for by a click."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from pha_core.server.databases import Entry
from pha_core.tasks import Task
from pha_core.ui import jobs, state, text, visit

Value = TypeVar("Value")


@dataclass(frozen=True)
class Errand:
    """`plan` gives the task, and what to do with its result, for the workspace as it is by then.
    It is dropped if the `source` that it was meant for is replaced."""

    label: str
    plan: Callable[[], tuple[Task[Any], Callable[[Any], None]]]
    source: object


@dataclass(frozen=True)
class Desk:
    """It outlives a reload, and goes with the visit. `told` says what the last errand did."""

    text: str = ""
    upload: Entry | None = None
    errand: Errand | None = None
    told: str = ""


def current() -> Desk:
    desk: Desk = visit.current().search_desk or Desk()
    return desk


def update(**changes: Any) -> None:
    visit.current().search_desk = replace(current(), **changes)


def start(label: str, task: Task[Value], finish: Callable[[Value], None]) -> None:
    start_planned(label, lambda: (task, finish))


def start_planned(label: str, plan: Callable[[], tuple[Task[Any], Callable[[Any], None]]]) -> None:
    jobs.start_afresh(plan()[0])
    update(errand=Errand(label, plan, state.workspace().source), told="")


def attend() -> bool:
    """Show the errand's progress or failure. True if it has just ended, and changed something."""
    errand = current().errand
    if errand is None or errand.source is not state.workspace().source:
        update(errand=None)
        return False
    with text.explained():
        task, finish = errand.plan()
        if (value := jobs.maybe(task, errand.label)) is not None:
            update(errand=None)
            finish(value)
            return True
    return False
