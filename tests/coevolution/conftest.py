import numpy as np
import pytest

from pha_core.formats import parse_alignment
from pha_core.types.sequences import AMINO_ACIDS

PLANTED = {(2, 17), (5, 26), (11, 22)}


@pytest.fixture(scope="session")
def planted():
    """Uneven, independent columns, except that three copy a shuffled partner most of the time."""
    rng = np.random.default_rng(1)
    codes = np.column_stack([rng.choice(20, 400, p=rng.dirichlet([0.4] * 20)) for _ in range(30)])
    for first, second in sorted(PLANTED):
        follows = rng.random(len(codes)) < 0.7
        codes[follows, second] = rng.permutation(20)[codes[follows, first]]
    codes[1:][rng.random((399, 30)) < 0.03] = 20
    rows = np.array(list(AMINO_ACIDS + "-"))[codes]
    alignment = parse_alignment("".join(f">s{k}\n{''.join(row)}\n" for k, row in enumerate(rows)))
    return alignment, PLANTED
