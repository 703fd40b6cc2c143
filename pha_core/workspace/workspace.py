"""Everything one person has loaded and chosen: what the pages share and a project file saves."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from pha_core.analysis import Analysis
from pha_core.errors import InputError
from pha_core.formats.labels import LabelTable
from pha_core.grouping import Grouping
from pha_core.limits import MAX_ALL_PAIRS
from pha_core.settings import Settings
from pha_core.tasks import Store
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences

LABEL_PREFIX = "label:"
_FRAGMENT_BELOW = 0.8  # of the median length


@dataclass(frozen=True)
class StructureFile:
    name: str
    data: bytes


@dataclass(frozen=True, eq=False, kw_only=True)
class Workspace:
    """An alignment given as `source` is kept, unless `realign` is set.

    Each selected column is held as one of its residues, an id and a 0-based position, so that the
    selection outlives a change of alignment. `colour_by` is "clusters", "groups", "none", or
    `LABEL_PREFIX` and a column of `labels`. Only included sequences stay selected.
    """

    source: Sequences | Alignment | None = None
    realign: bool = False
    name: str = "sequences"
    example: str | None = None
    settings: Settings = field(default_factory=Settings)
    excluded: frozenset[str] = frozenset()
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    labels: LabelTable | None = None
    structure: StructureFile | None = None
    chain: str | None = None
    pinned: tuple[Settings, ...] = ()
    selected_ids: tuple[str, ...] = ()
    column_anchors: tuple[tuple[str, int], ...] = ()
    reference: str | None = None
    colour_by: str = "clusters"

    def __post_init__(self) -> None:
        if self.excluded and self.excluded.issuperset(self.sequences.ids):
            raise InputError("At least one sequence must stay included.")

    @classmethod
    def of(cls, source: Sequences | Alignment, name: str, settings: Settings) -> "Workspace":
        """Newly loaded input. An alignment is clustered by identity, which needs no model."""
        if isinstance(source, Alignment):
            settings = settings.replace(distance="identity", dimension=0)
        return cls(source=source, name=name, settings=settings)

    def replace(self, **changes: Any) -> "Workspace":
        changed = replace(self, **changes)
        if changes.keys().isdisjoint({"source", "realign", "excluded"}):
            # The same objects, so that their content is not hashed again.
            vars(changed).update({k: v for k, v in vars(self).items() if k in ("included", "rows")})
        if not changes.keys().isdisjoint({"selected_ids", "excluded"}):
            selected = tuple(name for name in changed.selected_ids if name in changed.rows)
            object.__setattr__(changed, "selected_ids", selected)
        return changed

    @property
    def sequences(self) -> Sequences:
        """All that were loaded, the excluded ones too."""
        if self.source is None:
            raise InputError("No sequences are loaded.")
        return self.source.sequences if isinstance(self.source, Alignment) else self.source

    @property
    def holds_own_input(self) -> bool:
        return self.source is not None and self.example is None

    @property
    def keeps_alignment(self) -> bool:
        return isinstance(self.source, Alignment) and not self.realign

    @cached_property
    def included(self) -> Sequences | Alignment:
        """What is analysed."""
        rows = [row for row, name in enumerate(self.sequences.ids) if name not in self.excluded]
        if isinstance(self.source, Alignment) and not self.realign:
            return self.source.select_rows(rows) if self.excluded else self.source
        return self.sequences.select(rows) if self.excluded else self.sequences

    @cached_property
    def rows(self) -> Mapping[str, int]:
        """The row of each included id in the analysis."""
        return {name: row for row, name in enumerate(self.included.ids)}

    @cached_property
    def reference_row(self) -> int:
        """Unless one was chosen: a kept alignment's first row, or the first that is no fragment."""
        if self.reference and self.reference in self.rows:
            return self.rows[self.reference]
        if isinstance(self.included, Alignment):
            return 0
        lengths = self.included.lengths
        return int(np.argmax(lengths >= _FRAGMENT_BELOW * np.median(lengths)))

    @property
    def colourings(self) -> list[str]:
        """The values of `colour_by` that make sense now."""
        return [
            *(["clusters"] if len(self.included) <= MAX_ALL_PAIRS else []),
            *(["groups"] if self.groups else []),
            *(LABEL_PREFIX + column for column in (self.labels.columns if self.labels else ())),
            "none",
        ]

    @property
    def colouring(self) -> str:
        return self.colour_by if self.colour_by in self.colourings else self.colourings[0]

    @cached_property
    def chosen_groups(self) -> Grouping:
        """The named groups or the column of labels in use; otherwise the family as a whole."""
        ids = self.included.ids
        if self.colouring == "groups":
            return Grouping.of_members("Named groups", ids, self.groups)
        if self.labels and self.colouring.startswith(LABEL_PREFIX):
            column = self.colouring.removeprefix(LABEL_PREFIX)
            members: dict[str, list[str]] = {}
            values = self.labels.join(self.sequences, column).values
            for name, value in zip(self.sequences.ids, values, strict=True):
                if value is not None:
                    members.setdefault(value, []).append(name)
            return Grouping.of_members(column, ids, members, "No label")
        return Grouping.whole(ids)

    def grouping(self, run: Analysis) -> Grouping:
        """How sequences are grouped and coloured. Only clusters need computing."""
        if self.colouring == "clusters":
            return Grouping.of_clusters(run.clusters)
        return self.chosen_groups

    def analysis(self, store: Store | None = None) -> Analysis:
        return Analysis(self.included, self.settings, store=store)

    def selected_columns(self, alignment: Alignment) -> tuple[int, ...]:
        """Where the selection lies in this alignment, in order."""
        if not self.column_anchors:
            return ()
        starts = dict(zip(alignment.ids, alignment.sequences.offsets.tolist(), strict=False))
        residues = [starts[name] + at for name, at in self.column_anchors if name in starts]
        return tuple(sorted(set(alignment.residue_columns[residues].tolist()) - {-1}))

    def with_columns(self, alignment: Alignment, columns: Iterable[int]) -> "Workspace":
        """Select columns, each by the reference's residue or else the first that it holds."""
        reference = self.included.ids[self.reference_row]
        preferred = alignment.ids.index(reference) if reference in alignment.ids else 0
        anchors = []
        for column in columns:
            filled = alignment.filled[:, column]
            row = preferred if filled[preferred] else int(filled.argmax())
            if filled[row]:
                anchors.append((alignment.ids[row], int(alignment.index[row, column])))
        return self.replace(column_anchors=tuple(anchors))

    def with_group(self, name: str, ids: Iterable[str]) -> "Workspace":
        """Add or redefine a group. A sequence is in one group at most, so its members move."""
        name, members = " ".join(name.split()), tuple(dict.fromkeys(ids))
        if not name or not members:
            raise InputError("A group needs a name and at least one selected sequence.")
        moved = set(members)
        groups = {key: tuple(i for i in old if i not in moved) for key, old in self.groups.items()}
        groups[name] = members
        return self.replace(groups={key: kept for key, kept in groups.items() if kept})
