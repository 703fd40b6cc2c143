"""A query, alone or with its family, and its hits in a library."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pha_core.pairs.encoding import Encoded, Encoder, Scorer
from pha_core.pairs.matches import Probe
from pha_core.pairs.significance import bits_needed
from pha_core.runtime.arrays import spread_over
from pha_core.search.choices import SearchOptions
from pha_core.search.hits import Hit, QueryHits
from pha_core.search.library import Library
from pha_core.search.profile import Member, Profile
from pha_core.search.rounds import Rounds
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Record, Sequences
from pha_core.wording import counted, listing

MOST_IN_FAMILY = 128
_MEMBER_EVALUE = 0.01  # for the one comparison: the user has vouched for the family


@dataclass(frozen=True, eq=False)
class Query:
    record: Record
    encoded: Encoded
    family: Sequence[Member] = ()

    def hits_in(
        self, library: Library, scorer: Scorer, options: SearchOptions, residues: int
    ) -> QueryHits:
        """A library that holds fewer than the database's `residues` is searched in full."""
        space, exhaustive = len(self.record) * residues, library.residue_count < residues
        search = Rounds(self.encoded, self.family, library, scorer, space, exhaustive)
        ranking, hits = search.run(options.rounds), list[Hit]()
        for row, bits in zip(ranking.rows.tolist(), ranking.bits.tolist(), strict=True):
            if bits < bits_needed(options.max_evalue, space) or len(hits) == options.max_hits:
                break
            target, seeded = library.encoded(row), row in search.by_letters
            if matches := ranking.probe.matches(target, space, options.max_evalue, seeded, bits):
                hits.append(Hit(library.record(row), matches))
        members = tuple(library.record(row).id for row in ranking.members)
        candidates = tuple(ranking.bits.round(2).tolist())
        return QueryHits(self.record, tuple(hits), candidates, residues, members)


def family_query(
    family: Sequences | Alignment, reference: int, encoder: Encoder
) -> tuple[Query, list[str]]:
    """The family in its reference's numbering, and notices. An alignment's columns are kept."""
    sequences = family.sequences if isinstance(family, Alignment) else family
    others = np.delete(np.arange(len(sequences)), reference)
    rows, notices = spread_over(others, MOST_IN_FAMILY - 1).tolist(), []
    if len(rows) < len(others):
        notices.append(f"The profile uses {MOST_IN_FAMILY} sequences, spread over the input.")
    query, *encodings = encoder.encode(sequences.residues[row] for row in [reference, *rows])
    members: dict[int, Member] = {}
    if isinstance(family, Alignment):
        for row, encoded in zip(rows, encodings, strict=True):
            pairs = family.index[[reference, row]].T
            if len(pairs := pairs[(pairs >= 0).all(axis=1)]):
                members[row] = Member(encoded, pairs)
    else:
        probe = Probe.of(query, encoder.scorer)
        for _ in range(2):  # the second pass places remote members by the close ones
            for row, encoded in zip(rows, encodings, strict=True):
                bits, pairs = probe.by_features(encoded, 0, len(encoded))
                if bits >= bits_needed(_MEMBER_EVALUE, len(query) * len(encoded)):
                    members.setdefault(row, Member(encoded, pairs))
            probe = replace(probe, track=Profile(query, [*members.values()]).track)
    if apart := [sequences.ids[row] for row in rows if row not in members]:
        notices.append(
            f"Left {counted(len(apart), 'sequence')} out of the profile, for want of a match with "
            f"the reference {sequences.ids[reference]}: {listing(apart)}."
        )
    return Query(sequences[reference], query, [*members.values()]), notices
