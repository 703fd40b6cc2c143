"""Diagrams of loops and voids, which need each sequence's full hidden states."""

from typing import TYPE_CHECKING

from pha_core.errors import LimitError
from pha_core.progress import report
from pha_core.runtime.arrays import Floats
from pha_core.topology.diagrams import persistence_diagram
from pha_core.types.sequences import Sequences

if TYPE_CHECKING:
    from pha_core.embedding.embedder import Embedder


# gudhi cannot be interrupted, so longer chains are refused before it starts.
LONGEST_CHAIN = {1: 4_000, 2: 1_100}
_SECONDS_PER_CUBED_LENGTH = {0: 0.0, 1: 4e-10, 2: 1.1e-8}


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
