"""One protein's cloud in detail: which residues make its bars, and how far apart they all lie."""

from collections.abc import Sequence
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
    positions: Floats
    h0: Floats
    owners: Ints
    parents: Ints
    mapped: Ints
    distances: Floats

    @property
    def bar_names(self) -> list[str]:
        ends = zip(self.owners.tolist(), self.parents.tolist(), strict=True)
        return [f"{self.names[owner]} joins {self.names[parent]}" for owner, parent in ends]


def residue_cloud(names: Sequence[str], places: Floats, states: Floats) -> ResidueCloud:
    """`places` are the residues' on an axis. `states` may have a start and an end token."""
    with_tokens = len(states) > len(names)
    if with_tokens:
        names = ["start token", *names, "end token"]
        places = np.concatenate([places[:1] - 1, places, places[-1:] + 1])
    parents, edges = spanning_tree(states)
    owners = 1 + np.argsort(edges[1:], kind="stable")
    mapped = np.arange(0, len(states), -(-len(states) // _MOST_MAPPED))
    return ResidueCloud(
        tuple(names),
        read_only(places),
        h0_diagram(edges[owners]),
        read_only(owners),
        read_only(parents[owners]),
        read_only(mapped),
        read_only(point_distances(states[mapped]).astype(np.float32)),
    )
