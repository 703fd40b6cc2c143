import numpy as np

from pha_core.types.alignment import Alignment
from pha_core.types.sequences import AMINO_ACIDS, Sequences


def alignment_of(rows, ids=None):
    ids = tuple(ids or (f"s{row}" for row in range(len(rows))))
    sequences = Sequences(ids, ids, tuple(row.replace("-", "") for row in rows))
    return Alignment.from_mask(sequences, np.array([list(row) for row in rows]) != "-")


def planted_family(seed=0, groups=3, size=12, width=120, planted=10):
    """Rows that drift from one ancestor, with a residue per group in the planted columns."""
    random = np.random.default_rng(seed)
    labels = np.repeat(np.arange(groups), size)
    codes = np.tile(random.integers(20, size=width), (len(labels), 1))
    columns = random.choice(width, planted, replace=False)
    rates = random.uniform(0, 0.4, width)
    for column in columns:
        codes[:, column], rates[column] = random.permutation(20)[labels], 0.05
    changed = random.random(codes.shape) < rates
    codes[changed] = random.integers(21, size=changed.sum())
    rows = ["".join((AMINO_ACIDS + "-")[code] for code in row) for row in codes]
    return alignment_of(rows), labels, columns
