"""A whole search: its queries, its database, and the route between them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pha_core import limits
from pha_core.errors import SettingsError
from pha_core.pairs.encoding import Encoder
from pha_core.progress import report
from pha_core.search.building import Announce, cached_index
from pha_core.search.choices import SearchOptions
from pha_core.search.database import DatabaseSource, in_groups, open_database
from pha_core.search.hits import QueryHits, SearchResult
from pha_core.search.index import Index, Maker, is_index, open_index
from pha_core.search.query import Query, family_query
from pha_core.search.routes import through_hmmer, through_index
from pha_core.settings import Settings
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences
from pha_core.wording import counted, listing

_QUERY_RESIDUES_AT_ONCE = 50_000


def search(
    queries: Sequences | Alignment,
    source: DatabaseSource | Index,
    options: SearchOptions,
    changes: dict[str, Any],
    announce: Announce,
    *,
    reference: int | None = None,
    protein: bool = False,
) -> SearchResult:
    """`changes` are to the default settings, or to those of an index. With a `reference` row, the
    queries are one family."""
    if not isinstance(source, Sequences | Index) and is_index(Path(source).expanduser()):
        source = open_index(source)
    if isinstance(source, Index) and options.route == "hmmer":
        raise SettingsError("The hmmer route is for a file of sequences, and this is an index.")
    own: dict[str, Any] = {"model": source.model} if isinstance(source, Index) else {}
    settings = Settings().replace(**own | changes)
    sequences = queries.sequences if isinstance(queries, Alignment) else queries
    route: Literal["index", "hmmer"] = "index"
    run: Callable[[Sequence[Query]], Iterable[QueryHits]]
    with ExitStack() as stack:
        if isinstance(source, Index):
            encoder, notices = Encoder.of(settings), []
            source.maker.check(Maker.of(settings.model, encoder), source.path)
            name, count, residues = source.path.name, len(source), source.residue_count
            run = partial(through_index, library=source.library, encoder=encoder, options=options)
        else:
            database = stack.enter_context(open_database(source, protein=protein))
            encoder, notices = Encoder.of(settings), [*database.notices]
            name, count, residues = database.name, database.count, database.residue_count
            large = residues > limits.MOST_EMBEDDED_FOR_SEARCH
            if options.route == "hmmer" or (options.route == "auto" and large):
                route = "hmmer"
                run = partial(
                    through_hmmer,
                    database=database,
                    encoder=encoder,
                    options=options,
                    announce=announce,
                    model=settings.model,
                )
            else:
                library = cached_index(database, settings, announce).library
                run = partial(through_index, library=library, encoder=encoder, options=options)
        groups: Iterable[list[Query]] = _each_alone(sequences, encoder)
        if reference is not None:
            query, remarks = family_query(queries, reference, encoder)
            groups, notices = [[query]], notices + remarks
        found, masked = list[QueryHits](), list[str]()
        for group in groups:
            masked += [each.record.id for each in group if each.encoded.weights.mean() < 0.3]
            found += run(group)
            if len(group) < len(sequences) and reference is None:
                report("Queries done", len(found), len(sequences))
    if masked:
        notices.append(
            f"Most of {listing(masked)} is repeats, tags or low complexity, which does not count."
        )
    if full := [each.query.id for each in found if len(each) == options.max_hits]:
        limit = counted(options.max_hits, "hit")
        notices.append(f"Stopped at {limit} for {listing(full)}. There may be more.")
    family = () if reference is None else sequences.ids
    return SearchResult(
        tuple(found), name, count, residues, settings.model, route, options, family, tuple(notices)
    )


def _each_alone(sequences: Sequences, encoder: Encoder) -> Iterator[list[Query]]:
    for records in in_groups(sequences, _QUERY_RESIDUES_AT_ONCE):
        yield list(map(Query, records, encoder.encode(each.residues for each in records)))
