"""Persistent homology of point clouds, and what comparing their diagrams can and cannot see."""

from dataclasses import dataclass
from itertools import combinations
from types import SimpleNamespace
from typing import cast

import numpy as np

from pha_core.distances import measures
from pha_core.examples import open_example
from pha_core.family.pca import pca
from pha_core.lessons.toys import ring, unit
from pha_core.runtime.arrays import Floats, Ints, offsets_of
from pha_core.settings import Settings
from pha_core.topology.diagrams import persistence_diagram, point_distances
from pha_core.topology.frechet import FrechetMean, frechet_mean
from pha_core.topology.spanning_tree import spanning_tree
from pha_core.types.embeddings import Embeddings

FULL_LENGTH = 60
LENGTHS = range(30, FULL_LENGTH + 1, 2)
USUAL_RADIUS = 1.0


@dataclass(frozen=True, eq=False)
class Cloud:
    """`bars` are by dimension."""

    points: Floats
    bars: dict[int, Floats]

    @classmethod
    def of(cls, points: Floats) -> "Cloud":
        """With bars measured in disc radii: two discs touch at half their points' distance."""
        return cls(points, {k: persistence_diagram(points / 2, k) for k in (0, 1)})

    def alive(self, dimension: int, radius: float) -> int:
        """Pieces (dimension 0) or loops. One piece never dies, and has no bar."""
        births, deaths = self.bars[dimension].T
        return int(((births <= radius) & (radius < deaths)).sum()) + (dimension == 0)

    def simplices(self, corners: int, radius: float) -> Ints:
        """Edges (2 corners) or triangles: the sets of points whose discs all touch."""
        sets = np.array(list(combinations(range(len(self.points)), corners)))
        touching = point_distances(self.points) <= 2 * radius
        return np.asarray(sets[touching[sets[:, :, None], sets[:, None, :]].all(axis=(1, 2))])


def two_rings(small_radius: float = USUAL_RADIUS, seed: int = 0) -> Cloud:
    large = ring(18, 2.0, (-2.2, 0), seed)
    return Cloud.of(np.vstack([large, ring(11, small_radius, (2.6, 0), seed + 100)]))


def averaged(odd_radius: float) -> tuple[list[Floats], FrechetMean]:
    """The loops of six clouds and their mean. The last cloud's small ring has `odd_radius`."""
    radii = [USUAL_RADIUS] * 5 + [odd_radius]
    diagrams = [two_rings(radius, seed).bars[1] for seed, radius in enumerate(radii)]
    return diagrams, frechet_mean(diagrams)


@dataclass(frozen=True, eq=False)
class Kinship:
    """Distances from a protein to its relative at each of `LENGTHS`, and last to a stranger.

    `deaths` are the sorted H0 bars of the same proteins; the first of them all is `own`.
    """

    own: Floats
    deaths: list[Floats]
    plain: Floats
    labelled: Floats


def length_or_kinship() -> Kinship:
    """Made-up embeddings: the relative repeats the protein's vectors with noise, and is cut."""
    random = np.random.default_rng(1)
    protein, stranger, noise = unit(random.normal(size=(3, FULL_LENGTH, 12)))
    relative = unit(protein + 0.3 * noise)
    clouds = [protein, *(relative[:length] for length in LENGTHS), stranger]
    edges = [spanning_tree(cloud)[1][1:] for cloud in clouds]
    deaths = [np.sort(each) for each in edges]
    bars_and_labels = SimpleNamespace(  # all that the labelled distance reads of an embedding
        offsets=offsets_of([len(cloud) for cloud in clouds]),
        bars=np.concatenate([np.append(each.max(), each) for each in edges]),
        features=np.concatenate(clouds, dtype=np.float32),
    )
    labelled = measures.labelled(cast(Embeddings, bars_and_labels))
    others, first = np.arange(1, len(clouds)), np.array([0])
    plain = measures.wasserstein_h0(deaths, 1.0, np.inf)(others, first)[:, 0]
    return Kinship(deaths[0], deaths[1:], plain, labelled(others, first)[:, 0])


def nearest(distances: Floats, length: int) -> str:
    """By one of `Kinship`'s distances, when the relative has this length."""
    return "Relative" if distances[LENGTHS.index(length)] < distances[-1] else "Stranger"


def myoglobin() -> str:
    return open_example("myoglobin").sequences.residues[0]


def protein_clouds(model: str) -> list[Cloud]:
    """Myoglobin in each layer: two principal components, with the bars of the whole cloud."""
    from pha_core.embedding.embedder import Embedder

    embedder = Embedder.of(Settings(model=model))
    layers = range(embedder.checkpoint.layer_count + 1)
    _, states = next(embedder.hidden_states([myoglobin()], set(layers)))
    clouds = [states[layer][1:-1].cpu().double().numpy() for layer in layers]
    return [
        Cloud(pca(cloud, 2).scores, {k: persistence_diagram(cloud, k) for k in (0, 1)})
        for cloud in clouds
    ]
