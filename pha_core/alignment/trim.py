"""Keep the columns worth trusting, and account for every residue in the others."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pha_core.errors import SettingsError, UnavailableError
from pha_core.formats.ids import first_word, unique_ids
from pha_core.formats.writing import match_columns
from pha_core.runtime.arrays import Bools, Ints, read_only
from pha_core.types.alignment import Alignment
from pha_core.types.annotations import Annotations, select_marks
from pha_core.types.numbering import named_range, split_range
from pha_core.types.sequences import Record, Sequences
from pha_core.wording import listing, shorten

HELP = {
    "min_confidence": "Trim columns whose mean confidence is below this, from 0 to 1.",
    "max_gaps": "Trim columns in which more than this share of the rows is a gap, from 0 to 1.",
}
# The one format that can hold a residue outside every column.
_LOSSLESS_FORMAT = "a3m"


@dataclass(frozen=True, eq=False)
class Trimming:
    """`kept` flags the columns of `source` that stay."""

    source: Alignment
    kept: Bools

    @cached_property
    def whole(self) -> Alignment:
        """The kept columns of the whole sequences: all other residues are insertions."""
        return self.source.select_columns(self.kept)

    @property
    def residues_outside(self) -> int:
        return int(self.source.sequences.offsets[-1] - self.whole.filled.sum())

    def cut(self) -> Alignment:
        """The kept columns alone, as tree programs want them. Rows are no longer whole."""
        whole = self.whole
        if len(emptied := np.flatnonzero(~whole.filled.any(axis=1))):
            names = listing((whole.ids[row] for row in emptied), 1)
            raise UnavailableError(
                f"Trimming leaves no residue of {names}. Trim less, "
                "exclude such sequences, or write A3M, which keeps every residue."
            )
        rows = (row.tobytes().decode("ascii").replace("-", "") for row in whole.letters)
        ids, old = self.ids, whole.sequences
        headers = (
            header if new == name else f"{new} {header[len(first_word(header)) :].strip()}".strip()
            for name, new, header in zip(old.ids, ids, old.headers, strict=True)
        )
        cut = Alignment.from_mask(
            Sequences(ids, tuple(headers), tuple(rows), old.notices), whole.filled
        )
        if whole.confidence is not None:
            cut = replace(cut, confidence=whole.confidence[whole.residue_columns >= 0])
        return replace(cut, guideposts=whole.guideposts, annotations=self._cut_annotations())

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """The ids of the cut rows. A range, as in NAME/25-272, follows the cut or is removed."""
        rows = zip(self.source.sequences, self.whole.index, strict=True)
        return unique_ids([_cut_name(record, index[index >= 0]) for record, index in rows])

    def _cut_annotations(self) -> Annotations:
        notes, rows = self.whole.annotations, {name: k for k, name in enumerate(self.source.ids)}
        residues = []
        for track in notes.residues:
            index = self.whole.index[rows[track.id]]
            marks = select_marks(track.marks, index[index >= 0])
            residues.append(replace(track, id=self.ids[rows[track.id]], marks=marks))
        sequences = (
            (self.ids[rows[name]], feature, text) for name, feature, text in notes.sequences
        )
        return replace(notes, sequences=tuple(sequences), residues=tuple(residues))

    def for_format(self, format: str) -> Alignment:
        """What a trimmed file in this format holds. Show `notice` with it."""
        return self.whole if format == _LOSSLESS_FORMAT else self.cut()

    def notice(self, format: str, reference_row: int = 0) -> str:
        """An A3M has only the columns of its reference, so only those are counted."""
        total = self.source.sequences.offsets[-1]
        if format == _LOSSLESS_FORMAT:
            before, after = (
                match_columns(each, reference_row) for each in (self.source, self.whole)
            )
            return (
                f"Trimming keeps {after.sum():,} of the {before.sum():,} match columns of "
                f"{shorten(self.source.ids[reference_row])}. "
                f"{total - self.whole.filled[:, after].sum():,} of {total:,} residues stay in the "
                "file, unaligned, so every row is still its whole sequence."
            )
        return (
            f"Trimming keeps {self.whole.width:,} of {self.source.width:,} columns. "
            f"{self.residues_outside:,} of {total:,} residues are left out, so rows are no longer "
            f"whole sequences (A3M keeps them).{self._renaming()}"
        )

    def _renaming(self) -> str:
        changed = [
            pair for pair in zip(self.source.ids, self.ids, strict=True) if len(set(pair)) > 1
        ]
        moved = [new for _, new in changed if split_range(new)[1]]
        lost = [old for old, new in changed if not split_range(new)[1]]
        sentences = {
            f" Ranges in names follow the cut ends: {listing(moved, 3)}.": moved,
            f" No range describes what is left of {listing(lost, 3)}, so it is removed.": lost,
        }
        return "".join(sentence for sentence, names in sentences.items() if names)


def _cut_name(record: Record, kept: Ints) -> str:
    stem, numbers = named_range(record)
    if not numbers or len(kept) == len(record):
        return record.id
    if len(kept) and kept[-1] - kept[0] + 1 == len(kept):
        return f"{stem}/{numbers[kept[0]]}-{numbers[kept[-1]]}"
    return stem


def trim(alignment: Alignment, min_confidence: float = 0.0, max_gaps: float = 1.0) -> Trimming:
    """Keep the columns that pass both limits. A column exactly at a limit passes."""
    for name, value in ("min_confidence", min_confidence), ("max_gaps", max_gaps):
        if not 0 <= value <= 1:
            raise SettingsError(f"{name} must be a number from 0 to 1, not {value!r}.")
    kept = (~alignment.filled).sum(axis=0) / len(alignment) <= max_gaps
    if min_confidence > 0:
        if alignment.column_confidence is None:
            raise UnavailableError(
                "This alignment was not made by PHA and has no confidence. Trim it by gaps."
            )
        kept &= alignment.column_confidence.round(6) >= min_confidence
    if not kept.any():
        raise UnavailableError(
            "No column passes these limits. Lower the confidence or allow more gaps."
        )
    return Trimming(alignment, read_only(kept))
