"""The two ways through a database: its index, or the candidates that HMMER gathers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from pha_core import limits
from pha_core.pairs.encoding import Encoder
from pha_core.progress import report
from pha_core.runtime.compute import thread_map
from pha_core.search.building import Announce
from pha_core.search.choices import SearchOptions
from pha_core.search.database import Database
from pha_core.search.gathering import Relative, gather, hmm_of
from pha_core.search.hits import QueryHits
from pha_core.search.library import Library
from pha_core.search.query import Query
from pha_core.search.shard import Shard
from pha_core.types.sequences import Record
from pha_core.wording import counted, describe_seconds

_PROFILE_EVALUE = 1e-3
_WORTH_TELLING_SECONDS = 10


def through_index(
    queries: Sequence[Query], library: Library, encoder: Encoder, options: SearchOptions
) -> Iterable[QueryHits]:
    def search(query: Query) -> QueryHits:
        return query.hits_in(library, encoder.scorer, options, library.residue_count)

    # A lone query stays on this thread, where its progress is heard.
    return map(search, queries) if len(queries) == 1 else thread_map(search, queries, "Searching")


def through_hmmer(
    queries: Sequence[Query],
    database: Database,
    encoder: Encoder,
    options: SearchOptions,
    announce: Announce,
    model: str,
) -> list[QueryHits]:
    """Each round gathers with a profile of the hits so far. A query sees only its own
    candidates, so its hits do not depend on the other queries."""
    candidates: list[dict[int, Record]] = [{} for _ in queries]
    relatives = [[(m.encoded.residues, m.pairs) for m in query.family] for query in queries]
    results: dict[int, QueryHits] = {}
    active = list(range(len(queries)))
    for number in range(1, options.rounds + 1):
        hmms = [hmm_of(queries[k].record.residues, relatives[k]) for k in active]
        new = set[str]()
        for k, found in zip(active, gather(hmms, database, options.max_hits), strict=True):
            new |= {found[row].residues for row in found.keys() - candidates[k].keys()}
            candidates[k] |= found
        seconds = limits.embedding_seconds(model, sum(map(len, new)))
        if seconds > _WORTH_TELLING_SECONDS:
            announce(
                f"Round {number}: embedding {counted(len(new), 'candidate')} from HMMER. Expect "
                f"{describe_seconds(seconds)} on two cores, or less if they are cached."
            )
        search = partial(_among, encoder, database.residue_count)
        wide = replace(options, max_evalue=max(options.max_evalue, _PROFILE_EVALUE))
        for k in list(active):
            known = len(_relatives(results[k])) if k in results else 0
            results[k] = search(wide, queries[k], [r for _, r in sorted(candidates[k].items())])
            relatives[k] = relatives[k][: len(queries[k].family)] + (
                found_now := _relatives(results[k])
            )
            if len(found_now) <= known:
                active.remove(k)
            report("Scoring candidates", k + 1, len(queries))
        if not active:
            break
    return [results[k].below(options.max_evalue) for k in range(len(queries))]


def _among(
    encoder: Encoder, residues: int, options: SearchOptions, query: Query, records: list[Record]
) -> QueryHits:
    if not records:
        return QueryHits(query.record, (), (), residues)
    library = Library((Shard.of(records, encoder.encode(each.residues for each in records)),))
    return query.hits_in(library, encoder.scorer, options, residues)


def _relatives(found: QueryHits) -> list[Relative]:
    return [
        (hit.target.residues, hit.matches[0].pairs)
        for hit in found.below(_PROFILE_EVALUE)
        if hit.target.residues != found.query.residues
    ]
