"""One region that two proteins share, as a plain value."""

import re
from dataclasses import dataclass

import numpy as np

from pha_core.runtime.arrays import Ints


@dataclass(frozen=True)
class Match:
    """One aligned region. Starts count from 0, stops are past the end, and `-` is a gap."""

    query_start: int
    target_start: int
    query_row: str
    target_row: str
    bits: float
    evalue: float

    def __len__(self) -> int:
        return len(self.query_row)

    @property
    def query_stop(self) -> int:
        return self.query_start + len(self) - self.query_row.count("-")

    @property
    def target_stop(self) -> int:
        return self.target_start + len(self) - self.target_row.count("-")

    @property
    def pairs(self) -> Ints:
        """A row of (query, target) positions for each column without a gap."""
        rows = np.array([list(self.query_row), list(self.target_row)]).T != "-"
        starts = np.array([self.query_start, self.target_start])
        return np.asarray((rows.cumsum(axis=0) - 1 + starts)[rows.all(axis=1)])

    @property
    def identities(self) -> int:
        return sum(map(str.__eq__, self.query_row, self.target_row))

    @property
    def identity(self) -> float:
        """The share of all columns, gaps included, as BLAST counts it."""
        return self.identities / len(self)

    @property
    def mismatches(self) -> int:
        return len(self) - self.identities - (self.query_row + self.target_row).count("-")

    @property
    def gap_openings(self) -> int:
        return len(re.findall("-+", self.query_row + self.target_row))

    def fits(self, query: str, target: str) -> bool:
        """Whether its rows are of one length, and spell these sequences where they say."""
        sides = (
            (query, self.query_start, self.query_row),
            (target, self.target_start, self.target_row),
        )
        return 0 < len(self) == len(self.target_row) and all(
            start >= 0
            and row.strip("-") == row
            and residues.startswith(row.replace("-", ""), start)
            for residues, start, row in sides
        )


def aligned_rows(query: Ints, target: Ints, pairs: Ints) -> tuple[str, str]:
    """A path never skips residues of both chains at once."""
    columns = np.concatenate(([0], (np.diff(pairs, axis=0).sum(axis=1) - 1).cumsum()))
    rows = []
    for letters, own in zip((query, target), pairs.T, strict=True):
        residues = np.arange(own[0], own[-1] + 1)
        before = np.searchsorted(own, residues, "right") - 1
        row = np.full(columns[-1] + 1, ord("-"), np.uint8)
        row[columns[before] + residues - own[before]] = letters[residues]
        rows.append(row.tobytes().decode())
    return rows[0], rows[1]
