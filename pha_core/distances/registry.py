"""Every distance between proteins. To add one, name it in `Distance` and describe it in `KINDS`.

The settings, commands, pages and methods text all read this table. It loads no kernel, so that
`pha --help` stays quick.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    from pha_core.distances.fragments import Parents
    from pha_core.distances.measures import Measure
    from pha_core.runtime.arrays import Floats
    from pha_core.types.alignment import Alignment
    from pha_core.types.distance_matrix import DistanceMatrix
    from pha_core.types.embeddings import Embeddings
    from pha_core.types.sequences import Sequences

Distance = Literal["labelled", "wasserstein", "mean", "identity", "length"]


class Proteins(Protocol):
    """What a distance may look at. Embeddings and diagrams are only computed if it does."""

    @property
    def sequences(self) -> "Sequences": ...
    @property
    def kept_alignment(self) -> "Alignment | None": ...
    @property
    def embeddings(self) -> "Embeddings": ...
    @property
    def diagrams(self) -> tuple["Floats", ...]: ...
    @property
    def parents(self) -> "Parents": ...
    def match_bits(self, distances: "DistanceMatrix") -> "Floats | None": ...


@dataclass(frozen=True)
class Landmarks:
    """Sequences within `near_copy` are variants of one protein. Unrelated proteins seldom come
    within `related`, and often within `chance`."""

    near_copy: float
    related: float
    chance: float

    @property
    def doubtful(self) -> float:
        return (self.related + self.chance) / 2


@dataclass(frozen=True)
class DistanceKind:
    """`hint` follows the name in help texts, and `phrase` follows "compared by" in a paper.

    `measure` takes the `Proteins`, then the `settings` that are named here. A distance with no
    fixed scale has no `landmarks`. One that grows by about `per_difference` with the share of
    differing letters puts fragments beside their parents. A local match corrects one that is
    `checked_by_matches`.
    """

    hint: str
    phrase: str
    measure: Callable[..., "Measure"]
    needs_model: bool = True
    settings: tuple[str, ...] = ()
    per_difference: float | None = None
    checked_by_matches: bool = False
    landmarks: Landmarks | None = None

    def between(self, proteins: Proteins, *settings: object) -> "DistanceMatrix":
        """All pairs, with the corrections that apply."""
        from pha_core.distances.all_pairs import all_pairs
        from pha_core.distances.fragments import beside_parents
        from pha_core.distances.weighing import weighed

        sequences = proteins.sequences
        found = all_pairs(sequences, self.measure(proteins, *settings))
        if self.checked_by_matches and (bits := proteins.match_bits(found)) is not None:
            found = weighed(found, bits)
        if self.per_difference is None:
            return found
        return beside_parents(found, proteins.parents, sequences.lengths, self.per_difference)


def _measures() -> ModuleType:
    from pha_core.distances import measures

    return measures


def _wasserstein(proteins: Proteins, dimension: int, order: float, norm: float) -> "Measure":
    if dimension == 0:
        return _measures().wasserstein_h0(proteins.embeddings.deaths, order, norm)
    return _measures().wasserstein(proteins.diagrams, order, norm)


def _identity(proteins: Proteins) -> "Measure":
    if proteins.kept_alignment is None:
        return _measures().identity(proteins.sequences)
    return _measures().aligned_identity(proteins.kept_alignment)


KINDS: dict[Distance, DistanceKind] = {
    "labelled": DistanceKind(
        "matches H0 bars in chain order and asks whether their residues are alike",
        "an order-preserving Wasserstein distance between their H0 persistence diagrams "
        "[persistence], in which each bar is labelled with the embedding of its residue, and "
        "which local matches correct for doubtful pairs in small sets",
        lambda proteins: _measures().labelled(proteins.embeddings),
        per_difference=0.75,
        checked_by_matches=True,
        landmarks=Landmarks(0.05, 0.6, 0.72),
    ),
    "wasserstein": DistanceKind(
        "compares bar lengths only",
        "the Wasserstein distance between their persistence diagrams [persistence]",
        _wasserstein,
        settings=("dimension", "order", "norm"),
    ),
    "mean": DistanceKind(
        "compares average embeddings",
        "the cosine distance between their mean embeddings, centred over the set",
        lambda proteins: _measures().mean(proteins.embeddings),
    ),
    "identity": DistanceKind(
        "counts differing letters",
        "the share of their letters that differ",
        _identity,
        needs_model=False,
        per_difference=1.0,
        landmarks=Landmarks(0.058, 0.7, 0.78),
    ),
    "length": DistanceKind(
        "is a control",
        "the difference in their lengths",
        lambda proteins: _measures().length(proteins.sequences),
        needs_model=False,
    ),
}
