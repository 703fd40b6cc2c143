"""What each column of an alignment holds: frequencies, consensus, information and the PSSM."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import entr, gammaln

from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.runtime.compute import kernel
from pha_core.types.alignment import GAP_CODE
from pha_core.types.coverage import Coverage
from pha_core.types.frames import counting, table
from pha_core.types.sequences import AMINO_ACIDS

if TYPE_CHECKING:
    import pandas as pd
MAX_BITS = float(np.log2(GAP_CODE))
# Share of each of AMINO_ACIDS in proteins at large (Robinson and Robinson 1991), in percent.
_PERCENT = (
    "7.805 1.925 5.364 6.295 3.856 7.377 2.199 5.142 5.744 9.019 "
    "2.243 4.487 5.203 4.264 5.129 7.120 5.841 6.441 1.330 3.216"
)
BACKGROUND = read_only(np.array(_PERCENT.split(), float) / 100)
_EXACT_UP_TO = 200


@dataclass(frozen=True, eq=False)
class Profile:
    """Weighted `counts`, columns by `AMINO_ACIDS`.

    `depth` is the weight of the rows that say something about each column, which leaves out
    fragments that end before it and other families.
    `samples` is the number of equally weighted residues that would estimate each column's
    frequencies as well. Letters outside the 20 count as gaps.
    """

    counts: Floats
    samples: Floats
    depth: Floats

    @cached_property
    def occupancy(self) -> Floats:
        """The weighted share of rows with a residue in each column."""
        return read_only(np.minimum(self.counts.sum(axis=1) / self.depth, 1))

    @cached_property
    def frequencies(self) -> Floats:
        """Shares among the residues of each column; all zero in a column of gaps."""
        return read_only(self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1e-300))

    @cached_property
    def consensus(self) -> str:
        """The commonest residue of each column, or `-` where there is none."""
        best = np.where(self.occupancy > 0, self.counts.argmax(axis=1), GAP_CODE)
        return "".join((AMINO_ACIDS + "-")[code] for code in best)

    @cached_property
    def commonest(self) -> tuple[str, ...]:
        """Each column's consensus with its weighted share of all rows, such as `H 93%`."""
        shares = (self.counts.max(axis=1) / self.depth).tolist()
        pairs = zip(self.consensus, shares, strict=True)
        return tuple(f"{letter} {share:.0%}" if share else "gap" for letter, share in pairs)

    @cached_property
    def entropy(self) -> Floats:
        """Shannon entropy of each column's residues, in bits."""
        return read_only(entr(self.frequencies).sum(axis=1) / np.log(2))

    @cached_property
    def conservation(self) -> Floats:
        """From 0 (random, or all gaps) to 1 (the same residue in every row)."""
        return read_only(self.information() * self.occupancy / MAX_BITS)

    def information(self, corrected: bool = False) -> Floats:
        """Bits per column. `corrected` removes what as few random residues would show."""
        ceiling = random_entropy(self.samples) if corrected else MAX_BITS
        return np.where(self.occupancy > 0, np.maximum(ceiling - self.entropy, 0), 0)

    def probabilities(self, pseudocount: float = 1.0) -> Floats:
        """Frequencies after adding `pseudocount` sequences' worth of the background."""
        counts = self.counts + pseudocount * BACKGROUND
        return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300))

    def pssm(self, pseudocount: float = 1.0) -> Floats:
        """The position-specific scoring matrix: log-odds against the background, in bits."""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log2(self.probabilities(pseudocount) / BACKGROUND))

    def to_frame(self) -> "pd.DataFrame":
        """A summary of each column, from 1, then the frequency of each residue in it."""
        return table(
            "column",
            counting(len(self.counts)),
            consensus=list(self.consensus),
            occupancy=self.occupancy,
            conservation=self.conservation,
            **dict(zip(AMINO_ACIDS, self.frequencies.T, strict=True)),
        )


def profile(codes: Ints, weights: Floats | None = None) -> Profile:
    """From `Alignment.codes`; without `weights`, every row counts once."""
    weights = np.ones(len(codes)) if weights is None else weights
    counts = residue_counts(codes, weights)
    squares = residue_counts(codes, weights**2).sum(axis=1)
    samples = counts.sum(axis=1) ** 2 / np.maximum(squares, 1e-300)
    return Profile(read_only(counts), read_only(samples), _depth(codes, weights))


def _depth(codes: Ints, weights: Floats) -> Floats:
    coverage = Coverage.of(codes != GAP_CODE)
    sizes = np.bincount(coverage.families)
    # A stranger agrees with itself, which is no conservation.
    counted = (sizes[coverage.families] > 1) | (sizes.max() == 1)
    known = coverage.depths(counted.astype(float)) > 0
    return read_only(np.where(known, coverage.depths(weights * counted), weights.sum()))


def residue_counts(codes: Ints, weights: Floats) -> Floats:
    """The summed weight of each residue in each column, columns by `AMINO_ACIDS`."""
    # One type of argument, so that the kernel is compiled once.
    return _tally(np.array(codes, np.uint8, order="C"), np.array(weights, float))[:, :GAP_CODE]


def random_entropy(samples: Floats) -> Floats:
    """The expected entropy, in bits, of this many residues drawn evenly from the 20.

    Exact for small samples, where the usual first-order formula is off by several bits.
    """
    large = MAX_BITS - (GAP_CODE - 1) / (2 * np.log(2) * np.maximum(samples, 1))
    return np.where(samples <= _EXACT_UP_TO, np.interp(samples, *_exact_entropies()), large)


@cache
def _exact_entropies() -> tuple[Ints, Floats]:
    draws = np.arange(1, _EXACT_UP_TO + 1)
    n, k, chance = draws[:, None], np.minimum(draws, draws[:, None]), 1 / GAP_CODE
    ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    binomial = np.exp(ways + k * np.log(chance) + (n - k) * np.log1p(-chance))
    return draws, GAP_CODE * (binomial * entr(k / n)).sum(axis=1) / np.log(2)


@kernel
def _tally(codes: Ints, weights: Floats) -> Floats:
    counts = np.zeros((codes.shape[1], GAP_CODE + 1))
    for row in range(codes.shape[0]):
        for column in range(codes.shape[1]):
            counts[column, codes[row, column]] += weights[row]
    return counts
