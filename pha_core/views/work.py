"""How a view gets its results."""

from dataclasses import dataclass
from typing import TypeVar

from pha_core.analysis import Analysis
from pha_core.clustering.clusters import Clusters
from pha_core.clustering.sweep import Sweep
from pha_core.grouping import Grouping
from pha_core.tasks import Task
from pha_core.types.alignment import Alignment
from pha_core.types.embeddings import Embeddings
from pha_core.workspace import Options, Workspace

Value = TypeVar("Value")


@dataclass(frozen=True)
class Work:
    """Computes on the spot, as a report does. The app's subclass shows progress instead.

    There `need` ends the page until the result exists, and `maybe` goes on with None. While
    epsilon moves, an earlier result about the same `subject` stands in.
    """

    workspace: Workspace
    run: Analysis

    @property
    def options(self) -> Options:
        return self.workspace.options

    @property
    def aligned_input(self) -> str:
        """Names all that the alignment comes from but the clusters: a `subject`."""
        return Analysis.network.task(self.run).key

    def need(
        self, task: Task[Value], label: str, *, note: str = "", subject: object = None
    ) -> Value:
        return task.result()

    def maybe(self, task: Task[Value], label: str, *, note: str = "") -> Value | None:
        return task.result()

    def embeddings(self) -> Embeddings:
        return self.run.embeddings

    def sweep(self) -> Sweep:
        return self.run.sweep

    def clusters(self) -> Clusters:
        return self.run.clusters.named(self.workspace.cluster_names)

    def alignment(self) -> Alignment:
        return self.run.alignment

    def grouping(self) -> Grouping:
        """The clusters, the named groups or a column of labels, as chosen in the sidebar."""
        if self.workspace.colouring == "clusters":
            return Grouping.of_clusters(self.clusters())
        return self.workspace.chosen_groups

    def row_of(self, name: str | None, otherwise: int) -> int:
        """A chosen sequence that is now excluded gives way, and returns when it is included."""
        return self.workspace.rows.get(name or "", otherwise)


def within(ends: tuple[int, int] | None, length: int, usual: int) -> tuple[int, int]:
    """A chosen range of positions as far as the sequence has them, or else its first `usual`."""
    first, last = sorted(min(each, length) for each in ends or (1, usual))
    return first, last
