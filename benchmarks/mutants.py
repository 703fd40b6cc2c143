"""Simulated near-copies with a known alignment. The reference sets hold hardly any."""

import numpy as np

from benchmarks.references import Family
from pha_core import Alignment, make_sequences

_COPIES = 3


def mutant_family(source: Family, random: np.random.Generator) -> Family:
    """The source's first sequence, and copies with changes, indels, tags or lost ends."""
    sequences = source.reference.sequences
    pool, ancestor = list("".join(sequences.residues)), sequences.residues[0]
    # A residue is its place, which sorts it into a column, and its letter.
    rows = [[((at, 0, 0), letter) for at, letter in enumerate(ancestor)]]
    for copy in range(1, _COPIES + 1):
        rate = random.choice([0, 0.02, 0.1, 0.25])
        row = [(at, random.choice(pool) if random.random() < rate else x) for at, x in rows[0]]
        for after in random.choice(len(ancestor) + 1, random.integers(1, 5), replace=False) - 1:
            size = random.integers(10, 70) if random.random() < 0.15 else random.geometric(0.4)
            if random.random() < 0.5:
                row += [((after, copy, k), random.choice(pool)) for k in range(size)]
            elif len(row) > size + 20:
                row = [(at, x) for at, x in row if not after < at[0] <= after + size]
        row.sort()
        if random.random() < 0.25:
            size = min(len(row), int(random.integers(10, 45)))
            row = row[random.integers(len(row) - size + 1) :][:size]
        rows.append(row)
    places = sorted({at for row in rows for at, _ in row})
    filled = np.array([[at in own for at in places] for own in map(dict, rows)])
    mutants = make_sequences(["".join(letter for _, letter in row) for row in rows])
    reference = Alignment.from_mask(mutants, filled)
    return Family("mutants", source.name, reference, np.ones(len(places), bool))
