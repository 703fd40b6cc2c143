"""One protein's cloud in detail: which residues make its bars, and how far apart they all lie."""

from dataclasses import dataclass

import numpy as np

from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.topology.diagrams import h0_diagram, point_distances
from pha_core.topology.spanning_tree import spanning_tree

_MOST_MAPPED = 600  # about the pixels that a distance map gets


@dataclass(frozen=True, eq=False)
class ResidueCloud:
    """`names` are like H93. Bar `k` of `h0` is the edge from point `owners[k]` to `parents[k]`.

    `distances` are between the points in `mapped`: all of them, or every few in a long chain.
    """

    names: tuple[str, ...]
    positions: Ints
    h0: Floats
    owners: Ints
    parents: Ints
    mapped: Ints
    distances: Floats

    @property
    def bar_names(self) -> list[str]:
        ends = zip(self.owners.tolist(), self.parents.tolist(), strict=True)
        return [f"{self.names[owner]} joins {self.names[parent]}" for owner, parent in ends]


def residue_cloud(residues: str, states: Floats) -> ResidueCloud:
    """`states` may have a start and an end token, which are positions 0 and length + 1."""
    names = [f"{letter}{position}" for position, letter in enumerate(residues, 1)]
    with_tokens = len(states) > len(residues)
    if with_tokens:
        names = ["start token", *names, "end token"]
    parents, edges = spanning_tree(states)
    owners = 1 + np.argsort(edges[1:], kind="stable")
    mapped = np.arange(0, len(states), -(-len(states) // _MOST_MAPPED))
    return ResidueCloud(
        tuple(names),
        read_only(np.arange(len(states)) + (not with_tokens)),
        h0_diagram(edges[owners]),
        read_only(owners),
        read_only(parents[owners]),
        read_only(mapped),
        read_only(point_distances(states[mapped]).astype(np.float32)),
    )
