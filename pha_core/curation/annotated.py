"""An alignment with all that is known about its residues, as tracks and as files."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pha_core.alignment import tracks as laying
from pha_core.alignment.trim import Trimming
from pha_core.coevolution.shape import Shape
from pha_core.formats.writing import format_alignment
from pha_core.types.alignment import Alignment
from pha_core.types.annotations import Annotations, ResidueTrack, select_marks
from pha_core.types.frames import counting, table
from pha_core.types.numbering import BY_NAME, Numberings, split_range
from pha_core.types.sequences import Sequences
from pha_core.types.tracks import (
    BURIAL,
    COIL,
    Feature,
    Track,
    colour_of,
)
from pha_core.wording import listing

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Tracks:
    """The tracks of an alignment, from the top. `tracks["Burial"]` is one of them.

    They come from the annotation of `source`, which is the alignment as it was read; from the
    `shape` of the `reference` in a structure; and from `given` features and marks.
    """

    alignment: Alignment
    reference: str
    source: Alignment | None = None
    shape: Shape | None = None
    given: tuple[Feature, ...] = ()
    numbers: Numberings = BY_NAME

    def __iter__(self) -> Iterator[Track]:
        return iter(self._laid.values())

    def __len__(self) -> int:
        return len(self._laid)

    def __getitem__(self, name: str) -> Track:
        return self._laid[name]

    def __repr__(self) -> str:
        return f"<Tracks: {listing(self._laid) or 'none'}>"

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        """Those of the rows that are here, whatever they came from."""
        read = laying.stockholm_features(self.source) if self.source else []
        rows = set(self.alignment.ids)
        return tuple(each for each in dict.fromkeys([*read, *self._own]) if each.id in rows)

    def to_frame(self) -> "pd.DataFrame":
        """What each track says about each column, from 1."""
        notes = {each.name: each.notes() if each.values is None else each.values for each in self}
        frame = table("column", counting(self.alignment.width), **notes)
        return frame.rename(columns={"column": "column (track)"})

    def feature_table(self) -> "pd.DataFrame":
        """In the proteins' own numbers. It can be read again as a table of features."""
        import pandas as pd

        sequences = self.alignment.sequences
        own = {name: self.numbers(sequences[name]).texts for name in {k.id for k in self.features}}
        rows = [
            (k.id, own[k.id][k.start], own[k.id][k.stop - 1], k.kind, k.label)
            for k in self.features
        ]
        return pd.DataFrame(rows, columns=["id", "start", "end", "type", "label"])

    @cached_property
    def annotated(self) -> Alignment:
        """The alignment with every track among its `annotations`, as Stockholm holds them."""
        alignment, notes = self.alignment, self.alignment.annotations
        if self.source:
            columns = tuple(laying.carried_marks(alignment, self.source).items())
            notes = replace(self.source.annotations.select_rows(alignment.ids), columns=columns)
        if alignment.confidence is not None:  # the file's are of another alignment
            notes = notes.without_confidence()
        notes = self._with_own(notes)
        return (
            alignment if notes == alignment.annotations else replace(alignment, annotations=notes)
        )

    def to_stockholm(self) -> str:
        return format_alignment(self.annotated, "sto")

    def to_jalview(self, trimming: Trimming | None = None) -> str:
        """A features file for the alignment in Jalview, or for what `trimming` cuts from it."""
        ids = dict(zip(self.alignment.ids, (trimming or self.alignment).ids, strict=True))
        rows = {name: row for row, name in enumerate(ids)}
        stems = Counter(split_range(name)[0] for name in ids.values())
        kinds, lines = {}, []
        for each, score in self._for_jalview():
            row = rows[each.id]
            if trimming:
                index = trimming.whole.index[row]
                if not (cut := each.cut_to(each.id, index[index >= 0])):
                    continue
                each = cut
            # Jalview takes any range off a name, and counts on from its start.
            stem, named = split_range(ids[each.id])
            first, kind = 1 if named is None else named.start, _plain(each.kind)
            owner = (stem, -1) if stems[stem] == 1 else ("ID_NOT_SPECIFIED", row)
            if each.state:
                kind = each.label
            kinds[kind] = "ffffff|4d5560|absolute|0|1" if score else colour_of(kind)[1:]
            joined = each.kind.lower() == "disulfide bond"  # the one bond that it knows
            for piece in [range(each.start, each.stop)] if joined else each.pieces:
                ends = first + piece.start, first + piece.stop - 1
                lines.append((_plain(each.label) or kind, *owner, *ends, kind, *score))
        return "".join("\t".join(map(str, line)) + "\n" for line in [*kinds.items(), *lines])

    @cached_property
    def _own(self) -> list[Feature]:
        """A structure's secondary structure takes the place of any that is listed."""
        sequences, shape = self.alignment.sequences, self.shape
        lengths = dict(zip(sequences.ids, sequences.lengths.tolist(), strict=True))
        folded = laying.structure_features(shape.id, shape.states) if shape else []
        taken = {(each.id, each.kind) for each in folded}
        given = (each for each in self.given if (each.id, each.kind) not in taken)
        return [each for each in (*folded, *given) if each.stop <= lengths.get(each.id, 0)]

    @cached_property
    def _laid(self) -> dict[str, Track]:
        alignment, shape = self.alignment, self.shape
        laid = (
            laying.stockholm_tracks(alignment, self.source, self.reference) if self.source else []
        )
        laid = laying.feature_tracks(alignment, self.features, self.reference) + laid
        if shape and shape.id in alignment.ids and not np.isnan(shape.burial).all():
            row, origin = alignment.row_of(shape.id), f"chain {shape.chain} of the structure"
            laid.append(laying.value_track(alignment, row, BURIAL, shape.burial, origin))
        order = ("structure", "values", "letters", "spans", "marks")
        return {each.name: each for each in sorted(laid, key=lambda each: order.index(each.kind))}

    def _with_own(self, notes: Annotations) -> Annotations:
        """A `#=GR` line for each kind of feature of each row, and a `#=GS` line for each label."""
        sequences, labels = self.alignment.sequences, []
        lines = {(each.id, each.feature): each for each in notes.residues}
        marks: dict[tuple[str, str], list[str]] = {}
        for each in self._own:
            record = sequences[each.id]
            key = each.id, "SS" if each.state else laying.line_name(each.kind)
            if key not in marks:
                marks[key] = list(lines[key].marks if key in lines else "." * len(record))
            for piece in each.pieces:
                marks[key][piece.start : piece.stop] = (each.state or "*") * len(piece)
            if each.label and not each.state:
                where = self.numbers(record).span(each.start, each.stop, "-")
                labels.append((each.id, "CC", f"{each.kind} {where}: {each.label}"))
        lines |= {key: ResidueTrack(*key, "".join(each)) for key, each in marks.items()}
        if self.shape and BURIAL in self._laid and self[BURIAL].values is not None:
            tenths = np.nan_to_num(np.minimum((1 - self.shape.burial) * 10, 9), nan=-1).astype(int)
            key = self.shape.id, "SA"
            lines[key] = ResidueTrack(*key, select_marks("0123456789", tenths))
        described = tuple(dict.fromkeys([*notes.sequences, *labels]))
        return replace(notes, sequences=described, residues=tuple(lines.values()))

    def _for_jalview(self) -> Iterator[tuple[Feature, tuple[str, ...]]]:
        """Each with its score, if it has one. What is said of columns goes on the reference."""
        yield from ((each, ()) for each in self.features if each.state != "C")
        if self.reference not in self.alignment.ids:
            return
        index = self.alignment.index[self.alignment.row_of(self.reference)]
        for track in self:
            if track.values is not None:
                for column in np.flatnonzero((index >= 0) & ~np.isnan(track.values)):
                    at, score = int(index[column]), f"{track.values[column]:.2f}"
                    yield Feature(self.reference, at, at + 1, track.name), (score,)
            elif track.source == laying.STOCKHOLM:
                for start, stop, label in track.spans:
                    held = [k for k in index[start:stop].tolist() if k >= 0]
                    if held and label != COIL:
                        yield Feature(self.reference, held[0], held[-1] + 1, track.name, label), ()


def with_annotation_of(source: Sequences | Alignment, realigned: Alignment) -> Alignment:
    """Any Stockholm annotation of `source` follows its residues into their new columns."""
    if isinstance(source, Sequences) or not source.annotations:
        return realigned
    source = replace(source, annotations=source.annotations.without_confidence())
    return Tracks(realigned, source.ids[0], source).annotated


def _plain(text: str) -> str:
    """Jalview would show tags as HTML, and pass over a line that begins with #."""
    return " ".join(text.replace("<", "‹").split()).lstrip("#")
