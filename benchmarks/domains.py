"""Domains in chains fused from SCOP domains, and in families that have only one.

    python -m benchmarks.domains DATA/search [--model 35M] [--sets 24]

Each fused set draws three SCOP families of different folds, and joins their members into eight
chains of one to three, in random orders and with repeats. No member is used twice.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from benchmarks.search_sets import Chain, prefix, read_domains
from pha_core import find_domains, make_sequences

Truth = list[tuple[str, str, int, int]]  # id, family, start and stop
_CHAINS, _LEAST_MEMBERS, _OVERLAP = 8, 8, 0.7


def cases(data: Path, count: int, fused: bool, seed: int) -> Iterator[tuple[dict[str, str], Truth]]:
    families, random = defaultdict[str, list[Chain]](list), np.random.default_rng(seed)
    for each in read_domains(data):
        if 50 <= len(each.residues) <= (200 if fused else 350):
            families[each.labels[0]].append(each)
    folds = defaultdict[str, list[str]](list)
    for label in (label for label, own in families.items() if len(own) >= _LEAST_MEMBERS):
        folds[prefix(label, 2)].append(label)
    for _ in range(count):
        labels = [random.choice(folds[f]) for f in random.choice([*folds], 1 + 2 * fused, False)]
        draws = [random.permutation(len(families[k]))[:_LEAST_MEMBERS] for k in labels]
        unused = [families[k][row] for k, rows in zip(labels, draws, strict=True) for row in rows]
        unused = [unused[k] for k in random.permutation(len(unused))]
        chains, truth = dict[str, str](), Truth()
        for name in map(str, range(_CHAINS)):
            for _ in range(random.integers(1, 4) if fused else 1):
                part, before = unused.pop(), chains.get(name, "")
                chains[name] = before + part.residues
                truth.append((name, part.labels[0], len(before), len(chains[name])))
        yield chains, truth


def measure(chains: dict[str, str], truth: Truth, model: str) -> dict[str, float]:
    """A copy is right if it and a true one share 70% of their union."""
    found = find_domains(make_sequences(chains, protein=True), model=model)
    right = [
        (family, copy.domain, abs(copy.start - 1 - start), abs(copy.end - stop))
        for name, family, start, stop in truth
        for copy in found.copies
        if copy.id == name
        and min(stop, copy.end) - max(start, copy.start - 1)
        >= _OVERLAP * (max(stop, copy.end) - min(start, copy.start - 1))
    ]
    pairings = Counter(each[:2] for each in right)
    purest = sum(
        max(n for (_, d), n in pairings.items() if d == k) for k in {d for _, d in pairings}
    )
    return {
        "true copies found": len(right) / len(truth),
        "reported copies right": len(right) / len(found.copies) if found.copies else np.nan,
        "of those, in their family's domain": purest / len(right) if right else np.nan,
        "median error of an end": float(np.median([r[2:] for r in right])) if right else np.nan,
        "as many domains as families": len(found.numbers) == len({each[1] for each in truth}),
    }


def main(data: Path, model: str = "35M", sets: int = 24, seed: int = 0) -> None:
    figures = {
        name: pd.DataFrame(measure(*case, model) for case in cases(data, sets, fused, seed)).mean()
        for name, fused in (("fused", True), ("one domain", False))
    }
    print(pd.DataFrame(figures).round(3).to_string())


if __name__ == "__main__":
    typer.run(main)
