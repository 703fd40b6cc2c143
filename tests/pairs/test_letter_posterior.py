import numpy as np
import pytest
from Bio.Align import substitution_matrices

from pha_core.pairs.letter_posterior import blosum_by_letter, letter_posterior
from pha_core.types.sequences import AMINO_ACIDS


def test_blosum_is_laid_out_by_ascii_code_with_odd_letters_as_x():
    matrix, table = substitution_matrices.load("BLOSUM62"), blosum_by_letter()
    for one in AMINO_ACIDS + "BZX":
        assert table[ord(one), list(b"AWBX")].tolist() == [matrix[one][k] for k in "AWBX"]
    assert (table[list(b"*JOU")] == table[ord("X")]).all()


@pytest.mark.parametrize("swapped", [False, True])
def test_long_repeats_that_overflow_still_give_probabilities(swapped):
    letters = np.frombuffer(AMINO_ACIDS.encode(), np.uint8)
    one, other = np.random.default_rng(0).choice(letters, (2, 600))
    chain = np.concatenate([one, other[:500] if swapped else one])
    found = letter_posterior(chain, np.roll(chain, 500 * swapped))
    assert found.sum(axis=1).max() < 1.001
    assert found.diagonal(500 * swapped)[20:580].min() > 0.9
