"""Every distance between proteins. To add one, name it in `Distance` and describe it in `KINDS`.

The settings, commands, pages and methods text all read this table. It loads no kernel, so that
`pha --help` stays quick.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    from pha_core.distances.measures import Measure
    from pha_core.runtime.arrays import Floats
    from pha_core.types.alignment import Alignment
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


@dataclass(frozen=True)
class DistanceKind:
    """`hint` follows the name in help texts, and `phrase` follows "compared by" in a paper.

    `measure` takes the `Proteins`, then the `settings` that are named here. Unrelated proteins
    seldom come as close as `related_within`; a distance with no fixed scale has none. One that
    grows by about `per_difference` with the share of differing letters puts fragments beside
    their parents.
    """

    hint: str
    phrase: str
    measure: Callable[..., "Measure"]
    needs_model: bool = True
    settings: tuple[str, ...] = ()
    related_within: float | None = None
    per_difference: float | None = None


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
        "[persistence], in which each bar is labelled with the embedding of its residue",
        lambda proteins: _measures().labelled(proteins.embeddings),
        related_within=0.6,
        per_difference=0.75,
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
        related_within=0.7,
        per_difference=1.0,
    ),
    "length": DistanceKind(
        "is a control",
        "the difference in their lengths",
        lambda proteins: _measures().length(proteins.sequences),
        needs_model=False,
    ),
}
