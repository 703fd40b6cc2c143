"""Reference alignments, and their split into folds for cross-validation."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from Bio import SeqIO
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from pha_core.alignment.compare import Comparison, compare
from pha_core.formats import make_sequences
from pha_core.runtime.arrays import Bools
from pha_core.types.alignment import Alignment

FOLDS = 4
_SHARED_WORD = 20


@dataclass(frozen=True)
class Family:
    """`scored` marks the reference's upper-case columns, the only ones that count."""

    collection: str
    name: str
    reference: Alignment
    scored: Bools

    def score(self, test: Alignment) -> Comparison:
        return compare(test, self.reference, self.scored)


def read_family(path: Path) -> Family:
    records = list(SeqIO.parse(path, "fasta"))
    cells = np.array([list(record.seq) for record in records])
    filled = np.char.isalpha(cells)
    residues = ["".join(row[keep]).upper() for row, keep in zip(cells, filled, strict=True)]
    sequences = make_sequences(dict(zip((each.id for each in records), residues, strict=True)))
    reference = Alignment.from_mask(sequences, filled)
    return Family(path.parent.name, path.name, reference, np.char.isupper(cells).sum(axis=0) > 0)


def read_families(folder: Path) -> list[Family]:
    """Every `*.afa` in the folder or below it; its own folder names its collection."""
    return [read_family(path) for path in sorted(folder.rglob("*.afa"))]


def words_of(family: Family) -> set[str]:
    """Its runs of 20 residues, apart from tags and other plain stretches."""
    return {
        word
        for residues in family.reference.sequences.residues
        for start in range(len(residues) - _SHARED_WORD + 1)
        if len(set(word := residues[start : start + _SHARED_WORD])) > 8 and "HHHH" not in word
    }


def assign_folds(families: list[Family]) -> list[int]:
    """Families that share a word, in any collection, get the same fold."""
    words: dict[str, int] = {}
    links = [
        (number, words.setdefault(word, len(words)))
        for number, family in enumerate(families)
        for word in words_of(family)
    ]
    holds = csr_array((np.ones(len(links)), tuple(zip(*links, strict=True))))
    groups = connected_components(holds @ holds.T)[1]
    sizes, loads = np.bincount(groups), np.zeros(FOLDS)
    fold_of = {}
    for group in np.argsort(-sizes, kind="stable"):
        fold_of[group] = int(loads.argmin())
        loads[fold_of[group]] += sizes[group]
    return [fold_of[group] for group in groups]
