"""One lazy, immutable analysis behind the app, the command line and notebooks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, overload

import numpy as np

from pha_core.alignment.alignment import Alignment
from pha_core.alignment.engine import align
from pha_core.alignment.network import HitNetwork, build_network
from pha_core.arrays import Floats, Ints, read_only
from pha_core.clustering.clusters import Clusters, find_clusters
from pha_core.clustering.neighbour_graph import (
    NEIGHBOURS,
    CoarseClusters,
    NeighbourGraph,
    build_graph,
)
from pha_core.clustering.outliers import Outliers, find_outliers, from_medoid
from pha_core.clustering.sweep import Sweep, sweep_epsilon
from pha_core.errors import InputError
from pha_core.limits import MOST_FOR_ALL_PAIRS, check_alignable, check_all_pairs
from pha_core.neighbours import nearest_neighbours
from pha_core.sequences import Sequences
from pha_core.settings import EMBEDDING, Preset, Settings
from pha_core.summary import Embeddings, summarise
from pha_core.tasks import Store, Task, digest
from pha_core.topology import measures
from pha_core.topology.diagrams import embed_diagrams, h0_diagram
from pha_core.topology.distance_matrix import DistanceMatrix, all_pairs
from pha_core.topology.frechet import FrechetMean, frechet_mean

if TYPE_CHECKING:
    from pha_core.embedding.embedder import Embedder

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


@dataclass(frozen=True, init=False, eq=False)
class Analysis:
    """Sequences and settings. Nothing is computed until a result is asked for.

    Given an `Alignment`, the analysis keeps it and does not align again.
    """

    sequences: Sequences
    kept_alignment: Alignment | None
    settings: Settings
    store: Store = field(compare=False, repr=False)

    def __init__(
        self,
        source: Sequences | Alignment,
        settings: Settings | None = None,
        *,
        preset: Preset | None = None,
        store: Store | None = None,
        **changes: Any,
    ) -> None:
        if not isinstance(source, Sequences | Alignment):
            raise InputError(
                f"An analysis needs Sequences or an Alignment, not {type(source).__name__}. Use "
                "read_sequences for a file, or make_sequences for strings."
            )
        vars(self).update(
            sequences=source.sequences if isinstance(source, Alignment) else source,
            kept_alignment=source if isinstance(source, Alignment) else None,
            settings=(settings or Settings()).replace(preset=preset, **changes),
            store=store or Store(),
        )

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
        return self.store.task(function, *args, **kwargs)

    @property
    def embedder(self) -> "Embedder":
        from pha_core.embedding.embedder import Embedder  # torch takes a second to import

        return Embedder.of(self.settings)

    def states(self, row: int) -> Floats:
        """The point cloud of one sequence, from the disk cache once it has been embedded."""
        return self.embedder.states(self.sequences.residues[row])

    @stage(*EMBEDDING)
    def embeddings(self) -> Embeddings:
        """Residue features, H0 bars and mean states of every sequence."""
        check_alignable(len(self.sequences))
        return summarise(self.sequences, self.embedder)

    @stage(embeddings, "dimension")
    def diagrams(self) -> tuple[Floats, ...]:
        """The persistence diagram of every sequence, in the chosen dimension."""
        if self.settings.dimension == 0:
            return tuple(map(h0_diagram, self.embeddings.deaths))
        return embed_diagrams(self.sequences, self.embedder, self.settings.dimension)

    @stage(diagrams, "distance", "order", "norm")
    def distances(self) -> DistanceMatrix:
        """The chosen distance between all pairs."""
        check_all_pairs(len(self.sequences))
        return all_pairs(self.sequences, self._measure())

    @stage(distances, "min_samples")
    def sweep(self) -> Sweep:
        """Cluster count, noise and silhouette at every epsilon, with the ranked gaps."""
        return self._sweep_of(self.distances)

    @stage(sweep, "epsilon", "clusterer", "cluster_count")
    def clusters(self) -> Clusters:
        """The clusters at the chosen epsilon, or else at the suggested one."""
        return find_clusters(self.distances, self.sweep, self.settings)

    @stage(clusters)
    def outliers(self) -> Outliers:
        """Members far from their cluster's Frechet mean (plain Wasserstein) or else its medoid."""
        ids, labels = self.sequences.ids, self.clusters.labels
        if self.settings.distance == "wasserstein":
            return find_outliers(ids, labels, lambda rows: self.mean_diagram(rows).distances)
        return find_outliers(ids, labels, partial(from_medoid, self.distances))

    @stage(distances, "min_samples")
    def neighbour_graph(self) -> NeighbourGraph:
        """The chosen distance to a few neighbours of each sequence; its cost grows linearly."""
        candidates = nearest_neighbours(self.embeddings, max(NEIGHBOURS, self.settings.min_samples))
        return build_graph(self.sequences, self._measure(), candidates, self._sweep_of)

    @stage(clusters)
    def coarse_clusters(self) -> CoarseClusters:
        """`clusters` and `outliers` for up to 400 sequences; past that, the graph's clusters."""
        settings = self.settings
        if len(self.sequences) <= MOST_FOR_ALL_PAIRS or settings.clusterer != "dbscan":
            return CoarseClusters(self.clusters.labels, self.outliers.mask, self.clusters.epsilon)
        epsilon = settings.epsilon or self.neighbour_graph.sample_sweep.suggested
        labels = self.neighbour_graph.labels_at(epsilon, settings.min_samples)
        return CoarseClusters(labels, read_only(np.zeros(len(labels), bool)), epsilon)

    @stage(embeddings, "hits", "cosine_threshold")
    def network(self) -> HitNetwork:
        """Residue hits between sequences. They do not depend on epsilon."""
        return build_network(self.sequences, self.embeddings, self.settings)

    @stage(network, clusters)
    def alignment(self) -> Alignment:
        """The multiple alignment. Only a change among the representatives redoes the merge."""
        if self.kept_alignment is not None:
            return self.kept_alignment
        groups = self.coarse_clusters.among(self.network.pairing.representatives)
        key = digest(["merge", Analysis.network.task(self).key, groups])
        return self.store.get_or_compute(
            key, lambda: align(self.network, self.embeddings.features, *groups)
        )

    def mean_diagram(self, rows: Ints) -> FrechetMean:
        """The Frechet mean of these sequences' diagrams."""
        diagrams = Analysis.diagrams.task(self)
        key = digest(["mean_diagram", diagrams.key, rows])
        return self.store.get_or_compute(
            key, lambda: frechet_mean(list(map(diagrams.result().__getitem__, rows)))
        )

    def _sweep_of(self, distances: DistanceMatrix) -> Sweep:
        related = measures.RELATED_WITHIN.get(self.settings.distance)
        return sweep_epsilon(distances, self.settings.min_samples, related)

    def _measure(self) -> measures.Measure:
        settings = self.settings
        match settings.distance:
            case "labelled":
                return measures.labelled(self.embeddings)
            case "wasserstein" if settings.dimension == 0:
                return measures.wasserstein_h0(
                    self.embeddings.deaths, settings.order, settings.norm
                )
            case "wasserstein":
                return measures.wasserstein(self.diagrams, settings.order, settings.norm)
            case "mean":
                return measures.mean(self.embeddings)
            case "identity" if self.kept_alignment is not None:
                return measures.aligned_identity(self.kept_alignment)
            case "identity":
                return measures.identity(self.sequences)
            case "length":
                return measures.length(self.sequences)
