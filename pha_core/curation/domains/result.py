"""Where each domain lies in each sequence, and the family cut down to one of them."""

from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import TYPE_CHECKING

from pha_core.curation.domains.boundaries import SHORTEST
from pha_core.errors import SettingsError, UnavailableError
from pha_core.formats.ids import region_of, unique_ids
from pha_core.formats.tables import format_table
from pha_core.types.numbering import BY_NAME, Numberings
from pha_core.types.sequences import Sequences
from pha_core.wording import counted, naming

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("id", "domain", "start", "end")


@dataclass(frozen=True)
class Copy:
    """`start` and `end` count from 1 within the record, and are both included."""

    id: str
    domain: int
    start: int
    end: int
    evalue: float

    def __len__(self) -> int:
        return self.end - self.start + 1


@dataclass(frozen=True, repr=False)
class Domains:
    """`copies` are in the order of the sequences, then along each, and never overlap. Domains are
    numbered from 1, the most widely shared first."""

    sequences: Sequences
    copies: tuple[Copy, ...]
    model: str
    max_evalue: float

    def __repr__(self) -> str:
        return f"<Domains: {len(self.numbers)} in {counted(len(self.sequences), 'sequence')}>"

    def _repr_html_(self) -> str:
        return str(self.to_frame().to_html(max_rows=20, index=False))

    @property
    def numbers(self) -> range:
        return range(1, max((each.domain for each in self.copies), default=0) + 1)

    @cached_property
    def orders(self) -> dict[str, tuple[int, ...]]:
        """The domains of each sequence, from its first residue to its last."""
        orders = dict.fromkeys(self.sequences.ids, tuple[int, ...]())
        for each in self.copies:
            orders[each.id] += (each.domain,)
        return orders

    def copies_of(self, domain: int) -> list[Copy]:
        if not self.copies:
            raise UnavailableError("These sequences share no domain.")
        if domain not in self.numbers:
            raise SettingsError(f"The domains run from 1 to {len(self.numbers)}, not {domain!r}.")
        return [each for each in self.copies if each.domain == domain]

    def summary(self, domain: int) -> str:
        copies = self.copies_of(domain)
        holders = len({each.id for each in copies})
        where = f"{len(copies):,} copies in " * (len(copies) > holders) or "in "
        size = f"about {median(map(len, copies)):,.0f} residues"
        return f"{size}, {where}{counted(holders, 'sequence')}"

    def describe(self) -> str:
        if not self.copies:
            return (
                f"No region of {SHORTEST} or more residues is shared or repeated, at an E-value "
                f"of {self.max_evalue:g}."
            )
        orders = len(set(self.orders.values()) - {()})
        found = f"Found {counted(len(self.numbers), 'domain')}"
        found += f", in {orders:,} arrangements." if orders > 1 else "."
        bare = [name for name, order in self.orders.items() if not order]
        return naming(f"{found} No domain was found in ", bare) if bare else found

    def cut(self, domain: int, numbers: Numberings = BY_NAME) -> Sequences:
        """A row for each copy, named `id/first-last`. A range that the id has is counted on."""
        copies = self.copies_of(domain)
        parts = [region_of(self.sequences[c.id], c.start - 1, c.end, numbers) for c in copies]
        notices = [
            f"Cut to domain {domain} ({self.summary(domain)}). Each name ends with the range that "
            "was kept."
        ]
        if bare := [name for name, order in self.orders.items() if domain not in order]:
            notices.append(naming("Left out, for want of this domain: ", bare))
        ids, headers, residues = zip(*((p.id, p.header, p.residues) for p in parts), strict=True)
        return Sequences(unique_ids(ids), headers, residues, (*self.sequences.notices, *notices))

    def to_frame(self) -> "pd.DataFrame":
        """`id`, `domain`, `start`, `end` and `evalue`, with a row for each copy."""
        import pandas as pd

        return pd.DataFrame([*map(vars, self.copies)], columns=[*COLUMNS, "evalue"])

    def to_table(self) -> str:
        return format_table(COLUMNS, ((c.id, c.domain, c.start, c.end) for c in self.copies))
