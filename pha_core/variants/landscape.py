"""Every substitution's score, from the language model, the family and the residue's neighbours."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from pha_core.coevolution.combined import trust
from pha_core.coevolution.contact_map import ContactMap
from pha_core.errors import UnavailableError
from pha_core.family.conservation import BACKGROUND, profile
from pha_core.family.weights import sequence_weights
from pha_core.runtime.arrays import Bools, Floats, Ints, read_only
from pha_core.types.alignment import CODE_OF_LETTER, GAP_CODE, Alignment
from pha_core.variants.family import Relatives, potts_fields

STRIDE = 32  # residues this far apart are hidden from the model together
_LONG_CHAIN = 500
LONGEST_BLOCK = 350  # columns; a Potts model's memory grows with their square
PARTS = ("model", "profile", "potts", "surroundings")
_MOST_FAMILY = 0.9  # of a residue's own score
_HALF_SUPPORT = 4.0  # close relatives that earn the family half of that
_PER_CONTACT = 0.3  # log-odds; a residue with many contacts is buried
_CONTACT_APART = 3  # nearer residues touch in any fold
_LEAST_CHANCE = 1e-8

Change = tuple[int, int]  # a position, and the code of the new amino acid


@dataclass(frozen=True, eq=False, repr=False)
class Landscape:
    """Scores are positions of the reference by `AMINO_ACIDS`, and 0 for its own residues.

    `parts` has those of `PARTS`, with NaN where one has nothing to say. `shares` has the weight
    of the first three at each position. `blocks` are contact maps of stretches that do not overlap.
    `support` is how many close relatives the family is worth at each position.
    """

    alignment: Alignment
    reference: int
    scores: Floats
    parts: dict[str, Floats]
    shares: dict[str, Floats]
    support: Floats
    blocks: tuple[ContactMap, ...]
    row_weights: Floats
    conservation: Floats

    @property
    def residues(self) -> str:
        return self.alignment.sequences.residues[self.reference]

    @cached_property
    def codes(self) -> Ints:
        return _codes(self.residues)

    @cached_property
    def columns(self) -> Ints:
        """The column of each position, or -1."""
        return self.alignment.columns_of(self.reference)

    @cached_property
    def substitutions(self) -> Bools:
        """Which cells are substitutions. A residue such as X has none."""
        return read_only(_substitutions(self.codes))

    def partners(self, position: int, least: float) -> list[tuple[int, float]]:
        """The positions that touch this one with at least this probability, likeliest first."""
        for block, (at,) in self._blocks_with(position):
            chances = _contacts(block)[at]
            order = np.argsort(-chances, kind="stable")[: (chances >= least).sum()]
            return [(int(block.target.positions[k]), float(chances[k])) for k in order]
        return []

    def together(self, changes: Sequence[Change]) -> dict[str, float]:
        """The score and parts of changes at different positions.

        They are sums, but for `coupling`: what the Potts model finds that pairs of changes add
        to their separate effects. It is in `potts` in full, and in `score` by that part's share.
        """
        cells = tuple(np.array(changes, int).reshape(-1, 2).T)
        totals = {"score": self.scores[cells].sum(), "coupling": 0.0}
        totals |= {name: part[cells].sum() for name, part in self.parts.items()}
        for (i, a), (j, b) in combinations(changes, 2):
            for block, pair in self._blocks_with(i, j):
                if block.couplings:
                    table, (x, y) = block.couplings.pair(*pair), self.codes[[i, j]]
                    extra = float(table[a, b] - table[a, y] - table[x, b] + table[x, y])
                    totals["coupling"] += extra
                    totals["potts"] += extra
                    totals["score"] += extra * self.shares["potts"][[i, j]].min() / 2
        return {name: float(totals[name]) for name in ("score", *PARTS, "coupling")}

    def _blocks_with(self, *positions: int) -> Iterator[tuple[ContactMap, list[int]]]:
        if (places := self._places[list(positions)]).min() >= 0 and np.ptp(places[:, 0]) == 0:
            yield self.blocks[places[0, 0]], places[:, 1].tolist()

    @cached_property
    def _places(self) -> Ints:
        """The block of each position and its index there, or -1."""
        places = np.full((len(self.codes), 2), -1)
        for number, block in enumerate(self.blocks):
            places[block.target.positions, 0] = number
            places[block.target.positions, 1] = np.arange(block.target.width)
        return places


def stride_for(length: int) -> int:
    """A long chain takes half the passes. That still hides fewer residues than training did."""
    return STRIDE // 2 if length > _LONG_CHAIN else STRIDE


def block_spans(alignment: Alignment, reference: int) -> list[range]:
    """The reference's columns in as few even stretches as will do."""
    if not _substitutions(_codes(alignment.sequences.residues[reference])).any():
        raise UnavailableError("The reference has none of the 20 amino acids. Choose another.")
    columns = np.flatnonzero(alignment.filled[reference])
    parts = np.array_split(columns, max(-(-len(columns) // LONGEST_BLOCK), 1))
    return [range(int(part[0]), int(part[-1]) + 1) for part in parts if len(part) > 1]


def build_landscape(
    alignment: Alignment, reference: int, guesses: Floats, blocks: Sequence[ContactMap]
) -> Landscape:
    """`guesses` are the model's probabilities for each hidden residue of the reference."""
    codes = _codes(alignment.sequences.residues[reference])
    guesses = guesses.astype(float).clip(_LEAST_CHANCE)
    family, potts = np.full((2, *guesses.shape), np.nan)
    support, coupled = np.zeros((2, len(codes)))
    for block in blocks:
        relatives, at = Relatives.of(block.target), block.target.positions
        support[at] = relatives.support()
        if support[at].any() or block.couplings:
            family[at] = relatives.profile(guesses[at])
        if block.couplings and block.biases is not None:
            potts[at] = potts_fields(block.couplings, block.biases, codes[at])
            coupled[at] = [trust(depth / len(at)) / 2 for depth in relatives.depths()]
    logs = {"model": np.log(guesses), "profile": family, "potts": potts}
    parts = {name: _against_wild_type(each, codes) for name, each in logs.items()}
    share = _MOST_FAMILY * support / (support + _HALF_SUPPORT)
    shares = {"model": 1 - share, "profile": share * (1 - coupled), "potts": share * coupled}
    own = _blend(parts, shares, codes)
    around = _surroundings(own, codes, blocks)
    around[codes == GAP_CODE] = np.nan
    parts["surroundings"] = np.where(codes[:, None] == np.arange(GAP_CODE), 0, around[:, None])
    weights = sequence_weights(alignment.codes)
    return Landscape(
        alignment,
        reference,
        read_only((own + parts["surroundings"]) / 2),
        {name: read_only(each) for name, each in parts.items()},
        {name: read_only(each) for name, each in shares.items()},
        read_only(support),
        tuple(blocks),
        weights,
        read_only(_conservation(alignment, reference, weights)),
    )


def _against_wild_type(logs: Floats, codes: Ints) -> Floats:
    """Log-odds, so that an amino acid is not held to be harmful just for being rare everywhere."""
    odds = logs - np.log(BACKGROUND)
    padded = np.pad(odds, ((0, 0), (0, 1)), constant_values=np.nan)
    return np.asarray(odds - padded[np.arange(len(codes)), codes, None])


def _blend(parts: Mapping[str, Floats], shares: Mapping[str, Floats], codes: Ints) -> Floats:
    """The family's scores run lower than the model's. That difference is spread evenly, or a
    residue would seem tolerant just for having few relatives."""
    model, family = np.nan_to_num(parts["model"]), 1 - shares["model"]
    own = np.sum([shares[name][:, None] * np.nan_to_num(parts[name]) for name in shares], axis=0)
    known = codes != GAP_CODE
    difference = (own - model).sum() / ((GAP_CODE - 1) * family[known].sum() or 1)
    owed = difference * (family[known].mean() - family)
    return np.asarray(own + owed[:, None] * _substitutions(codes))


def _surroundings(own: Floats, codes: Ints, blocks: Sequence[ContactMap]) -> Floats:
    """The mean score of each residue's neighbours in the chain and the fold, less its burial."""
    known = (codes != GAP_CODE).astype(float)
    means = own.sum(axis=1) / (GAP_CODE - 1)
    totals, weights = (np.convolve(each, [1, 0, 1])[1:-1] for each in (means, known))
    contact_counts = np.zeros(len(codes))
    for block in blocks:
        at, contacts = block.target.positions, _contacts(block)
        totals[at] += contacts @ means[at]
        weights[at] += contacts @ known[at]
        contact_counts[at] = contacts.sum(axis=1)
    around = np.divide(totals, weights, out=means.copy(), where=weights > 0)
    return np.asarray(around - _PER_CONTACT * contact_counts)


def _contacts(block: ContactMap) -> Floats:
    positions = block.target.positions
    return np.asarray(block.raw * (abs(positions[:, None] - positions) >= _CONTACT_APART))


def _conservation(alignment: Alignment, reference: int, weights: Floats) -> Floats:
    """As the Alignment page measures it. A residue that is alone in its column has none."""
    columns = alignment.columns_of(reference)
    shared = alignment.filled.sum(axis=0) > 1
    values = np.where(shared, profile(alignment.codes, weights).conservation, np.nan)
    return np.asarray(np.append(values, np.nan)[columns])


def _codes(residues: str) -> Ints:
    return read_only(CODE_OF_LETTER[list(residues.encode())].astype(int))


def _substitutions(codes: Ints) -> Bools:
    return np.asarray((codes[:, None] != np.arange(GAP_CODE)) & (codes[:, None] != GAP_CODE))
