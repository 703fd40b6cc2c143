"""Mixtures of SCOP superfamilies, tidy and untidy, each drawn from one part of the folds."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from benchmarks.search_sets import PARTS, TAGS, Chain, parts_of_folds, prefix

KINDS = "untidy", "tidy", "varied"
_LETTERS = list("ACDEFGHIKLMNPQRSTVWY")


@dataclass(frozen=True)
class Mixture:
    """`truth` is each sequence's superfamily. No two superfamilies in it share a fold."""

    kind: str
    part: int
    residues: tuple[str, ...]
    truth: tuple[str, ...]


def mixtures(domains: list[Chain], kind: str, count: int, seed: int = 0) -> list[Mixture]:
    """`untidy` has superfamilies of 20, 12, 8, 5 and 3 domains, 6 loners, 8 halves and 15 copies.
    `tidy` has 8 of 10. `varied` has 2 to 7 of 2 to 25, up to 20 loners and 6 near copies."""
    parts: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(PARTS)]
    part_of = parts_of_folds(domains)
    for domain in domains:
        label = domain.labels[0]
        parts[part_of[prefix(label, 2)]][prefix(label, 3)].append(domain.residues)
    return [
        _mixture(parts[k % PARTS], kind, k % PARTS, np.random.default_rng([seed, k, len(kind)]))
        for k in range(count)
    ]


def _mixture(pool: dict[str, list[str]], kind: str, part: int, rng: np.random.Generator) -> Mixture:
    sizes = {
        "untidy": [20, 12, 8, 5, 3] + [1] * 6,
        "tidy": [10] * 8,
        "varied": sorted(rng.integers(2, 26, rng.integers(2, 8)))[::-1] + [1] * rng.integers(21),
    }[kind]
    rows: list[tuple[str, str]] = []
    for size in sizes:
        folds = {prefix(name, 2) for _, name in rows}
        free = [k for k in pool if len(pool[k]) >= size and prefix(k, 2) not in folds]
        if free:
            name = free[rng.integers(len(free))]
            rows += [(pool[name][k], name) for k in rng.permutation(len(pool[name]))[:size]]

    def some(count: int) -> list[tuple[str, str]]:
        return [rows[k] for k in rng.permutation(len(rows))[:count]]

    if kind == "untidy":
        halves = [(_half(residues, rng), name) for residues, name in some(8)]
        rows += halves + some(15)
    elif kind == "varied":
        rows += [(mutated(residues, 0.03, rng), name) for residues, name in some(3) * 2]
    residues, truth = zip(*rows, strict=True)
    return Mixture(kind, part, residues, truth)


def _half(residues: str, rng: np.random.Generator) -> str:
    start = rng.integers(len(residues) - len(residues) // 2 + 1)
    return residues[start : start + len(residues) // 2]


def mutated(residues: str, share: float, rng: np.random.Generator) -> str:
    letters = np.array(list(residues))
    places = rng.permutation(len(letters))[: max(1, round(share * len(letters)))]
    letters[places] = rng.choice(_LETTERS, len(places))
    return "".join(letters)


def tagged(mixture: Mixture, tag: str = TAGS[0]) -> Mixture:
    residues = tuple(tag + each for each in mixture.residues)
    return Mixture("tagged", mixture.part, residues, mixture.truth)
