"""Small made-up data, and helpers, that several lessons share."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TypeVar

import numpy as np

from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import AMINO_ACIDS, Sequences

State = TypeVar("State")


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


def among_seen(table: np.ndarray, codes: Ints) -> tuple[str, str, np.ndarray]:
    """The residues in each of two columns of `codes`, and their part of a table of all pairs."""
    seen = [np.unique(column) for column in codes.T]
    rows, columns = ("".join(AMINO_ACIDS[code] for code in each) for each in seen)
    return rows, columns, table[np.ix_(*seen)]


def first_steps(states: Iterable[State], count: int) -> list[State]:
    """The start and `count` steps of a search. One that ends early stays where it is."""
    found = list(islice(states, count + 1))
    return found + found[-1:] * (count + 1 - len(found))
