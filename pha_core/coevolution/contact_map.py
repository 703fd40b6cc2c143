"""What every method returns."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pha_core.coevolution.choices import METHOD_NAMES, PROBABILITIES, SEPARATION, Method
from pha_core.coevolution.pairs import PairTables, average_product
from pha_core.coevolution.target import Target
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.types.frames import counting, table
from pha_core.types.numbering import Numbering

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class ContactMap:
    """Symmetric matrices over `target.columns`; `target.positions` numbers them in the reference.

    `couplings` are there when a model of the alignment was fitted; a Potts model also has its
    `losses` and `biases`.
    """

    method: Method
    target: Target
    raw: Floats
    couplings: PairTables | None = None
    losses: Floats | None = None
    biases: Floats | None = None

    def __post_init__(self) -> None:
        read_only(self.raw)

    def __repr__(self) -> str:
        return f"<ContactMap: {self.method}, {self.target.width} residues>"

    @property
    def name(self) -> str:
        return METHOD_NAMES[self.method]

    @property
    def score_name(self) -> str:
        return "Probability" if self.method in PROBABILITIES else "Corrected score"

    @cached_property
    def average_product(self) -> Floats:
        return read_only(average_product(self.raw))

    @cached_property
    def corrected(self) -> Floats:
        return read_only(self.raw - self.average_product)

    @property
    def scores(self) -> Floats:
        """What pairs are ranked by. Probabilities are made from maps already corrected."""
        return self.raw if self.method in PROBABILITIES else self.corrected

    def numbered(self, numbering: Numbering) -> "ContactMap":
        """The same map, with these numbers for the reference."""
        if (target := self.target.numbered(numbering)) is self.target:
            return self
        renumbered = replace(self, target=target)
        vars(renumbered)["_order"] = self._order
        return renumbered

    def ranked(self, separation: int = SEPARATION) -> Ints:
        """Pairs of matrix indices, best first, at least `separation` apart in the reference."""
        positions = self.target.positions[self._order]
        return np.asarray(self._order[positions[:, 1] - positions[:, 0] >= separation])

    def to_frame(self, separation: int = SEPARATION) -> "pd.DataFrame":
        """The `ranked` pairs as in `pairs.tsv`: `i` and `j` count from 1 along the reference,
        and `number_i` and `number_j` are its own numbers."""
        pairs = self.ranked(separation)
        letters = np.array(list(self.target.sequence))
        i, j = self.target.positions[pairs].T
        return table(
            "rank",
            counting(len(pairs)),
            i=i + 1,
            j=j + 1,
            score=self.scores[*pairs.T],
            residue_i=letters[i],
            residue_j=letters[j],
            number_i=self.target.numbering.cells(i),
            number_j=self.target.numbering.cells(j),
        )

    @cached_property
    def _order(self) -> Ints:
        pairs = np.column_stack(np.triu_indices(self.target.width, 1))
        return read_only(pairs[np.argsort(-self.scores[*pairs.T], kind="stable")])
