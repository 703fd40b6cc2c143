"""The parts of the benchmarks that figures and shipped weights depend on."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks import head_gradient
from benchmarks.references import assign_folds, read_families
from pha_core import Alignment, Analysis, read_sequences
from pha_core.examples import FOLDER
from pha_core.pairs.lattice import sweep
from pha_core.pairs.posterior import Chain, weigh

GLOBINS = read_sequences(FOLDER / "globins.fa")


def test_only_upper_case_columns_are_scored_and_relatives_share_a_fold(tmp_path):
    myoglobin, haemoglobin = GLOBINS.residues[0], GLOBINS.residues[-1]
    (tmp_path / "a.afa").write_text(">x\nMKvL.A\n>y\nMKi-wA\n")
    for name, residues in ("b", myoglobin), ("c", haemoglobin), ("d", myoglobin[40:90]):
        (tmp_path / f"{name}.afa").write_text(f">x\n{residues}\n>y\n{residues}\n")
    families = read_families(tmp_path)
    shifted = np.array([[0, 1, 2, 3, 4, -1], [0, 1, -1, 2, 3, 4]])
    score = families[0].score(Alignment(families[0].reference.sequences, shifted))
    assert (score.sp, score.tc) == pytest.approx((2 / 3, 2 / 3))
    _, b, c, d = assign_folds(families)
    assert b == d != c


@pytest.mark.parametrize("part", range(7))
def test_the_head_is_fitted_along_the_true_gradient(part):
    embeddings = Analysis(GLOBINS.select([0, 44]), model="8M").embeddings
    one, other = (Chain.of(embeddings, slice(start, start + 30)) for start in (0, 165))
    # Closeness counts as a constant in the gradient, so here it gets no say.
    scoring = replace(embeddings.scoring, response=embeddings.scoring.response * [1, 0, 0, 1])
    truth = np.where(np.eye(30), 1, head_gradient.CONTRADICTION)
    values = [*one[:2], *other[:2], scoring.response, scoring.tails, scoring.end_decay]

    def loss(step):
        moved = [*values[:part], values[part] + step, *values[part + 1 :]]
        a, a_traits, b, b_traits, response, tails, decay = moved
        constants = response, decay, scoring.substitution
        weights, *costs, _ = weigh(
            a @ b.T, a_traits, one.letters, b_traits, other.letters, *constants
        )
        free, guided = (
            sweep(np.float32(weights * np.exp(tilt * truth)), *costs, tails, np.empty(truth.shape))[
                1
            ]
            for tilt in (-head_gradient.MARGIN, head_gradient.REWARD)
        )
        return (free - guided) / (10 * 30**0.5)

    gradient = head_gradient.pair_gradient(one, other, (np.arange(30),) * 2, scoring)[part]
    step = (0.005 * gradient / np.linalg.norm(gradient)).astype(values[part].dtype)
    assert (loss(step) - loss(-step)) / 2 == pytest.approx((gradient * step).sum(), rel=0.03)
