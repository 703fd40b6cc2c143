"""A sequence with no close relative is laid against what many rows have in each column."""

from functools import cached_property

import numpy as np

from pha_core.alignment.engine.following import letter_votes
from pha_core.alignment.engine.merging import Votes
from pha_core.pairs.hits import concatenate, sparse_hits
from pha_core.pairs.letter_posterior import LETTER_COUNT, Columns, profile_posterior
from pha_core.pairs.posterior import MOST_CELLS
from pha_core.runtime.arrays import Floats, Ints, numbers_in, offsets_of, spread_over
from pha_core.types.sequences import Sequences, letters_of

FEWEST_ROWS = 50  # fewer know less than the model does, and are soon embedded
_MOST_ROWS, _NEAREST = 1024, 8
_LEAST_SHARE = 0.3  # of the fullest column
_FOCUS = 20  # a row's weight grows as the exponential of this times its identity
_LEAST_AGREEMENT, _LEAST_BITS = 0.6, 25
_DOUBT, _LONGEST_DOUBT = 0.25, 25  # such a run may be a part that only the model can place


class FamilyProfile:
    """Of some `rows` of `sequences`, whose residues have `columns`, or -1."""

    def __init__(self, sequences: Sequences, rows: Ints, columns: Ints) -> None:
        self._sequences, self._every_column = sequences, columns
        self._rows = spread_over(rows, _MOST_ROWS)
        residues = numbers_in(sequences.offsets, self._rows)
        owners = np.repeat(np.arange(len(self._rows)), sequences.lengths[self._rows])
        held = columns[residues] >= 0
        self._residues, self._owners = residues[held], owners[held]
        self._columns, self._letters = columns[self._residues], sequences.letters[self._residues]
        self._width = int(columns.max()) + 1
        self._members = np.zeros(self._width, np.int32)  # a residue of each column, to vote for
        self._members[self._columns] = self._residues

    def votes(self, row: int) -> Votes | None:
        """Those of the rows most like it, as a profile and one by one; None unless they agree."""
        letters = letters_of(self._sequences, row)
        if not (first := self._meet(letters, self._whole)):
            return None
        identities = self._identities(letters, first[0])
        focused = self._weighted(self._weights * np.exp(_FOCUS * identities))
        if not (second := self._meet(letters, focused)) or second[1] < _LEAST_BITS:
            return None
        nearest = self._rows[np.argsort(-identities, kind="stable")[:_NEAREST]].tolist()
        own, theirs, weights = concatenate([second[0], letter_votes(self._sequences, row, nearest)])
        weights /= 2
        agreement = self._likeliest((own, theirs, weights), len(letters))[1]
        steps = np.diff(np.flatnonzero(agreement > _DOUBT), prepend=-1, append=len(letters))
        plain = agreement.mean() >= _LEAST_AGREEMENT and steps.max() <= _LONGEST_DOUBT
        return (own, theirs, weights) if plain else None

    def _meet(self, letters: Ints, profile: tuple[Ints, Columns]) -> tuple[Votes, float] | None:
        """The votes, and the score in bits."""
        kept, columns = profile
        if len(letters) * len(kept) > MOST_CELLS:
            return None
        probabilities, bits = profile_posterior(letters, columns)
        own, places, weights = sparse_hits(probabilities, 0, 0)
        return (own, self._members[kept[places]], weights), bits

    def _likeliest(self, votes: Votes, length: int) -> tuple[Ints, Floats]:
        """For each residue, the column with most votes, and their weight."""
        own, theirs, weights = votes
        cells, which = np.unique(
            own * np.int64(self._width + 1) + self._every_column[theirs] + 1, return_inverse=True
        )
        sums = np.bincount(which, weights) * (cells % (self._width + 1) > 0)
        order = sums.argsort(kind="stable")
        own, columns = np.divmod(cells[order], self._width + 1)
        best, weight = np.full(length, -1), np.zeros(length)
        best[own], weight[own] = columns - 1, sums[order]
        return best, weight

    def _identities(self, letters: Ints, votes: Votes) -> Floats:
        laid = np.zeros(self._width + 1, np.uint8)
        laid[self._likeliest(votes, len(letters))[0]] = letters
        same = laid[self._columns] == self._letters
        return np.bincount(self._owners[same], minlength=len(self._rows)) / len(letters)

    @cached_property
    def _weights(self) -> Floats:
        """Henikoff's, over the full columns: a row counts for more where its letters are rare."""
        cells = self._columns * LETTER_COUNT + self._letters
        counts = np.bincount(cells, minlength=self._width * LETTER_COUNT)
        kinds = (counts.reshape(self._width, -1) > 0).sum(axis=1)
        sizes = np.bincount(self._columns)
        shares = (sizes / sizes.max() / kinds[: len(sizes)].clip(1))[self._columns] / counts[cells]
        return _sums(self._owners, shares, len(self._rows))

    @cached_property
    def _whole(self) -> tuple[Ints, Columns]:
        return self._weighted(self._weights)

    def _weighted(self, row_weights: Floats) -> tuple[Ints, Columns]:
        """The columns that enough of the weight fills, and what they hold."""
        weights = row_weights[self._owners]
        sizes = np.bincount(self._columns, weights)
        full = sizes > _LEAST_SHARE * sizes.max()
        kept, inside = np.flatnonzero(full), np.flatnonzero(full[self._columns])
        places = offsets_of(full)[self._columns[inside]]
        weights = weights[inside] / sizes[kept][places]
        cells = places * LETTER_COUNT + self._letters[inside]
        shares = _sums(cells, weights, len(kept) * LETTER_COUNT).reshape(len(kept), -1)
        skips = (np.diff(self._residues[inside]) > 1) | (np.diff(places) > 1)
        jumps = np.flatnonzero(skips & (np.diff(self._owners[inside]) == 0))
        leaving, entering = (_sums(places[k], weights[k], len(kept)) for k in (jumps, jumps + 1))
        return kept, Columns(shares, leaving, entering)


def _sums(bins: Ints, weights: Floats, count: int) -> Floats:
    return np.asarray(np.bincount(bins, weights, count), float)
