"""One lazy, immutable analysis behind the app, the command line and notebooks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, ParamSpec, TypeVar, Unpack

from pha_core.alignment.adding.rejoining import rejoin
from pha_core.alignment.editing import Editor
from pha_core.alignment.engine.batches import Batches
from pha_core.alignment.engine.centres import Centres, choose_centres
from pha_core.alignment.engine.columns import align
from pha_core.alignment.engine.network import HitNetwork, build_network
from pha_core.alignment.unrelated import describe_unrelated
from pha_core.analysis.stages import stage
from pha_core.clustering.clusters import Clusters, find_clusters
from pha_core.clustering.outliers import Outliers, find_outliers, from_medoid
from pha_core.clustering.sweep import Sweep, sweep_epsilon
from pha_core.distances.fragments import Parents, parents_in
from pha_core.embedding.collecting import collect_embeddings
from pha_core.embedding.diagrams import embed_diagrams
from pha_core.errors import InputError
from pha_core.limits import (
    FEWEST_WITH_CENTRES,
    MOST_ALIGNED_BY_CLUSTER,
    MOST_CHECKED_BY_MATCHES,
    check_alignable,
    check_all_pairs,
    check_job,
)
from pha_core.pairs.parents import find_parents
from pha_core.runtime.arrays import Floats, Ints
from pha_core.settings import EMBEDDING, Preset, SettingChanges, Settings, takes_settings
from pha_core.tasks import Store, Task, digest
from pha_core.topology.diagrams import h0_diagram
from pha_core.topology.frechet import FrechetMean, frechet_mean
from pha_core.types.alignment import Alignment
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.types.embeddings import Embeddings
from pha_core.types.sequences import Sequences
from pha_core.wording import counted

if TYPE_CHECKING:
    from pha_core.embedding.embedder import Embedder
    from pha_core.pairs.encoding import Encoder

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Analysis:
    """Sequences and settings. Nothing is computed until a result is asked for.

    Given an `Alignment`, the analysis keeps it and does not align again. Any field of
    `Settings` can be given as a keyword. `edited` is how a workspace passes on its hand edits.

    >>> from pha_core import open_example
    >>> run = Analysis(open_example("cytochromes").sequences, model="8M")
    >>> run
    <Analysis: 10 sequences, model='8M'>
    >>> run.distances.to_frame().shape
    (10, 10)
    >>> run.alignment[0].row.replace("-", "") == run.sequences[0].residues
    True
    >>> run.replace(epsilon=1).clusters
    <Clusters: 1 at epsilon 1>
    """

    sequences: Sequences
    kept_alignment: Alignment | None
    edited: Editor | None
    settings: Settings
    store: Store = field(compare=False, repr=False)

    @takes_settings
    def __init__(
        self,
        source: Sequences | Alignment,
        settings: Settings | None = None,
        *,
        preset: Preset | None = None,
        store: Store | None = None,
        edited: Editor | None = None,
        **changes: Unpack[SettingChanges],
    ) -> None:
        if not isinstance(source, Sequences | Alignment):
            raise InputError(
                f"An analysis needs Sequences or an Alignment, not {type(source).__name__}. Use "
                "read_sequences for a file, or make_sequences for strings."
            )
        if edited and isinstance(source, Alignment):
            source = edited.alignment
        vars(self).update(
            edited=edited,
            sequences=source.sequences if isinstance(source, Alignment) else source,
            kept_alignment=source if isinstance(source, Alignment) else None,
            settings=(settings or Settings()).replace(preset=preset, **changes),
            store=store or Store(),
        )

    def __repr__(self) -> str:
        changed = [f", {name}={value!r}" for name, value in self.settings.changed.items()]
        kept = ", already aligned" * (self.kept_alignment is not None)
        return f"<Analysis: {counted(len(self.sequences), 'sequence')}{kept}{''.join(changed)}>"

    @takes_settings
    def replace(
        self, *, preset: Preset | None = None, **changes: Unpack[SettingChanges]
    ) -> "Analysis":
        """The same input under other settings, sharing every result that they do not affect."""
        source = self.kept_alignment or self.sequences
        shared = self.settings.replace(preset=preset, **changes)
        return Analysis(source, shared, store=self.store, edited=self.edited)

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

    @property
    def encoder(self) -> "Encoder | None":
        """What gives E-values. They were not fitted for every model."""
        from pha_core.pairs.encoding import Encoder

        return Encoder.if_fitted(self.settings)

    def states(self, row: int) -> Floats:
        """The point cloud of one sequence, from the disk cache once it has been embedded."""
        return self.embedder.states(self.sequences.residues[row])

    @stage(*EMBEDDING)
    def embeddings(self) -> Embeddings:
        """Residue features, H0 bars and mean states of every sequence."""
        check_alignable(len(self.sequences))
        return self.embed(self.sequences)

    def embed(self, some: Sequences) -> Embeddings:
        """Where local matches are likely to be wanted too, one pass of the model serves both."""
        encoder = self.encoder if self._wants_matches() else None
        return collect_embeddings(some, encoder.sharing if encoder else self.embedder)

    @stage("embeddings", "dimension")
    def diagrams(self) -> tuple[Floats, ...]:
        """The persistence diagram of every sequence, in the chosen dimension."""
        if self.settings.dimension == 0:
            return tuple(map(h0_diagram, self.embeddings.deaths))
        return embed_diagrams(self.sequences, self.embedder, self.settings.dimension)

    @stage()
    def parents(self) -> Parents:
        """For each fragment, the longer sequence that it is a piece of."""
        if self.kept_alignment is not None:
            return parents_in(self.kept_alignment)
        return find_parents(self.sequences)

    @stage("distance", also=lambda run: run._measured_by)
    def distances(self) -> DistanceMatrix:
        """The chosen distance between all pairs."""
        check_all_pairs(len(self.sequences))
        kind = self.settings.distance_kind
        return kind.between(self, *(getattr(self.settings, name) for name in kind.settings))

    def match_bits(self, distances: DistanceMatrix) -> Floats | None:
        """The evidence of a local match for each pair in doubt; None in a large set."""
        if not _few_enough_to_match(self.sequences) or not (encoder := self.encoder):
            return None
        from pha_core.pairs.doubtful import match_bits

        return match_bits(distances, self.sequences, encoder)

    @stage("distances", "min_samples")
    def sweep(self) -> Sweep:
        """Cluster count, noise and silhouette at every epsilon, with the ranked gaps."""
        landmarks = self.settings.distance_kind.landmarks
        return sweep_epsilon(self.distances, self.settings.min_samples, landmarks)

    @stage(
        "sweep", "epsilon", "clusterer", "cluster_count", notices=lambda run: run._doubts_of_epsilon
    )
    def clusters(self) -> Clusters:
        """The clusters at the chosen epsilon, or else at the suggested one."""
        return find_clusters(self.distances, self.sweep, self.settings)

    @stage("clusters")
    def outliers(self) -> Outliers:
        """Members far from their cluster's Frechet mean (plain Wasserstein) or else its medoid."""
        ids, labels = self.sequences.ids, self.clusters.labels
        if self.settings.distance == "wasserstein":
            return find_outliers(ids, labels, lambda rows: self.mean_diagram(rows).distances)
        return find_outliers(ids, labels, partial(from_medoid, self.distances))

    @stage("parents")
    def centres(self) -> Centres:
        """The sequences that the aligner embeds: in a large family, only some."""
        check_alignable(len(self.sequences))
        if not self.aligns_by_centres:
            return Centres.everyone(self.sequences)
        return choose_centres(self.sequences, self.parents)

    @stage("centres", *EMBEDDING)
    def centre_embeddings(self) -> Embeddings:
        """Those of the centres alone."""
        if not self.aligns_by_centres:
            return self.embeddings
        check_job(self.centres.chosen, self.settings.model, "embeddings")
        return self.embed(self.centres.chosen)

    @stage("centre_embeddings", "hits", "cosine_threshold", "one_family")
    def network(self) -> HitNetwork:
        """Residue hits between the centres. They do not depend on epsilon."""
        encoder = None if self.settings.one_family else self.encoder
        return build_network(
            self.centres, self.centre_embeddings, self.parents, self.settings, encoder
        )

    @stage("network", also=lambda run: ["outliers"] * run.aligns_by_cluster)
    def batches(self) -> Batches:
        """The order of the aligner's merges."""
        voters, rows = self.network.pairing.representatives, self.centres.rows
        if self.aligns_by_cluster:
            return Batches.of_clusters(voters, self.clusters.labels[rows], self.outliers.mask[rows])
        return Batches.by_likeness(voters, self.centres.chosen, self.centre_embeddings)

    @stage("edited", also=lambda run: ["network"] * run.awaits_places)
    def editor(self) -> Editor | None:
        """The hand edits in force, with a place for each sequence that was included after them."""
        if self.edited and self.awaits_places:
            families = self.network.families[self.centres.homes]
            return self.edited.completed(lambda: self.embeddings, families)
        return self.edited

    @stage(
        also=lambda run: ["editor"] if run.edited else ["batches"] * (run.kept_alignment is None),
        notices=lambda run: describe_unrelated(run.alignment),
    )
    def alignment(self) -> Alignment:
        """The multiple alignment. Only a change among the representatives redoes the merge."""
        if self.kept_alignment is not None:
            return self.kept_alignment
        if self.edited and (editor := self.editor):
            return editor.alignment
        batches = self.batches
        key = digest(["merge", Analysis.network.task(self).key, batches])

        def merged() -> Alignment:
            found = align(self.network, self.centre_embeddings, self.centres, batches)
            if moved := rejoin(found, self.settings):
                return moved.alignment.select_columns(moved.alignment.filled.sum(axis=0) > 0)
            return found

        return self.store.get_or_compute(key, merged)

    @property
    def aligns_by_centres(self) -> bool:
        """Whether the aligner may place some sequences by their letters."""
        return len(set(self.sequences.residues)) >= FEWEST_WITH_CENTRES

    @property
    def aligns_by_cluster(self) -> bool:
        """Whether the clusters, and so epsilon, have a say in the alignment.

        They need every sequence's embedding, so where centres spare that, they must be asked for.
        """
        computed = self.kept_alignment is None and self.edited is None
        if not computed or len(self.sequences) > MOST_ALIGNED_BY_CLUSTER:
            return False
        return not self.aligns_by_centres or self.settings.sets_clusters

    @property
    def awaits_places(self) -> bool:
        """Whether the edited alignment has rows that the model must still place."""
        return self.edited is not None and len(self.edited.unplaced) > 0

    def mean_diagram(self, rows: Ints) -> FrechetMean:
        """The Frechet mean of these sequences' diagrams."""
        diagrams = Analysis.diagrams.task(self)
        key = digest(["mean_diagram", diagrams.key, rows])
        return self.store.get_or_compute(
            key, lambda: frechet_mean(list(map(diagrams.result().__getitem__, rows)))
        )

    def _wants_matches(self) -> bool:
        """It changes no result, only which are in the disk cache."""
        return self.settings.distance_kind.checked_by_matches or not self.settings.one_family

    @property
    def _doubts_of_epsilon(self) -> list[str]:
        suggested = self.settings.epsilon is None and not (
            self.settings.clusterer != "dbscan" and self.settings.cluster_count
        )
        return [self.sweep.advice] if suggested and not self.sweep.clear else []

    @property
    def _measured_by(self) -> tuple[str, ...]:
        kind = self.settings.distance_kind
        return ("embeddings",) * kind.needs_model + kind.settings


def _few_enough_to_match(sequences: Sequences) -> bool:
    return len(set(sequences.residues)) <= MOST_CHECKED_BY_MATCHES
