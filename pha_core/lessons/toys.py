"""Small made-up data that several lessons share."""

from collections.abc import Sequence

import numpy as np

from pha_core.alignment.alignment import Alignment
from pha_core.arrays import Floats, Ints
from pha_core.sequences import Sequences


def toy_sequences(residues: Sequence[str], names: Sequence[str] = ()) -> Sequences:
    ids = tuple(names) or tuple(str(number) for number in range(1, len(residues) + 1))
    return Sequences(ids, ids, tuple(residues))


def toy_alignment(rows: Sequence[str], names: Sequence[str] = ()) -> Alignment:
    """From rows without gaps."""
    filled = np.ones((len(rows), len(rows[0])), bool)
    return Alignment.from_mask(toy_sequences(rows, names), filled)


def spelled(codes: Ints, alphabet: str) -> list[str]:
    return ["".join(row) for row in np.array(list(alphabet))[codes]]


def ring(
    count: int, radius: float, centre: tuple[float, float], seed: int, noise: float = 0.04
) -> Floats:
    """Points round a circle, each a little out of place."""
    random = np.random.default_rng(seed)
    angles = 2 * np.pi * (np.arange(count) + random.uniform(-0.25, 0.25, count)) / count
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(radius * (circle + random.normal(0, noise, (count, 2))) + centre)


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
