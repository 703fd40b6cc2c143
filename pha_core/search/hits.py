"""What a search found. These are plain values, which need neither the model nor the database."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from pha_core.errors import InputError, UnavailableError, UnknownIdError
from pha_core.formats.ids import region_of
from pha_core.formats.tables import format_table
from pha_core.pairs.match import Match
from pha_core.pairs.significance import evalue
from pha_core.runtime.arrays import Floats
from pha_core.search.choices import SearchOptions
from pha_core.types.sequences import Record, Sequences
from pha_core.wording import counted, listing, shorten

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = (
    *("qseqid", "sseqid", "pident", "length", "mismatch", "gapopen"),
    *("qstart", "qend", "sstart", "send", "evalue", "bitscore"),
)


@dataclass(frozen=True, repr=False)
class Hit:
    """A target, with the regions in which it matches the query, best first."""

    target: Record
    matches: tuple[Match, ...]

    def __repr__(self) -> str:
        regions = counted(len(self.matches), "region")
        return f"<Hit {shorten(self.id)}: E-value {self.evalue:.2g}, {regions}>"

    @property
    def id(self) -> str:
        return self.target.id

    @property
    def bits(self) -> float:
        return self.matches[0].bits

    @property
    def evalue(self) -> float:
        return self.matches[0].evalue

    def region(self, match: Match) -> Record:
        """The target cut to a match, named `id/first-last`."""
        return region_of(self.target, match.target_start, match.target_stop)


@dataclass(frozen=True, repr=False)
class QueryHits:
    """One query's hits, best first. `candidate_bits` are the scores of all the targets that were
    aligned, hits or not, and `members` the ids of the hits that shaped the last round."""

    query: Record
    hits: tuple[Hit, ...]
    candidate_bits: tuple[float, ...]
    residues_searched: int
    members: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.hits)

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __getitem__(self, key: int | str) -> Hit:
        return self.hits[_place(key, [hit.id for hit in self.hits], "hit")]

    def __repr__(self) -> str:
        return f"<QueryHits {shorten(self.query.id)}: {counted(len(self), 'hit')}>"

    def evalue_of(self, bits: ArrayLike) -> Floats:
        """How many unrelated targets are expected to score this much or more."""
        return evalue(bits, len(self.query) * self.residues_searched)

    def expected_counts(self, edges: ArrayLike) -> Floats:
        """How many unrelated targets are expected in each bin of a histogram of bits. The lowest
        bins hold fewer than this, because most strangers never become candidates."""
        return -np.diff(self.evalue_of(edges))

    def below(self, max_evalue: float) -> "QueryHits":
        kept = (
            Hit(hit.target, tuple(each for each in hit.matches if each.evalue <= max_evalue))
            for hit in self.hits
        )
        return replace(self, hits=tuple(hit for hit in kept if hit.matches))

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """BLAST's twelve columns for each region, best first. Positions count from 1."""
        regions = [(hit.id, match) for hit in self.hits for match in hit.matches]
        for name, m in sorted(regions, key=lambda region: -region[1].bits):
            counts = 100 * m.identity, len(m), m.mismatches, m.gap_openings
            places = m.query_start + 1, m.query_stop, m.target_start + 1, m.target_stop
            yield self.query.id, name, *counts, *places, m.evalue, m.bits


