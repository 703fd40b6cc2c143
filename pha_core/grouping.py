"""Clusters, named groups and uploaded labels in one form, so that every view takes any of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.types.frames import table

if TYPE_CHECKING:
    import pandas as pd

    from pha_core.clustering.clusters import Clusters

_LEGEND_GROUPS = 16  # as many as there are colours
SCALE_STEPS = 6  # as many groups as get a logo unasked
FIRST_SCALE_SLOT = 10**6  # from here on, slots are the steps of a colour scale, lowest first


class LegendEntry(NamedTuple):
    """`slot` is None for the smaller groups, which share one entry but keep their own colours."""

    name: str
    rows: Ints
    slot: int | None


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
        """Largest first, as they are numbered for people. A lone sequence goes by its id."""
        ranking = clusters.ranking
        labels = np.append(ranking.argsort(), -1)[clusters.labels]
        names = [clusters.names[label] for label in ranking[: clusters.shared_count].tolist()]
        names += [f"{clusters.ids[row]} alone" for row in np.flatnonzero(labels >= len(names))]
        slots = tuple(clusters.slots[ranking].tolist())
        return cls("Clusters", clusters.ids, labels, tuple(names), slots, "Noise")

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

    @classmethod
    def of_numbers(
        cls, title: str, ids: tuple[str, ...], values: Floats, rest_name: str
    ) -> "Grouping":
        """Ranges that hold about as many sequences each, coloured along a scale. NaN is in none."""
        known = ~np.isnan(values)
        distinct, places, counts = np.unique(values[known], return_inverse=True, return_counts=True)
        steps = np.arange(len(distinct))
        if len(distinct) > SCALE_STEPS:
            middles = (counts.cumsum() - counts / 2) / counts.sum()
            steps = np.unique((middles * SCALE_STEPS).astype(int), return_inverse=True)[1]
        labels = np.full(len(ids), -1)
        labels[known] = steps[places]
        ranges = [distinct[steps == step][[0, -1]] for step in np.unique(steps)]
        digits = next(
            d for d in range(5, 18) if len({f"{low:.{d}g}" for low, _ in ranges}) == len(ranges)
        )
        names = (" to ".join(dict.fromkeys(f"{end:.{digits}g}" for end in ends)) for ends in ranges)
        slots = FIRST_SCALE_SLOT + np.linspace(0, SCALE_STEPS - 1, len(ranges)).round().astype(int)
        return cls(title, ids, labels, tuple(names), tuple(slots.tolist()), rest_name)

    @property
    def is_scale(self) -> bool:
        return any(slot >= FIRST_SCALE_SLOT for slot in self.slots)

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels[self.labels >= 0], minlength=len(self.names))

    @property
    def shared_count(self) -> int:
        """Groups of two or more sequences."""
        return int((self.sizes > 1).sum())

    @property
    def row_slots(self) -> Ints:
        return np.array([*self.slots, -1])[self.labels]

    def of_ids(self, ids: tuple[str, ...]) -> "Grouping":
        """For some of the sequences, in this order. The groups keep their names and colours."""
        rows = {name: row for row, name in enumerate(self.ids)}
        return replace(self, ids=ids, labels=self.labels[[rows[name] for name in ids]])

    def members(self, label: int) -> Ints:
        return np.flatnonzero(self.labels == label)

    def name_of(self, label: int) -> str:
        return self.rest_name if label < 0 else self.names[label]

    def to_frame(self) -> "pd.DataFrame":
        """Each sequence's `group`, missing where it has none, indexed by id."""
        return table("id", self.ids, group=np.array([*self.names, None], object)[self.labels])

    def legend(self) -> list[LegendEntry]:
        """The largest groups, the smaller ones, clusters of one, and the rest. None is empty."""
        ranked = np.argsort(-self.sizes, kind="stable").tolist()
        coloured = [label for label in ranked if self.slots[label] >= 0]
        shown = _LEGEND_GROUPS + (len(coloured) == _LEGEND_GROUPS + 1)
        named, smaller = sorted(coloured[:shown]), coloured[shown:]
        among_smaller = np.flatnonzero(np.isin(self.labels, smaller))
        entries = [
            *(LegendEntry(self.names[k], self.members(k), self.slots[k]) for k in named),
            LegendEntry(f"{len(smaller):,} smaller", among_smaller, None),
            LegendEntry("Alone", np.flatnonzero((self.row_slots < 0) & (self.labels >= 0)), -1),
            LegendEntry(self.rest_name, self.members(-1), -1),
        ]
        return [entry for entry in entries if len(entry.rows)]
