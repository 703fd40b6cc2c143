"""Clusters, named groups and uploaded labels in one form, so that every view takes any of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pha_core.arrays import Ints, read_only

if TYPE_CHECKING:
    from pha_core.clustering.clusters import Clusters


@dataclass(frozen=True, eq=False)
class Grouping:
    """`labels[row]` indexes `names` and `slots`, or is -1 for a sequence in no group.

    A slot is a place in the palette. `rest_name` says what -1 means.
    """

    title: str
    ids: tuple[str, ...]
    labels: Ints
    names: tuple[str, ...]
    slots: tuple[int, ...]
    rest_name: str = "Ungrouped"

    def __post_init__(self) -> None:
        read_only(self.labels)

    @classmethod
    def whole(cls, ids: tuple[str, ...]) -> "Grouping":
        return cls("Family", ids, np.zeros(len(ids), np.int64), ("All sequences",), (0,))

    @classmethod
    def of_clusters(cls, clusters: "Clusters") -> "Grouping":
        names = tuple(f"Cluster {label}" for label in range(clusters.count))
        slots = tuple(clusters.slots.tolist())
        return cls("Clusters", clusters.ids, clusters.labels, names, slots, "Noise")

    @classmethod
    def of_members(
        cls,
        title: str,
        ids: tuple[str, ...],
        groups: Mapping[str, Sequence[str]],
        rest_name: str = "Ungrouped",
    ) -> "Grouping":
        """A group with none of these ids is left out, and the others keep their colours."""
        known = set(ids)
        present = [
            (slot, name) for slot, name in enumerate(groups) if not known.isdisjoint(groups[name])
        ]
        label_of = {each: label for label, (_, name) in enumerate(present) for each in groups[name]}
        labels = np.array([label_of.get(each, -1) for each in ids])
        names, slots = (tuple(name for _, name in present), tuple(slot for slot, _ in present))
        return cls(title, ids, labels, names, slots, rest_name)

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels[self.labels >= 0], minlength=len(self.names))

    def members(self, label: int) -> Ints:
        return np.flatnonzero(self.labels == label)

    def name_of(self, label: int) -> str:
        return self.rest_name if label < 0 else self.names[label]
