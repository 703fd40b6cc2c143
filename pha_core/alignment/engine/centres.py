"""Which sequences of a large family are embedded. The letters of the others place them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pha_core.alignment.engine.fragments import leaders_of
from pha_core.distances.fragments import Parents
from pha_core.pairs.letter_posterior import letter_posterior
from pha_core.pairs.posterior import MOST_CELLS
from pha_core.pairs.words import word_table
from pha_core.progress import report
from pha_core.runtime.arrays import Bools, Floats, Ints, read_only
from pha_core.types.coverage import PEPTIDE_BELOW
from pha_core.types.sequences import Sequences, first_copies, letters_of

FEWEST_CENTRES = 48
LEAST_IDENTITY = 0.4
_LEAST_CERTAINTY = 0.85
_LONGEST_DOUBT = 10  # residues in a row that have no likely partner
_CANDIDATES, _BLOCK = 3, 256
_FEWEST_WORDS, _WORDS_PER_RESIDUE = 2, 0.015


@dataclass(frozen=True, eq=False)
class Centres:
    """For each of the `sequences`, `leaders` has the row that it follows, which for a centre is
    itself. `pieces` flags the rows that follow nothing but their parent."""

    sequences: Sequences
    leaders: Ints
    pieces: Bools

    @classmethod
    def everyone(cls, sequences: Sequences) -> "Centres":
        return cls(sequences, read_only(np.arange(len(sequences))), np.zeros(len(sequences), bool))

    @cached_property
    def rows(self) -> Ints:
        return read_only(np.flatnonzero(self.leaders == np.arange(len(self.leaders))))

    @cached_property
    def chosen(self) -> Sequences:
        return self.sequences.select(self.rows) if self.have_followers else self.sequences

    @property
    def have_followers(self) -> bool:
        return len(self.rows) < len(self.leaders)

    @cached_property
    def homes(self) -> Ints:
        """For each sequence, the place in `rows` of the centre that its leaders lead to."""
        roots = self.leaders
        while (roots[roots] != roots).any():
            roots = roots[roots]
        return read_only(np.searchsorted(self.rows, roots))

    @property
    def sizes(self) -> Ints:
        """For each centre, the number of distinct sequences that it stands for."""
        distinct = np.unique(first_copies(self.sequences))
        return np.bincount(self.homes[distinct], minlength=len(self.rows)).clip(1)


def choose_centres(sequences: Sequences, parents: Parents) -> Centres:
    """Longest first, each sequence follows a centre that it plainly pairs with, or becomes one."""
    twins, parent_of = first_copies(sequences), leaders_of(parents, sequences.lengths)
    distinct = twins == np.arange(len(twins))
    pieces = distinct & (parent_of >= 0)
    leaders = np.where(pieces, twins[parent_of], twins)
    ranked = longest_first(sequences, np.flatnonzero(distinct & ~pieces))
    words, centres = word_table(sequences), list[int]()
    identities: dict[int, float] = {}
    for start in range(0, len(ranked), _BLOCK):
        block = ranked[start : start + _BLOCK]
        others = np.append(centres, block).astype(np.int64)
        is_centre = np.arange(len(others)) < len(centres)
        counts = (words[others] @ words[block].T).toarray().T
        for place, (row, shared) in enumerate(zip(block.tolist(), counts, strict=True)):
            report("Choosing the sequences to embed", start + place, len(ranked))
            if found := plain_leader(sequences, row, others, shared * is_centre):
                leaders[row], identities[row] = found
            else:
                centres.append(row)
                is_centre[place - len(block)] = True
    # The vote needs some numbers, and that few cost little.
    promoted = sorted(identities, key=identities.__getitem__)[
        : max(FEWEST_CENTRES - len(centres), 0)
    ]
    leaders[promoted] = promoted
    return Centres(sequences, read_only(leaders), read_only(pieces))


def longest_first(sequences: Sequences, rows: Ints) -> Ints:
    """In an order that the input's order does not change."""
    residues = sequences.residues
    return np.array(sorted(rows, key=lambda row: (-len(residues[row]), residues[row])), np.int64)


def plain_leader(
    sequences: Sequences, row: int, others: Ints, shared: Floats
) -> tuple[int, float] | None:
    """One of the `others` that `row` plainly pairs with, and their identity. Those with the most
    `shared` words are tried."""
    near = np.flatnonzero(shared >= max(_FEWEST_WORDS, _WORDS_PER_RESIDUE * sequences.lengths[row]))
    for other in others[near[np.argsort(-shared[near], kind="stable")[:_CANDIDATES]]].tolist():
        if (identity := _sure_identity(sequences, row, other)) >= LEAST_IDENTITY:
            return other, identity
    return None


def _sure_identity(sequences: Sequences, row: int, centre: int) -> float:
    """The share of `row` that is the same in `centre`, or 0 if letters leave the pairing open.

    A few letters agree by chance, so a short row counts as being as long as a small protein.
    """
    own, theirs = letters_of(sequences, row), letters_of(sequences, centre)
    if len(own) * len(theirs) > MOST_CELLS:
        return 0.0
    probabilities = letter_posterior(own, theirs)
    partners = probabilities.argmax(axis=1)
    certainty = probabilities[np.arange(len(own)), partners]
    steps = np.diff(np.flatnonzero(certainty > 0.5), prepend=-1, append=len(own))
    if certainty.mean() < _LEAST_CERTAINTY or steps.max() - 1 > _LONGEST_DOUBT:
        return 0.0
    return float((certainty * (own == theirs[partners])).sum() / max(len(own), PEPTIDE_BELOW))