@dataclass(frozen=True, repr=False)
class SearchResult:
    """The hits of each query, by id or position. `route` says which ran, and `family` holds the
    ids that were searched together as a profile."""

    queries: tuple[QueryHits, ...]
    database: str
    sequence_count: int
    residue_count: int
    model: str
    route: Literal["index", "hmmer"]
    options: SearchOptions
    family: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.queries)

    def __iter__(self) -> Iterator[QueryHits]:
        return iter(self.queries)

    def __getitem__(self, key: int | str) -> QueryHits:
        return self.queries[_place(key, [each.query.id for each in self.queries], "query")]

    def __repr__(self) -> str:
        return f"<SearchResult: {self._counts}>"

    def _repr_html_(self) -> str:
        return str(self.to_frame().to_html(max_rows=20, index=False))

    @property
    def _counts(self) -> str:
        queries = "1 query" if len(self) == 1 else f"{len(self):,} queries"
        return f"{counted(sum(map(len, self)), 'hit')} for {queries}"

    def describe(self) -> str:
        """What was searched and how, and what that can miss."""
        family = f" (a profile of {counted(len(self.family), 'sequence')})" * bool(self.family)
        routes = {
            "index": "The whole database was embedded, and searched through its index.",
            "hmmer": "HMMER gathered candidates, and only those were embedded and scored. "
            "Relatives too remote for HMMER to notice are missed; an index would find more.",
        }
        return (
            f"Found {self._counts}{family} with an E-value of at most "
            f"{self.options.max_evalue:g}, among {counted(self.sequence_count, 'sequence')} "
            f"({self.residue_count:,} residues) in {shorten(self.database)}, with model "
            f"{self.model} and up to {counted(self.options.rounds, 'round')}. {routes[self.route]}"
        )

    def below(self, max_evalue: float) -> "SearchResult":
        """Only the regions with an E-value of at most this."""
        options = replace(self.options, max_evalue=min(max_evalue, self.options.max_evalue))
        return replace(self, queries=tuple(q.below(max_evalue) for q in self), options=options)

    def sequences(self, *, cut: bool = False, ids: Collection[str] | None = None) -> Sequences:
        """Each hit once, or only those with these `ids`: whole, or `cut` to each region."""
        hits = [hit for query in self for hit in query if ids is None or hit.id in ids]
        regions = (hit.region(match) for hit in hits for match in hit.matches)
        records = {each.id: each for each in (regions if cut else (hit.target for hit in hits))}
        if not records:
            raise UnavailableError("There are no hits.")
        notices = (f"Cut {counted(len(records), 'sequence')} to the matching region.",) * cut
        headers, residues = zip(*((r.header, r.residues) for r in records.values()), strict=True)
        return Sequences(tuple(records), headers, residues, notices)

    def to_frame(self) -> "pd.DataFrame":
        """BLAST's twelve columns, with a row for each region."""
        import pandas as pd

        return pd.DataFrame([row for query in self for row in query.rows()], columns=COLUMNS)

    def to_table(self, *, header: bool = True) -> str:
        """Tab-separated text. Without its header, it is BLAST's tabular format."""
        rows = (
            (*row[:2], f"{row[2]:.1f}", *row[3:10], f"{row[10]:.2e}", f"{row[11]:.2f}")
            for query in self
            for row in query.rows()
        )
        text = format_table(COLUMNS, rows)
        return text if header else text.partition("\n")[2]

    def to_dict(self) -> dict[str, Any]:
        """Plain values for JSON, which `from_dict` reads."""
        from pydantic import TypeAdapter

        return dict(TypeAdapter(SearchResult).dump_python(self, mode="json"))

    @classmethod
    def from_dict(cls, values: Any) -> "SearchResult":
        from pydantic import TypeAdapter, ValidationError

        try:
            result = TypeAdapter(cls).validate_python(values)
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            raise InputError(f"The saved search is damaged at {shorten(place)}.") from error
        for query in result:
            for hit in query:
                sequences = query.query.residues, hit.target.residues
                if not hit.matches or not all(match.fits(*sequences) for match in hit.matches):
                    raise InputError(f"The saved search is damaged at hit {shorten(hit.id)}.")
        return result


def _place(key: int | str, ids: list[str], noun: str) -> int:
    if isinstance(key, str) and key not in ids:
        raise UnknownIdError(f"No {noun} is called {shorten(key)}. There are: {listing(ids)}.")
    return ids.index(key) if isinstance(key, str) else key
