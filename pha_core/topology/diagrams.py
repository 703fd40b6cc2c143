"""Persistence diagrams of residue clouds: rows of (birth, death), without the essential bar."""

from typing import TYPE_CHECKING

import numpy as np

from pha_core.arrays import Floats, euclidean, read_only
from pha_core.errors import LimitError
from pha_core.progress import report
from pha_core.sequences import Sequences
from pha_core.topology.spanning_tree import spanning_tree

if TYPE_CHECKING:
    from pha_core.embedding.embedder import Embedder

# gudhi cannot be interrupted, so longer chains are refused before it starts.
LONGEST_CHAIN = {1: 4_000, 2: 1_100}
_SECONDS_PER_CUBED_LENGTH = {0: 0.0, 1: 4e-10, 2: 1.1e-8}


def h0_diagram(deaths: Floats) -> Floats:
    return read_only(np.column_stack([np.zeros(len(deaths)), deaths]))


def point_distances(points: Floats) -> Floats:
    """Euclidean distances between all rows, which keep their precision far from the origin."""
    return euclidean(points - points.mean(axis=0, dtype=np.float64))


def persistence_diagram(points: Floats, dimension: int) -> Floats:
    """The Vietoris-Rips diagram of one dimension, shortest bar first."""
    if dimension == 0:
        return h0_diagram(np.sort(spanning_tree(points)[1][1:]))
    if len(points) < 2 * dimension + 2:
        return read_only(np.empty((0, 2)))
    from gudhi.sklearn import RipsPersistence

    rips = RipsPersistence(dimension, input_type="full distance matrix", homology_coeff_field=2)
    bars = np.asarray(rips.fit_transform([point_distances(points)])[0], np.float64)
    return read_only(bars[np.argsort(bars[:, 1] - bars[:, 0], kind="stable")])


def check_lengths(sequences: Sequences, dimension: int) -> None:
    longest = int(sequences.lengths.argmax())
    if dimension > 0 and sequences.lengths[longest] > LONGEST_CHAIN[dimension]:
        raise LimitError(
            f"Sequence {sequences.ids[longest]} has {sequences.lengths[longest]:,} residues, and "
            f"H{dimension} is limited to {LONGEST_CHAIN[dimension]:,}. Use a lower dimension, "
            "or leave that sequence out."
        )


def estimate_seconds(sequences: Sequences, dimension: int) -> float:
    """Rough time for the diagrams, once the sequences are embedded."""
    return float((sequences.lengths**3.0).sum() * _SECONDS_PER_CUBED_LENGTH[dimension])


def embed_diagrams(
    sequences: Sequences, embedder: "Embedder", dimension: int
) -> tuple[Floats, ...]:
    """One diagram for each sequence."""
    check_lengths(sequences, dimension)
    found: dict[str, Floats] = {}
    distinct = set(sequences.residues)
    for residues, embedding in embedder.embed(distinct):
        found[residues] = persistence_diagram(embedding.states, dimension)
        report(f"Computing H{dimension} diagrams", len(found), len(distinct))
    return tuple(found[residues] for residues in sequences.residues)
