"""A finished search, as a workspace holds it: whole without its database or its model."""

from dataclasses import dataclass

from pha_core.search.hits import SearchResult
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences
from pha_core.wording import counted, listing, uncited


@dataclass(frozen=True, eq=False)
class Search:
    """`result` has the doubtful hits too, so that the threshold can move. `aligned` is the
    `queries` in their columns, if a profile kept those. `joined` says that some of its hits have
    been added to the family."""

    result: SearchResult
    queries: Sequences
    aligned: Alignment | None = None
    joined: bool = False

    @classmethod
    def of(cls, result: SearchResult, asked: Sequences | Alignment) -> "Search":
        if isinstance(asked, Alignment):
            return cls(result, asked.sequences, asked)
        return cls(result, asked)

    @property
    def asked(self) -> Sequences | Alignment:
        return self.aligned or self.queries

    @property
    def subject(self) -> str:
        """What was searched with."""
        if family := self.result.family:
            return f"a profile of {counted(len(family), 'sequence')}"
        return listing(self.queries.ids, 3)

    @property
    def method(self) -> str:
        """For a methods paragraph."""
        result = self.result
        route = {
            "index": "The whole database was embedded.",
            "hmmer": "Only candidates that HMMER [hmmer] gathered were embedded and scored.",
        }
        return (
            f"We searched {uncited(result.database)} ({counted(result.sequence_count, 'sequence')}"
            f", {result.residue_count:,} residues) with {uncited(self.subject)}, by local "
            f"alignment of ESM-2 [esm] features (model {uncited(result.model)}, up to "
            f"{counted(result.options.rounds, 'round')}). {route[result.route]}"
        )

    def check(self) -> None:
        """For one that was read from a file."""
        if not len(self.result) or min(each.residues_searched for each in self.result) < 1:
            raise ValueError("its search has no query or no database")
        for each in self.result:
            for record in each.query, *(hit.target for hit in each):
                Sequences((record.id,), (record.header,), (record.residues,))
                if record.id.split() != [record.id] or {"\n", "\r"} & {*record.header}:
                    raise ValueError("a name in its search is not valid")
            for hit in each:
                pair = each.query.residues, hit.target.residues
                if not hit.matches or not all(match.fits(*pair) for match in hit.matches):
                    raise ValueError("a hit of its search does not fit its sequences")
