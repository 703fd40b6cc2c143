"""Sequences as points on two or three axes, with measures of how far to trust the picture."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from pha_core.errors import UnavailableError
from pha_core.family.mds import mds_steps
from pha_core.family.pca import Components, principal_coordinates
from pha_core.family.space import Space
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, euclidean, read_only
from pha_core.runtime.umap_process import umap_layout
from pha_core.types.frames import table

if TYPE_CHECKING:
    import pandas as pd
Method = Literal["PCA", "MDS", "t-SNE", "UMAP"]
FEWEST: dict[Method, int] = {"PCA": 3, "MDS": 3, "t-SNE": 5, "UMAP": 5}
NEIGHBOURS = 15
_TRUSTED_NEIGHBOURS = 10
_SHEPARD_PAIRS = 600
_THREADS_FROM = 1_000


@dataclass(frozen=True, eq=False, repr=False)
class Projection:
    """`coordinates` are sequences by axes; `source` names what was projected.

    `stress` is the relative error of the drawn distances at their best common scale, and
    `shepard` a sample of pairs as given and drawn distances at that scale. `trustworthiness`
    is 1 when every point's nearest neighbours in the picture are its true ones.
    `components` come with PCA, and `neighbours` is the number that t-SNE or UMAP really used.
    """

    method: Method
    source: str
    ids: tuple[str, ...]
    coordinates: Floats
    stress: float
    trustworthiness: float
    shepard: Floats
    components: Components | None = None
    neighbours: int | None = None

    def __repr__(self) -> str:
        return f"<Projection: {self.method} of {self.source}, stress {self.stress:.2f}>"

    def to_frame(self) -> "pd.DataFrame":
        """`x`, `y` and in three dimensions `z`, indexed by id."""
        return table("id", self.ids, **dict(zip("xyz", self.coordinates.T, strict=False)))

    @property
    def axis_names(self) -> list[str]:
        axes = range(self.coordinates.shape[1])
        if self.components is None:
            return [f"{self.method} {axis + 1}" for axis in axes]
        return [f"PC{axis + 1} ({self.components.explained[axis]:.0%})" for axis in axes]


def project(
    space: Space,
    method: Method = "PCA",
    dimensions: Literal[2, 3] = 2,
    neighbours: int = NEIGHBOURS,
    seed: int = 0,
) -> Projection:
    """Every method starts from the principal components, so the pictures face the same way.

    `neighbours` (the perplexity of t-SNE) and `seed` matter to t-SNE and UMAP only.
    """
    count, distances = len(space.ids), space.distances
    if count < FEWEST[method]:
        raise UnavailableError(
            f"{method} needs at least {FEWEST[method]} sequences; this set has {count}."
        )
    if not distances.any():
        raise UnavailableError(f"All the sequences are the same in {space.name}.")
    report("Finding principal components")
    components = principal_coordinates(distances, features=space.features)
    points, used = components.scores[:, :dimensions], None
    if method == "MDS":
        *_, (points, _) = mds_steps(distances, points)
    elif method == "t-SNE":
        used = max(2, min(neighbours, (count - 1) // 3))
        points = _tsne(distances, points, used, seed)
    elif method == "UMAP":
        used = max(2, min(neighbours, count - 1))
        points = umap_layout(distances, _jittered(points, seed), used, seed)

    report("Checking the picture against the distances")
    pairs = np.triu(np.ones((count, count), bool), 1)
    given, drawn = distances[pairs].astype(float), euclidean(points)[pairs]
    drawn *= (given @ drawn) / (drawn @ drawn)
    stress = float(np.linalg.norm(drawn - given) / np.linalg.norm(given))
    shown = np.random.default_rng(0).choice(len(given), min(len(given), _SHEPARD_PAIRS), False)
    return Projection(
        method,
        space.name,
        space.ids,
        read_only(points),
        stress,
        trustworthiness(distances, points),
        read_only(np.column_stack([given[shown], drawn[shown]])),
        components if method == "PCA" else None,
        used,
    )


def trustworthiness(distances: Floats, points: Floats) -> float:
    """Venna and Kaski's measure. Unlike scikit-learn's, it does not punish tied distances."""
    count = len(points)
    near = min(_TRUSTED_NEIGHBOURS, (count - 1) // 2)
    given, drawn = distances.astype(np.float32), euclidean(points)
    np.fill_diagonal(given, np.inf)
    np.fill_diagonal(drawn, np.inf)
    seeming = np.take_along_axis(given, np.argpartition(drawn, near - 1)[:, :near], axis=1)
    ranks = np.array([1 + (given < each[:, None]).sum(axis=1) for each in seeming.T])
    penalty = np.maximum(ranks - near, 0).sum()
    return float(1 - 2 * penalty / (count * near * (2 * count - 3 * near - 1)))


def _jittered(points: Floats, seed: int) -> Floats:
    """At unit scale, with enough noise to part points that coincide."""
    noise = np.random.default_rng(seed).normal(scale=0.05, size=points.shape)
    return np.asarray(points / points[:, 0].std() + noise)


def _tsne(distances: Floats, start: Floats, perplexity: int, seed: int) -> Floats:
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    report("Running t-SNE")
    model = TSNE(
        start.shape[1],
        perplexity=perplexity,
        # The start is already ordered, and exaggeration would crush a small family to a point.
        early_exaggeration=1,
        learning_rate=len(start) / 4,
        metric="precomputed",
        init=_jittered(start, seed),
        random_state=seed,
    )
    # On few points, threads spend far longer waiting for each other than they save.
    with threadpool_limits(1 if len(start) < _THREADS_FROM else None, "openmp"):
        return np.asarray(model.fit_transform(distances / distances.max()), float)
