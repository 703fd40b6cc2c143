"""A lazy result of an analysis, named by what it reads."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Generic, Protocol, TypeVar, overload

from pha_core.errors import warn_caller
from pha_core.settings import Settings
from pha_core.tasks import Store, Task, digest
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences

Value = TypeVar("Value")


class Run(Protocol):
    @property
    def sequences(self) -> Sequences: ...
    @property
    def kept_alignment(self) -> Alignment | None: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def store(self) -> Store: ...


Reads = Callable[[Any], Iterable[str]]
Notices = Callable[[Any], Iterable[str]]


class Stage(Generic[Value]):
    """A property of `Analysis`, keyed on just the settings and earlier stages that it reads.

    `run.alignment` computes or recalls it; `Analysis.alignment.task(run)` only names it.
    A script that asks for it is warned of its `notices`, the first time.
    """

    def __init__(self, compute: Callable[[Any], Value], reads: Reads, notices: Notices) -> None:
        self._compute, self.reads, self._notices = compute, reads, notices
        self.__doc__ = compute.__doc__

    def task(self, run: Run) -> Task[Value]:
        stages = vars(type(run))
        inputs = [
            stages[name].task(run).key
            if name in stages
            else getattr(run if name in vars(run) else run.settings, name)
            for name in self.reads(run)
        ]
        key = digest([self._compute.__name__, run.sequences, run.kept_alignment, inputs])
        return Task(key, partial(self._compute, run), run.store)

    @overload
    def __get__(self, run: None, owner: type) -> "Stage[Value]": ...
    @overload
    def __get__(self, run: Run, owner: type) -> Value: ...
    def __get__(self, run: Run | None, owner: type) -> "Stage[Value] | Value":
        if run is None:
            return self
        result = self.task(run).result()
        warn_caller(self._untold(run))
        return result

    def _untold(self, run: Run) -> Iterator[str]:
        """A generator, so that notices count as told only if there was somebody to tell."""
        told = vars(run).setdefault("_told", set())
        if self._compute.__name__ not in told:
            told.add(self._compute.__name__)
            yield from self._notices(run)


def stage(
    *names: str, also: Reads = lambda run: (), notices: Notices = lambda run: ()
) -> Callable[[Callable[[Any], Value]], Stage[Value]]:
    """`names` are settings, inputs and earlier stages; `also` gives those that only some read."""
    return lambda compute: Stage(compute, lambda run: (*names, *also(run)), notices)
