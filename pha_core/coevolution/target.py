"""The part of an alignment that a contact map is about, and how much evidence it holds."""

from dataclasses import dataclass, replace

import numpy as np

from pha_core.errors import SettingsError, UnavailableError
from pha_core.family.weights import effective_depth, sequence_weights
from pha_core.runtime.arrays import Bools, Floats, Ints, read_only
from pha_core.types.alignment import GAP_CODE, Alignment
from pha_core.types.coverage import spans_of
from pha_core.types.numbering import Numbering
from pha_core.wording import counted

STATES = GAP_CODE + 1
_DEEP, _USABLE = 5.0, 1.0  # effective rows per column
DEEPER_ALIGNMENT = (
    "For a deeper alignment, search a large database with PHA, jackhmmer, HHblits or ColabFold, "
    "or take the Pfam family's full alignment from InterPro."
)


@dataclass(frozen=True, eq=False, repr=False)
class Target:
    """The `columns` in which row `reference` has a residue.

    `weights` has one value per row: 0 for a row with no residue in these columns, such as each
    of the `strangers`, which are of another family than the reference. `own` numbers the
    reference, if its name does not.
    """

    alignment: Alignment
    reference: int
    columns: Ints
    weights: Floats
    strangers: int = 0
    own: Numbering | None = None

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def reference_id(self) -> str:
        return self.alignment.ids[self.reference]

    @property
    def sequence(self) -> str:
        """The whole reference."""
        return self.alignment.sequences.residues[self.reference]

    @property
    def positions(self) -> Ints:
        """Where each column lies in `sequence`."""
        return np.asarray(self.alignment.index[self.reference, self.columns])

    @property
    def numbering(self) -> Numbering:
        return self.own or Numbering.of(self.alignment.sequences[self.reference])

    def numbered(self, numbering: Numbering | None) -> "Target":
        """The same object if its name gives these numbers, so that it is not hashed again."""
        own = numbering if numbering and numbering.source in ("typed", "structure") else None
        return self if own is self.own else replace(self, own=own)

    @property
    def numbers(self) -> np.ndarray:
        """The protein's own number for each column."""
        return self.numbering.cells(self.positions)

    @property
    def codes(self) -> Ints:
        return np.asarray(self.alignment.codes[:, self.columns])

    @property
    def known(self) -> Bools:
        """Which of the `codes` lie between their row's ends. A gap there is a deletion. Past the
        ends a row may just have been cut, and columns that go missing together do not covary."""
        starts, stops = spans_of(self.alignment.filled)
        return np.asarray((starts[:, None] <= self.columns) & (self.columns < stops[:, None]))

    @property
    def depth(self) -> float:
        return effective_depth(self.weights)

    @property
    def depth_per_column(self) -> float:
        return self.depth / self.width

    @property
    def is_shallow(self) -> bool:
        return self.depth_per_column < _USABLE

    @property
    def varies(self) -> bool:
        codes = self.codes
        return bool(((codes != codes[self.reference]) & self.known)[self.weights > 0].any())

    @property
    def verdict(self) -> str:
        """How far coevolution can be trusted here."""
        if self.is_shallow:
            return (
                "Too shallow for coevolution alone, which needs about one effective sequence per "
                "column to be useful and five to be reliable."
            )
        if self.depth_per_column < _DEEP:
            return "Deep enough for the strongest coevolving pairs; weaker ones are mostly noise."
        return "Deep enough for coevolution to be reliable."

    @property
    def summary(self) -> str:
        whole = len(self.sequence)
        covered = f"{self.width:,} of the" if self.width < whole else "all"
        rows = counted(len(self.weights) - self.strangers, "row")
        if self.strangers:
            rows += f", without {self.strangers:,} that seem unrelated to the reference"
        return (
            f"Effective depth {self.depth:,.0f} from {rows}; the map covers {covered} {whole:,} "
            "residues of the reference."
        )

    def labels(self) -> list[str]:
        """Such as K27, in the protein's own numbers."""
        return list(map(self.numbering.label, self.positions.tolist()))

    def residues_in(self, span: range) -> range:
        """The residues of the reference that lie in these columns of the alignment."""
        inside = self.positions[(self.columns >= span.start) & (self.columns < span.stop)]
        return range(inside[0], inside[-1] + 1)

    def pair_counts(self, first: int, second: int) -> Ints:
        """Of the rows that reach these two of the target's columns, how many show each pair of
        states there."""
        pair = replace(self, columns=self.columns[[first, second]])
        left, right = pair.codes[pair.known.all(axis=1)].T.astype(np.int64)
        return np.bincount(left * STATES + right, minlength=STATES**2).reshape(STATES, STATES)


def target_columns(alignment: Alignment, reference: int, span: range | None = None) -> Ints:
    """The reference's columns, within `span` of the alignment's columns if that is given."""
    if not 0 <= reference < len(alignment):
        raise SettingsError(f"reference must be a row from 0 to {len(alignment) - 1}.")
    columns = np.flatnonzero(alignment.filled[reference])
    if span is not None:
        if not 0 <= span.start < span.stop <= alignment.width:
            raise SettingsError(
                f"The column range must run upwards within 1-{alignment.width}, "
                f"not {span.start + 1}-{span.stop}."
            )
        columns = columns[(columns >= span.start) & (columns < span.stop)]
    if len(columns) < 2:
        raise UnavailableError(
            f"The reference {alignment.ids[reference]} has fewer than two residues in these "
            "columns. Choose another reference or a wider range."
        )
    return read_only(columns)


def choose_target(alignment: Alignment, reference: int = 0, span: range | None = None) -> Target:
    columns = target_columns(alignment, reference, span)
    present = alignment.filled[:, columns].any(axis=1)
    strangers = alignment.coverage.families != alignment.coverage.families[reference]
    weights = np.zeros(len(alignment))
    weights[present] = sequence_weights(alignment.codes[:, columns][present])
    return Target(alignment, reference, columns, read_only(weights), int(strangers.sum()))


def span_of(alignment: Alignment, reference: int, residues: range) -> range:
    """The columns from the first of these residues of the reference to the last."""
    positions = alignment.index[reference]
    columns = np.flatnonzero((positions >= residues.start) & (positions < residues.stop))
    if len(columns) < 2:
        raise UnavailableError("The range holds fewer than two aligned residues. Widen it.")
    return range(columns[0], columns[-1] + 1)
