"""Reference families padded with relatives, in the layout that `scale` reads.

    python -m benchmarks.padding ALIGNMENTS SCOP40.fa OUT [--deep FILE ...] [--most 100]

A family gets the domains of the SCOP superfamily that HMMER finds for it, which are all remote.
With `--deep`, it gets instead what HMMER finds in those files, such as Pfam alignments.
"""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pyhmmer
import typer
from pyhmmer.easel import Alphabet, TextMSA, TextSequence, TextSequenceBlock

from benchmarks.references import Family, read_family
from pha_core import Sequences, make_sequences, read_sequences
from pha_core.formats import format_sequences

_AMINO = Alphabet.amino()
_FEWEST_ROWS, _FEWEST_RELATIVES, _LONGEST = 5, 30, 220
_SAME_SOURCE = 3  # families padded from one superfamily or file


def found_by_hmmer(family: Family, targets: Any) -> list[int]:
    rows = [TextSequence(name=str(k), sequence=row) for k, row in enumerate(family.reference.rows)]
    msa = TextMSA(name="family", sequences=rows).digitize(_AMINO)
    hmm = pyhmmer.plan7.Builder(_AMINO).build_msa(msa, pyhmmer.plan7.Background(_AMINO))[0]
    return [int(hit.name) for hit in next(pyhmmer.hmmsearch(hmm, targets, cpus=1, E=1e-3))]


def padded(family: Family, relatives: list[str]) -> Sequences:
    own = family.reference.sequences
    added = {f"added{k}": each for k, each in enumerate(relatives)}
    return make_sequences(dict(zip(own.ids, own.residues, strict=True)) | added)


def main(
    alignments: Path, scop: Path, out: Path, deep: list[Path] | None = None, most: int = 100
) -> None:
    residues, sources = list[str](), list[str]()
    for path in deep or [scop]:
        pool = read_sequences(path)
        residues += pool.residues
        sources += [path.stem if deep else h.split()[1].rpartition(".")[0] for h in pool.headers]
    named = (TextSequence(name=str(k), sequence=each) for k, each in enumerate(residues))
    targets, used = TextSequenceBlock(named).digitize(_AMINO), Counter[str]()
    out.mkdir(parents=True, exist_ok=True)
    for path in sorted(alignments.rglob("*.afa"), reverse=True):
        family = read_family(path)
        lengths = family.reference.sequences.lengths
        if len(lengths) < _FEWEST_ROWS or lengths.mean() > _LONGEST:
            continue
        if not (found := found_by_hmmer(family, targets)):
            continue
        source = sources[found[0]]
        rows = [k for k in (found if deep else range(len(sources))) if sources[k] == source]
        if len(rows) < _FEWEST_RELATIVES or used[source] == _SAME_SOURCE:
            continue
        used[source] += 1
        chosen = np.random.default_rng(0).permutation(sorted(rows))[:most]
        own = family.reference.sequences.residues
        name = f"{source}-{path.parent.name}-{path.stem}_{most}"
        sequences = padded(family, [residues[row] for row in chosen if residues[row] not in own])
        (out / f"{name}.fa").write_text(format_sequences(sequences))
        (out / f"{name}.ref.afa").write_bytes(path.read_bytes())
        print(f"{name}: {len(lengths)} + {len(chosen)} of {len(rows)}, {lengths.mean():.0f} long")


if __name__ == "__main__":
    typer.run(main)
