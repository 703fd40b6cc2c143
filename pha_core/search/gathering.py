"""Candidates from a database that is too large to embed, gathered by HMMER as it streams past."""

import heapq
from collections.abc import Sequence

import numpy as np
import pyhmmer
from pyhmmer import easel, plan7

from pha_core.progress import report
from pha_core.runtime.arrays import Ints
from pha_core.runtime.machine import thread_count
from pha_core.search.database import Database, in_groups
from pha_core.types.sequences import Record

Relative = tuple[str, Ints]  # its residues, and rows of (query, relative) positions

_BLOCK_RESIDUES = 2_000_000
# HMMER's own filters pass 2%, 0.1% and 0.001% of strangers.
_FILTERS = {"F1": 0.1, "F2": 0.02, "F3": 0.02}
_PLAIN_EVALUE, _MOST_DOUBTFUL = 1e-3, 200
_AMINO = easel.Alphabet.amino()


def hmm_of(query: str, relatives: Sequence[Relative]) -> plan7.HMM:
    """With a match state for each residue of the query."""
    builder, background = plan7.Builder(_AMINO, architecture="hand"), plan7.Background(_AMINO)
    if not relatives:
        return builder.build(_digital("query", query), background)[0]
    rows = [query]
    for residues, pairs in relatives:
        row = np.full(len(query), "-")
        row[pairs[:, 0]] = np.array(list(residues))[pairs[:, 1]]
        rows.append("".join(row))
    texts = [
        easel.TextSequence(name=str(number), sequence=row.replace("*", "X"))
        for number, row in enumerate(rows)
    ]
    alignment = easel.TextMSA(name="family", sequences=texts)
    alignment.reference = "x" * len(query)
    return builder.build_msa(alignment.digitize(_AMINO), background)[0]


def gather(hmms: Sequence[plan7.HMM], database: Database, max_hits: int) -> list[dict[int, Record]]:
    """For each profile, its records by their number in the database: up to `max_hits` that HMMER
    is sure of, and the best of those that it would not report."""
    kept: list[list[tuple[float, int, Record]]] = [[] for _ in hmms]
    first = done = 0
    for records in in_groups(database.records(), _BLOCK_RESIDUES):
        targets = (_digital(str(row), each.residues) for row, each in enumerate(records))
        block = easel.DigitalSequenceBlock(_AMINO, targets)
        options = {"Z": database.count, "E": 2.0 * _MOST_DOUBTFUL, **_FILTERS}
        searches = pyhmmer.hmmsearch(hmms, block, cpus=thread_count(), **options)  # type: ignore[arg-type]
        size = sum(map(len, records))
        for number, (best, hits) in enumerate(zip(kept, searches, strict=True), 1):
            best += [(h.evalue, first + int(h.name), records[int(h.name)]) for h in hits.reported]
            best[:] = heapq.nsmallest(max_hits + _MOST_DOUBTFUL, best)
            share = done + size * number / len(hmms)
            report("Gathering candidates with HMMER", share, database.residue_count)
        first, done = first + len(records), done + size
    gathered = []
    for best in kept:
        plain = [each for each in best if each[0] <= _PLAIN_EVALUE]
        chosen = plain[:max_hits] + best[len(plain) :][:_MOST_DOUBTFUL]
        gathered.append({row: record for _, row, record in chosen})
    return gathered


def _digital(name: str, residues: str) -> "easel.DigitalSequence[easel.AA]":
    return easel.TextSequence(name=name, sequence=residues.replace("*", "X")).digitize(_AMINO)
