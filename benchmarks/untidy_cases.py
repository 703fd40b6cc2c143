"""Untidy families made from clean ones: peptides, cut rows and pairs of strangers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.references import Family
from pha_core import Alignment, Sequences, make_sequences, read_sequences

PEPTIDE = 14


def with_peptides(protein: str, step: int) -> tuple[Sequences, range]:
    """The protein, then its peptides, and where each starts."""
    starts = range(0, len(protein) - PEPTIDE + 1, step)
    parts = {f"part_{start + 1}": protein[start : start + PEPTIDE] for start in starts}
    return make_sequences({"whole": protein} | parts, protein=True), starts


def cut_to_thirds(family: Family, seed: int = 0) -> Family:
    """Every second row keeps a third of its residues, from a random start."""
    random, spans = np.random.default_rng([*family.name.encode(), seed]), []
    for row, length in enumerate(family.reference.sequences.lengths):
        size = length // 3 if row % 2 else length
        start = random.integers(length - size + 1)
        spans.append((start, start + size))
    return _cut(family, spans)


def with_ragged_ends(family: Family, seed: int = 0) -> Family:
    """As a search returns them: each end loses up to 15 residues, and a fifth at most."""
    random, lengths = (
        np.random.default_rng([*family.name.encode(), seed]),
        family.reference.sequences.lengths,
    )
    starts, lost = random.integers(np.minimum(lengths // 5, 15) + 1, size=(2, len(lengths)))
    return _cut(family, zip(starts, lengths - lost, strict=True))


def _cut(family: Family, spans: Iterable[tuple[Any, Any]]) -> Family:
    filled, kept = family.reference.filled.copy(), {}
    for row, (record, (start, stop)) in enumerate(zip(family.reference, spans, strict=True)):
        positions = family.reference.index[row]
        filled[row] = (positions >= start) & (positions < stop)
        kept[record.id] = record.residues[start:stop]
    reference = Alignment.from_mask(make_sequences(kept, protein=True), filled)
    return Family(family.collection, family.name, reference, family.scored)


def pairs_of_strangers(scop: Path, count: int, seed: int = 0) -> Iterator[Sequences]:
    """Three domains from each of two SCOP families of different classes."""
    domains, families = read_sequences(scop), defaultdict(list)
    for row, header in enumerate(domains.headers):
        families[header.split()[1]].append(row)
    names = sorted(name for name, rows in families.items() if len(rows) >= 3)
    random = np.random.default_rng(seed)
    while count:
        both = random.choice(names, 2)
        if both[0][0] != both[1][0]:
            count -= 1
            yield domains.select(
                row for name in both for row in random.choice(families[name], 3, replace=False)
            )
