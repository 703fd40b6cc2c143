"""What an alignment says about each substitution in the reference."""

from dataclasses import dataclass

import numpy as np

from pha_core.coevolution.pairs import PairTables
from pha_core.coevolution.target import Target
from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.types.alignment import GAP_CODE

# In effective sequences. Close relatives share the reference's function and distant ones only its
# fold, and no one cut-off suits every family.
CIRCLES = (16, 64, 256)
_UNMATCHED = 10  # residues added to each row's length, so that a scrap is not the closest relative
_REMOTE, _CLOSE = 0.15, 0.5  # identities at which a relative counts for nothing, and in full


@dataclass(frozen=True)
class Relatives:
    """The distinct rows of a target, the most like the reference first.

    `weights` add up to the effective depth. `votes` are their square roots: near-copies are not
    independent, but each still shows a substitution that was tolerated.
    """

    codes: Ints
    weights: Floats
    closeness: Floats
    is_reference: Bools

    @classmethod
    def of(cls, target: Target) -> "Relatives":
        rows = np.ascontiguousarray(target.codes, np.uint8)
        keys = rows.view(f"V{target.width}").ravel()
        _, firsts, copy_of = np.unique(keys, return_index=True, return_inverse=True)
        codes, weights = rows[firsts], np.bincount(copy_of, target.weights).astype(float)
        filled = codes != GAP_CODE
        matches = (filled & (codes == rows[target.reference])).sum(axis=1)
        identity = matches / (filled.sum(axis=1) + _UNMATCHED)
        order = np.argsort(-identity, kind="stable")
        closeness = np.interp(identity[order], [_REMOTE, _CLOSE], [0, 1])
        return cls(codes[order], weights[order], closeness, order == copy_of[target.reference])

    @property
    def votes(self) -> Floats:
        return np.sqrt(self.weights)

    def support(self) -> Floats:
        """For each column, how many close relatives the other rows are worth."""
        return self._tally(self.votes * self.closeness * ~self.is_reference)

    def depths(self) -> Floats:
        """For each column, the effective depth of the rows that have a residue in it."""
        return self._tally(self.weights)

    def profile(self, prior: Floats) -> Floats:
        """Log-frequencies, columns by amino acids, up to a constant for each column.

        They are averaged over `CIRCLES` of the nearest rows that have a residue in the column.
        `prior` counts as one more sequence in each.
        """
        logs, votes = np.zeros(prior.shape), self.votes
        for column, letters in enumerate(self.codes.T):
            weights = self.weights * (letters != GAP_CODE)
            nearer = weights.cumsum() - weights
            for size in CIRCLES:
                stop = np.searchsorted(nearer, size - 1e-9)
                counts = np.bincount(letters[:stop], votes[:stop], GAP_CODE + 1)[:GAP_CODE]
                logs[column] += np.log(counts + prior[column])
        return logs / len(CIRCLES)

    def _tally(self, per_row: Floats) -> Floats:
        return np.array([per_row[letters != GAP_CODE].sum() for letters in self.codes.T])


def potts_fields(couplings: PairTables, biases: Floats, codes: Ints) -> Floats:
    """The log-probability of each amino acid in each column, up to a constant for the column,
    while all other columns keep their `codes`."""
    first, second = np.triu_indices(couplings.width)
    pairs, fields = np.arange(len(first)), biases.astype(float)
    np.add.at(fields, first, couplings.tables[pairs, :, codes[second]])
    np.add.at(fields, second, couplings.tables[pairs, codes[first], :])
    return fields[:, :GAP_CODE]
