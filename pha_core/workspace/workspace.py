"""Everything one person has loaded and chosen: what the pages share and a project file saves."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pha_core.alignment.editing import Editor, Edits
from pha_core.analysis import Analysis
from pha_core.curation.cleaning.result import Cleaning, Dropped
from pha_core.errors import InputError
from pha_core.family.labels import label_grouping
from pha_core.formats.labels import LabelTable
from pha_core.grouping import Grouping
from pha_core.limits import MAX_ALL_PAIRS
from pha_core.settings import Settings
from pha_core.tasks import Store
from pha_core.types.alignment import Alignment, sequences_of
from pha_core.types.numbering import Numbering, Numberings
from pha_core.types.reference import usual_reference
from pha_core.types.sequences import Sequences
from pha_core.types.tracks import Feature
from pha_core.workspace.anchors import Anchor, anchors_at, columns_at
from pha_core.workspace.files import StructureFile, UploadedFile
from pha_core.workspace.naming import name_cluster, name_group
from pha_core.workspace.numbers import structure_numbering
from pha_core.workspace.pages import OPTIONS, Options
from pha_core.workspace.search import Search

LABEL_PREFIX = "label:"


def _part(noun: str, **default: Any) -> Any:
    """A field that is too large for a link. `noun` names it among what a link leaves out."""
    return field(metadata={"noun": noun}, **default)


@dataclass(frozen=True, eq=False, kw_only=True)
class Workspace:
    """An alignment given as `source` is kept, unless `realign` is set.

    Each selected column is held as one of its residues, an id and a 0-based position, so that the
    selection outlives a change of alignment. `colour_by` is "clusters", "groups", "none", or
    `LABEL_PREFIX` and a column of `labels`. Only included sequences stay selected.

    The alignment that was brought and the one that PHA makes each have their own hand edits.
    `origin` says, for the methods, how the first came about if sequences were added to it here.

    A project saves every field by its type, so a new one needs only a default.
    """

    source: Sequences | Alignment | None = _part("your sequences", default=None)
    realign: bool = False
    name: str = "sequences"
    example: str | None = None
    settings: Settings = field(default_factory=Settings)
    excluded: frozenset[str] = _part("exclusions", default=frozenset())
    cleanings: tuple[Cleaning, ...] = _part("the reasons for exclusions", default=())
    groups: Mapping[str, tuple[str, ...]] = _part("named groups", default_factory=dict)
    cluster_names: Mapping[str, tuple[str, ...]] = _part("cluster names", default_factory=dict)
    labels: LabelTable | None = _part("labels", default=None)
    structure: StructureFile | None = _part("the structure", default=None)
    chain: str | None = _part("the chain", default=None)
    first_numbers: Mapping[str, int] = _part("typed residue numbers", default_factory=dict)
    numbered_by_structure: bool = _part("numbering by the structure", default=False)
    features: tuple[Feature, ...] = _part("features", default=())
    marks: tuple[Feature, ...] = _part("marks", default=())
    compared: UploadedFile | None = _part("the alignment to compare with", default=None)
    tree: UploadedFile | None = _part("the imported tree", default=None)
    measurements: UploadedFile | None = _part("measured variants", default=None)
    pinned: tuple[Settings, ...] = _part("pins", default=())
    selected_ids: tuple[str, ...] = _part("selected sequences", default=())
    column_anchors: tuple[Anchor, ...] = _part("selected columns", default=())
    kept_edits: Edits | None = _part("hand edits", default=None)
    own_edits: Edits | None = _part("hand edits", default=None)
    newcomers: Sequences | None = _part("the sequences to classify", default=None)
    earlier_steps: tuple[str, ...] = _part("how the sequences were prepared", default=())
    origin: str = _part("how the alignment was made", default="")
    search: Search | None = _part("the search", default=None)
    reference: str | None = None
    colour_by: str = "clusters"
    options: Options = field(default_factory=Options)

    def __post_init__(self) -> None:
        if self.excluded and self.excluded.issuperset(self.sequences.ids):
            raise InputError("At least one sequence must stay included.")

    @classmethod
    def of(
        cls, source: Sequences | Alignment, name: str, settings: Settings | None = None
    ) -> "Workspace":
        """Newly loaded input. An alignment is clustered by identity, which needs no model."""
        settings = settings or Settings()
        if isinstance(source, Alignment):
            settings = settings.replace(distance="identity", dimension=0)
        return cls(source=source, name=name, settings=settings)

    def filled_with(self, source: Sequences | Alignment, name: str) -> "Workspace":
        """Input for a workspace that had none, under the choices that a link made beforehand."""
        chosen = (
            self.settings.epsilon or self.settings.distance != Settings.distance or self.realign
        )
        settings = self.settings if chosen else Workspace.of(source, name, self.settings).settings
        realign = self.realign and isinstance(source, Alignment)
        return self.replace(source=source, name=name, settings=settings, realign=realign)

    def replace(self, **changes: Any) -> "Workspace":
        if changes.get("source", self.source) is not self.source:  # edits are of one input
            unedited = {"kept_edits": None, "own_edits": None, "origin": ""}
            changes = unedited | self.about_residues_in(changes["source"]) | changes
        changed = replace(self, **changes)
        if changes.keys().isdisjoint({"source", "realign", "excluded"}):
            # The same objects, so that their content is not hashed again.
            same = ("included", "rows", *["edited"] * (changed.edits is self.edits))
            vars(changed).update({k: v for k, v in vars(self).items() if k in same})
        if not changes.keys().isdisjoint({"selected_ids", "excluded"}):
            selected = tuple(name for name in changed.selected_ids if name in changed.rows)
            object.__setattr__(changed, "selected_ids", selected)
        if "excluded" in changes:  # a sequence that is included again has no reason
            left = (each.within(changed.excluded) for each in changed.cleanings)
            object.__setattr__(changed, "cleanings", tuple(each for each in left if each.dropped))
        loaded = self.source is not None and changed.source is not None
        if loaded and "options" not in changes and changed.reference_id != self.reference_id:
            numbered = {name: each.default for name, each in OPTIONS.items() if each.of_reference}
            object.__setattr__(changed, "options", changed.options.choose(numbered))
        return changed

    def about_residues_in(self, source: Sequences | Alignment | None) -> dict[str, Any]:
        """The fields that point at residues, for those sequences that `source` has unchanged."""
        same: set[str] = set()
        if self.source is not None and source is not None:
            old, new = self.sequences, sequences_of(source)
            held = dict(zip(old.ids, old.residues, strict=True))
            same = {k for k, own in zip(new.ids, new.residues, strict=True) if held.get(k) == own}
        return {
            "first_numbers": {k: first for k, first in self.first_numbers.items() if k in same},
            "features": tuple(each for each in self.features if each.id in same),
            "marks": tuple(each for each in self.marks if each.id in same),
            "column_anchors": tuple(each for each in self.column_anchors if each[0] in same),
        }

    def choose(self, **values: Any) -> "Workspace":
        """Set options of the pages, by the names that links use.

        >>> Workspace().choose(tree_method="upgma", tree_replicates=100).options.tree.method
        'upgma'
        """
        return self.replace(options=self.options.choose(values))

    def with_settings(self, **changes: Any) -> "Workspace":
        """An epsilon chosen for other distances means nothing, so it returns to the suggestion."""
        settings = self.settings.replace(**changes)
        if "epsilon" not in changes and not settings.measures_like(self.settings):
            settings = settings.replace(epsilon=None)
        return self.replace(settings=settings)

    @property
    def sequences(self) -> Sequences:
        """All that were loaded, the excluded ones too."""
        if self.source is None:
            raise InputError("No sequences are loaded.")
        return sequences_of(self.source)

    @property
    def steps(self) -> tuple[str, ...]:
        """Sentences for the methods on how the sequences were prepared."""
        latest = [self.search.method] if self.search else []
        cleaned = [f"Beforehand, we left out {each.describe()}." for each in self.cleanings]
        return *self.earlier_steps, *(k for k in latest if k not in self.earlier_steps), *cleaned

    @property
    def reasons(self) -> dict[str, Dropped]:
        """Why a clean-up excluded each id. Those excluded by hand have none."""
        return {each.id: each for cleaning in self.cleanings for each in cleaning.dropped}

    @property
    def class_source(self) -> str:
        """What new sequences are assigned to, in words."""
        sources = {"clusters": "the clusters", "groups": "the named groups", "none": "the family"}
        column = self.colouring.removeprefix(LABEL_PREFIX)
        return sources.get(self.colouring, f"the labels in the column {column}")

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
        return usual_reference(self.included)

    @property
    def reference_id(self) -> str:
        return self.included.ids[self.reference_row]

    def numbering(self, id: str | None = None) -> Numbering:
        """The own numbers of a sequence's residues; by default, the reference's.

        They count on from its entry in `first_numbers`, or else follow the range in its name. A
        reference with neither takes the numbers of a structure of the same protein, and with
        `numbered_by_structure` those of any structure that matches it, in place of its name's.
        """
        record = self.sequences[self.reference_id if id is None else id]
        first, insisting = self.first_numbers.get(record.id), self.numbered_by_structure
        if self.structure and first is None and record.id == self.reference_id:
            return structure_numbering(self.structure.data, self.chain, record, insisting)
        return Numbering.of(record, first)

    @cached_property
    def numberings(self) -> Numberings:
        """`numbering` for any record, as figures and tables take it."""
        names = sorted({self.reference_id, *self.first_numbers.keys() & self.sequences.ids})
        own = map(self.numbering, names)
        return Numberings(tuple(each for each in own if each.source in ("typed", "structure")))

    def with_first_residue(self, number: int | None, id: str | None = None) -> "Workspace":
        """Number a sequence, by default the reference, on from `number`. None undoes that."""
        record = self.sequences[self.reference_id if id is None else id]
        others = {name: first for name, first in self.first_numbers.items() if name != record.id}
        if number is not None:
            others[record.id] = int(Numbering.of(record, number).numbers[0])
        return self.replace(first_numbers=others)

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
            values = self.labels.join(self.sequences, column).values
            pairs = zip(self.sequences.ids, values, strict=True)
            return label_grouping(column, ids, {name: value for name, value in pairs if value})
        return Grouping.whole(ids)

    def grouping(self, run: Analysis) -> Grouping:
        """How sequences are grouped and coloured. Only clusters need computing."""
        if self.colouring == "clusters":
            return Grouping.of_clusters(run.clusters.named(self.cluster_names))
        return self.chosen_groups

    def analysis(self, store: Store | None = None) -> Analysis:
        return Analysis(self.included, self.settings, store=store, edited=self.edited)

    @property
    def edits(self) -> Edits | None:
        return self.kept_edits if self.keeps_alignment else self.own_edits

    @cached_property
    def edited(self) -> Editor | None:
        """None unless a hand edit is in force."""
        if self.source is None or not (self.edits and self.edits.done):
            return None
        source = self.source if self.keeps_alignment else self.sequences
        return Editor(source, self.edits, self.excluded)

    def editor(self, store: Store | None = None) -> Editor:
        """The alignment as it now is, to edit and hand to `with_edits`."""
        run = self.analysis(store)
        if editor := run.editor:
            return editor
        if isinstance(self.source, Alignment) and not self.realign:
            return Editor.of_kept(self.source, self.excluded).resuming(self.edits)
        return Editor.of_computed(self.sequences, run.alignment, self.settings).resuming(self.edits)

    def with_edits(self, edits: Edits) -> "Workspace":
        """From the first edit on, neither epsilon nor the model changes the alignment."""
        if len(edits.columns) != self.sequences.offsets[-1]:
            raise InputError("These edits are of other sequences. Begin with workspace.editor().")
        return self.replace(**{"kept_edits" if self.keeps_alignment else "own_edits": edits})

    def selected_columns(self, alignment: Alignment) -> tuple[int, ...]:
        """Where the selection lies in this alignment, in order."""
        return columns_at(self.column_anchors, alignment)

    def anchors_of(self, alignment: Alignment, columns: Iterable[int]) -> tuple[Anchor, ...]:
        return anchors_at(columns, alignment, self.reference_id)

    def with_columns(self, alignment: Alignment, columns: Iterable[int]) -> "Workspace":
        """Select columns. The stretch whose evidence is traced moves to them."""
        selected = self.replace(column_anchors=self.anchors_of(alignment, columns))
        return selected.choose(alignment_window_start=None, alignment_window_width=None)

    def with_cleaning(self, cleaning: Cleaning) -> "Workspace":
        """Exclude what it leaves out, and keep the reasons. The reference stays the reference."""
        if not cleaning.ids <= self.rows.keys() - {self.reference_id}:
            raise InputError(
                "This clean-up is of other sequences, or leaves out the reference. Make it with "
                "clean_up(workspace)."
            )
        changes = {
            "excluded": self.excluded | cleaning.ids,
            "cleanings": (*self.cleanings, cleaning),
        }
        cleaned = self.replace(**changes)
        if cleaned.reference_id == self.reference_id:
            return cleaned
        return self.replace(**changes, reference=self.reference_id)

    def without_cleaning(self) -> "Workspace":
        """Undo the latest clean-up. Other exclusions stay."""
        latest = self.cleanings[-1].ids if self.cleanings else frozenset()
        return self.replace(excluded=self.excluded - latest)

    def with_cluster_name(self, name: str, ids: Iterable[str]) -> "Workspace":
        """Name these members of a cluster, in place of the one name that they had, or with an
        empty `name`, forget it. Several named clusters keep their names inside a larger one."""
        return self.replace(cluster_names=name_cluster(self.cluster_names, name, ids, self.rows))

    def with_group(self, name: str, ids: Iterable[str]) -> "Workspace":
        """Add or redefine a group. A sequence is in one group at most, so its members move."""
        return self.replace(groups=name_group(self.groups, name, ids))
