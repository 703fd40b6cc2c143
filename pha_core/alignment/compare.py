"""How far one alignment reproduces another of the same sequences, and where it does not."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pha_core.errors import InputError, UnavailableError
from pha_core.runtime.arrays import Bools, Floats, Ints, read_only
from pha_core.types.alignment import Alignment
from pha_core.types.frames import counting, table
from pha_core.wording import listing

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """`sp` is the share of the reference's residue pairs that `test` also pairs, and `tc` the
    share of its columns of two or more residues that `test` keeps whole.

    The arrays have one value per residue of `test`. They count the residues of the reference's
    rows that it is paired with: by the test, by the reference, and by both. All three are 0 where
    `judged` is false: in an unscored column, or in a row that the reference lacks.
    """

    test: Alignment
    sp: float
    tc: float
    judged: Bools
    test_partners: Ints
    reference_partners: Ints
    shared_partners: Ints

    def __repr__(self) -> str:
        return f"<Comparison: SP {self.sp:.3f}, TC {self.tc:.3f}, precision {self.precision:.3f}>"

    def to_frame(self) -> "pd.DataFrame":
        """For each column of the test, from 1: its `agreement`, and the pairs behind that."""
        sides = {
            "test_pairs": self.test_partners,
            "reference_pairs": self.reference_partners,
            "shared_pairs": self.shared_partners,
        }
        pairs = {name: self.test.spread(each, 0).sum(axis=0) / 2 for name, each in sides.items()}
        return table("column", counting(self.test.width), agreement=self.column_agreement, **pairs)

    @property
    def precision(self) -> float:
        """The share of the test's pairs that the reference also has; 1 if it makes none."""
        total = self.test_partners.sum()
        return float(self.shared_partners.sum() / total) if total else 1.0

    @cached_property
    def residue_agreement(self) -> Floats:
        """Of a residue's partners in either alignment, the share in both. NaN where not judged."""
        shares = np.where(self._either > 0, self.shared_partners / np.maximum(self._either, 1), 1)
        return read_only(np.where(self.judged, shares, np.nan))

    @cached_property
    def column_agreement(self) -> Floats:
        """The same for each column of the test; NaN where neither alignment pairs anything."""
        shared, either = (
            self.test.spread(counts, 0).sum(axis=0)
            for counts in (self.shared_partners, self._either)
        )
        return read_only(np.where(either > 0, shared / np.maximum(either, 1), np.nan))

    def disputed(self, below: float = 0.8) -> list[tuple[int, int, float]]:
        """Runs of test columns that agree less than this: start, stop and mean agreement."""
        agreement = self.column_agreement
        runs = np.flatnonzero(np.diff(agreement < below, prepend=False, append=False))
        return [(a, b, float(agreement[a:b].mean())) for a, b in runs.reshape(-1, 2).tolist()]

    @cached_property
    def _either(self) -> Ints:
        return np.asarray(self.test_partners + self.reference_partners - self.shared_partners)


def compare(test: Alignment, reference: Alignment, scored: Bools | None = None) -> Comparison:
    """Score `test` on the `scored` columns of `reference`, or on all of them.

    Rows are matched by id, in any order, and `test` may have more. Insertions pair with nothing.

    >>> from pha_core import parse_alignment
    >>> mine = parse_alignment(">a\\nMKVLAG\\n>b\\nMK-LAG\\n")
    >>> compare(mine, parse_alignment(">a\\nMKVLAG\\n>b\\nM-KLAG\\n"))
    <Comparison: SP 0.800, TC 0.800, precision 0.800>
    """
    if scored is not None and scored.shape != (reference.width,):
        raise InputError("The scored columns need one flag for each column of the reference.")
    residues = _matching_residues(test, reference)
    theirs = reference.residue_columns
    if scored is not None:
        counted = (theirs >= 0) & scored[theirs]
        present = test.residue_columns[residues]
        mine, theirs, residues = present[counted], theirs[counted], residues[counted]
    else:
        present = mine = test.residue_columns[residues]
    in_test = np.where(mine >= 0, np.bincount(present + 1)[mine + 1] - 1, 0)
    in_reference = _partners(theirs)
    in_both = _partners(np.where(mine >= 0, theirs.astype(np.int64) * test.width + mine, -1))
    paired = in_reference > 0
    if not paired.any():
        raise UnavailableError("The reference pairs no residues, so there is nothing to compare.")
    whole = np.unique(theirs[paired & (in_both == in_reference)])

    def per_residue(values: np.ndarray) -> np.ndarray:
        laid_out = np.zeros(test.sequences.offsets[-1], values.dtype)
        laid_out[residues] = values
        return read_only(laid_out)

    return Comparison(
        test,
        float(in_both.sum() / in_reference.sum()),
        len(whole) / len(np.unique(theirs[paired])),
        *map(per_residue, (np.ones(len(residues), bool), in_test, in_reference, in_both)),
    )


def _partners(columns: Ints) -> Ints:
    """How many others share each residue's column; none where that is negative."""
    _, inverse, sizes = np.unique(columns, return_inverse=True, return_counts=True)
    return np.where(columns >= 0, sizes[inverse] - 1, 0)


def _matching_residues(test: Alignment, reference: Alignment) -> Ints:
    """The number in `test` of each residue of `reference`."""
    row_of = {name: row for row, name in enumerate(test.ids)}
    if missing := [name for name in reference.ids if name not in row_of]:
        verb = "are" if len(missing) > 1 else "is"
        raise InputError(
            f"Sequence {listing(missing, 1)} {verb} in the reference alignment but not in the one "
            "it is compared with. Rows are matched by id, the first word of the header."
        )
    rows = [row_of[name] for name in reference.ids]
    for row, theirs in zip(rows, reference.sequences.residues, strict=True):
        if (mine := test.sequences.residues[row]) != theirs:
            raise InputError(
                f"Sequence {test.ids[row]} is not the same in the two alignments: "
                f"{_difference(mine, theirs)}. Both must hold the same whole sequences."
            )
    offsets, lengths = reference.sequences.offsets, reference.sequences.lengths
    shifts = np.repeat(test.sequences.offsets[rows] - offsets[:-1], lengths)
    return np.arange(offsets[-1]) + shifts


def _difference(mine: str, theirs: str) -> str:
    if len(mine) != len(theirs):
        return f"it has {len(mine)} residues, but {len(theirs)} in the reference alignment"
    at = next(at for at in range(len(mine)) if mine[at] != theirs[at])
    return f"residue {at + 1} is {mine[at]}, but {theirs[at]} in the reference alignment"
