"""From a query and a database to ranked homologs."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from pha_core.errors import InputError, OutputError, SettingsError, warn_caller
from pha_core.formats import make_sequences, parse_input, parse_sequences
from pha_core.formats.text import read_bytes
from pha_core.limits import check_memory
from pha_core.pairs import matches
from pha_core.pairs.encoding import Encoder
from pha_core.runtime.arrays import Floats
from pha_core.search.building import index_database
from pha_core.search.choices import Route, SearchOptions
from pha_core.search.database import DatabaseSource, open_database
from pha_core.search.finding import search
from pha_core.search.hits import SearchResult
from pha_core.search.index import Index, IndexFile, is_index
from pha_core.settings import Precision, Settings
from pha_core.types.alignment import Alignment, sequences_of
from pha_core.types.lookup import One
from pha_core.types.reference import usual_reference
from pha_core.types.sequences import Record, Sequences

_BYTES_PER_DOT = 12


def _unheard(_: str) -> None:
    pass


def build_index(
    database: DatabaseSource,
    path: str | PathLike[str],
    *,
    model: str | None = None,
    device: str = Settings.device,
    precision: Precision = Settings.precision,
    protein: bool = False,
    scheduler: str | None = None,
    replace: bool = False,
    announce: Callable[[str], None] = _unheard,
) -> Index:
    """Embed a file of sequences, or `Sequences`, into an index at `path`.

    If there is an index already, finished or not, it gets the sequences that it lacks, with its
    own `model`; `replace` starts again. `announce` is told the time and size before the work
    starts, and a Dask `scheduler` spreads it over a cluster.

    >>> from pha_core import open_example
    >>> globins = open_example("globins").sequences
    >>> build_index(globins[:4], "globins.phx", model="8M")
    <Index globins.phx: 4 sequences, model 8M>
    >>> len(build_index(globins[2:6], "globins.phx"))
    6
    """
    path, own = Path(path).expanduser(), Settings.model
    if not isinstance(database, Sequences) and is_index(Path(database).expanduser()):
        raise InputError(f"{database} is an index already. Give a file of sequences.")
    if path.exists() and not path.is_file():
        raise OutputError(f"Cannot write an index to {path}: it is not a plain file.")
    if path.exists() and path.stat().st_size and not (replace and is_index(path)):
        own = IndexFile.read(path).maker.model
    settings = Settings(model=model or own, device=device, precision=precision)
    with open_database(database, protein=protein) as opened:
        index = index_database(
            opened, path, settings, announce, scheduler=scheduler, start_again=replace
        )
    warn_caller(index.notices)
    return index


def find_homologs(
    queries: Sequences | Alignment | Record | str | PathLike[str],
    database: DatabaseSource | Index,
    *,
    max_evalue: float = SearchOptions.max_evalue,
    max_hits: int = SearchOptions.max_hits,
    rounds: int = SearchOptions.rounds,
    profile: bool = False,
    reference: One | None = None,
    route: Route = SearchOptions.route,
    model: str | None = None,
    device: str = Settings.device,
    precision: Precision = Settings.precision,
    protein: bool = False,
    announce: Callable[[str], None] = _unheard,
) -> SearchResult:
    """Search an index, a file of sequences or `Sequences` for each query's homologs.

    With `profile`, the queries are one family, named and numbered by its `reference`. Each round
    after the first searches with a profile of the significant hits. Sequences are indexed into
    the cache or, if there are over 3 million residues, sifted by HMMER first; `route` overrides
    that. The default `model` is the index's own. `announce` is told of long work before it starts.

    >>> from pha_core import open_example
    >>> globins = open_example("globins").sequences
    >>> result = find_homologs(globins[0], globins[:5], model="8M")
    >>> result
    <SearchResult: 5 hits for 1 query>
    >>> best = result[0][0]
    >>> best.id == globins.ids[0], best.matches[0].identity
    (True, 1.0)
    >>> result.to_frame().shape, len(result.sequences(cut=True))
    ((5, 12), 5)
    """
    options = SearchOptions(max_evalue=max_evalue, max_hits=max_hits, rounds=rounds, route=route)
    if reference is not None and not profile:
        raise SettingsError("A reference applies only to a profile.")
    notices: tuple[str, ...] = ()
    if isinstance(queries, Record):
        queries = Sequences((queries.id,), (queries.header,), (queries.residues,))
    elif not isinstance(queries, Sequences | Alignment):
        parse = parse_input if profile else parse_sequences  # a profile keeps a file's columns
        queries = parse(read_bytes(queries), protein=protein)
        notices = sequences_of(queries).notices
    row = None
    if profile:
        row = usual_reference(queries) if reference is None else queries.row_of(reference)
    changes = {"device": device, "precision": precision} | ({"model": model} if model else {})
    result = search(queries, database, options, changes, announce, reference=row, protein=protein)
    warn_caller((*notices, *result.notices))
    return result


def dot_plot(
    query: Record | str,
    target: Record | str,
    *,
    model: str = Settings.model,
    device: str = Settings.device,
    precision: Precision = Settings.precision,
) -> Floats:
    """What each residue of the query (rows) scores with each of the target. Over 0 is a gain.

    >>> scores = dot_plot("MKTAYIAKQRQISFVKSHFSRQ", "MKTAYIAKQRQISFVKSHF", model="8M")
    >>> scores.shape, int(scores[5].argmax())
    ((22, 19), 5)
    """
    encoder = Encoder.of(Settings(model=model, device=device, precision=precision))
    pair = make_sequences([query, target], protein=True).residues
    check_memory(_BYTES_PER_DOT * len(pair[0]) * len(pair[1]), "This dot plot")
    first, second = encoder.encode(pair)
    return matches.dot_plot(first, second, encoder.scorer)
