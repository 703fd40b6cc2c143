"""One lazy, immutable analysis behind the app, the command line and notebooks."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, ParamSpec, TypeVar, overload

from pha_core.alignment.alignment import Alignment
from pha_core.arrays import Floats
from pha_core.embedding.embedder import Embedder
from pha_core.sequences import Sequences
from pha_core.settings import Preset, Settings
from pha_core.summary import Embeddings, summarise
from pha_core.tasks import Store, Task, digest

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")


class Stage(Generic[Value]):
    """A property of `Analysis`, keyed on just the settings and stages that it reads.

    `run.alignment` computes or recalls it; `Analysis.alignment.task(run)` only names it.
    """

    def __init__(
        self, compute: Callable[["Analysis"], Value], reads: tuple["str | Stage[Any]", ...]
    ) -> None:
        self._compute, self._reads = compute, reads
        self.__doc__ = compute.__doc__

    def task(self, run: "Analysis") -> Task[Value]:
        inputs = [
            getattr(run.settings, read) if isinstance(read, str) else read.task(run).key
            for read in self._reads
        ]
        key = digest([self._compute.__name__, run.sequences, run.kept_alignment, inputs])
        return Task(key, partial(self._compute, run), run.store)

    @overload
    def __get__(self, run: None, owner: type) -> "Stage[Value]": ...
    @overload
    def __get__(self, run: "Analysis", owner: type) -> Value: ...
    def __get__(self, run: "Analysis | None", owner: type) -> "Stage[Value] | Value":
        return self if run is None else self.task(run).result()


def stage(*reads: "str | Stage[Any]") -> Callable[[Callable[["Analysis"], Value]], Stage[Value]]:
    return lambda compute: Stage(compute, reads)


class Analysis:
    """Sequences and settings. Nothing is computed until a result is asked for.

    Given an `Alignment`, the analysis keeps it and does not align again.
    """

    def __init__(
        self,
        source: Sequences | Alignment,
        settings: Settings | None = None,
        *,
        preset: Preset | None = None,
        store: Store | None = None,
        **changes: Any,
    ) -> None:
        self.kept_alignment = source if isinstance(source, Alignment) else None
        self.sequences = source.sequences if isinstance(source, Alignment) else source
        self.settings = (settings or Settings()).replace(preset=preset, **changes)
        self.store = store or Store()

    def replace(self, **changes: Any) -> "Analysis":
        """The same input under other settings, sharing every result that they do not affect."""
        source = self.kept_alignment or self.sequences
        return Analysis(source, self.settings, store=self.store, **changes)

    def task(
        self,
        function: Callable[Arguments, Value],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Task[Value]:
        """A call of a pure module-level function, keyed on the content of its arguments."""
        key = digest([function.__module__, function.__qualname__, args, kwargs])
        return Task(key, partial(function, *args, **kwargs), self.store)

    @property
    def embedder(self) -> Embedder:
        return Embedder.of(self.settings)

    def states(self, row: int) -> Floats:
        """The point cloud of one sequence, from the disk cache once it has been embedded."""
        return self.embedder.states(self.sequences.residues[row])

    @stage("model", "device", "precision", "layer", "keep_end_tokens")
    def embeddings(self) -> Embeddings:
        """Residue features, H0 bars and mean states of every sequence."""
        return summarise(self.sequences, self.embedder)
