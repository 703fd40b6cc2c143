"""What ESM-2 guesses for each residue of Ras when that residue is hidden."""

from dataclasses import dataclass

import numpy as np

from pha_core.embedding.masking import masked_probabilities
from pha_core.examples import open_example
from pha_core.runtime.arrays import Floats
from pha_core.types.sequences import AMINO_ACIDS

FIRST_POSITION = 5  # the example is residues 5 to 165 of human H-Ras, which keep their numbers


@dataclass(frozen=True, eq=False)
class Guesses:
    """`probabilities` are positions by `AMINO_ACIDS`, and `chances` those of the true residues."""

    residues: str
    probabilities: Floats
    chances: Floats

    def name(self, index: int) -> str:
        return f"{self.residues[index]}{FIRST_POSITION + index}"


def guess_ras(model: str) -> Guesses:
    residues = open_example("ras").sequences.residues[0]
    probabilities = masked_probabilities(residues, model)
    codes = [AMINO_ACIDS.index(letter) for letter in residues]
    return Guesses(residues, probabilities, probabilities[np.arange(len(codes)), codes])
