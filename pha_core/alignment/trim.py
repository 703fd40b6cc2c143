"""Keep the columns worth trusting, and account for every residue in the others."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pha_core.errors import SettingsError, UnavailableError
from pha_core.runtime.arrays import Bools, read_only
from pha_core.types.alignment import Alignment
from pha_core.wording import listing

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
        cut = Alignment.from_mask(replace(whole.sequences, residues=tuple(rows)), whole.filled)
        if whole.confidence is not None:
            cut = replace(cut, confidence=whole.confidence[whole.residue_columns >= 0])
        return replace(cut, guideposts=whole.guideposts)

    def for_format(self, format: str) -> Alignment:
        """What a trimmed file in this format holds. Show `notice` with it."""
        return self.whole if format == _LOSSLESS_FORMAT else self.cut()

    def notice(self, format: str) -> str:
        fate = (
            "stay in the file, unaligned, so every row is still its whole sequence"
            if format == _LOSSLESS_FORMAT
            else "are left out, so rows are no longer whole sequences (A3M keeps them)"
        )
        return (
            f"Trimming keeps {self.whole.width:,} of {self.source.width:,} columns. "
            f"{self.residues_outside:,} of {self.source.sequences.offsets[-1]:,} residues {fate}."
        )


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
