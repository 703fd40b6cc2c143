"""The rows of an alignment that are not of its family."""

import numpy as np

from pha_core.alignment.engine.relatedness import evalues_of
from pha_core.curation.cleaning.planning import core_columns
from pha_core.pairs.encoding import Encoder
from pha_core.runtime.arrays import spread_over
from pha_core.settings import Settings
from pha_core.types.alignment import GAP_CODE, Alignment
from pha_core.types.coverage import PEPTIDE_BELOW

_PLAIN_IDENTITY, _PLAIN_PEPTIDE = 0.4, 0.7
_WITNESSES, _MAX_EVALUE = 8, 0.01


def outsiders_of(alignment: Alignment, settings: Settings | None) -> dict[int, str]:
    """Why each is one, by row. The family is the largest group that shares columns.

    PHA's aligner has kept unrelated groups apart. Any other alignment may overlay them, so with
    `settings` the rows that are unlike the consensus are matched against typical members.
    """
    families = alignment.coverage.families
    sizes, found = np.bincount(families), dict[int, str]()
    for row in np.flatnonzero(families).tolist():
        size = sizes[families[row]]
        found[row] = "shares no column with the family" + f", in a group of {size:,}" * int(
            size > 1
        )
    if settings:
        rows = np.flatnonzero(families == 0)
        for row, expected in _unmatched(alignment.select_rows(rows), settings).items():
            found[int(rows[row])] = f"matches no better than chance (E-value {expected:.2g})"
    return found


def _unmatched(family: Alignment, settings: Settings) -> dict[int, float]:
    codes = family.codes[:, core_columns(family)]
    if len(family) < 3 or not codes.size:
        return {}
    consensus = np.argmax([(codes == code).sum(axis=0) for code in range(GAP_CODE)], axis=0)
    same, lengths = (codes == consensus).sum(axis=1), (codes != GAP_CODE).sum(axis=1)
    needed = np.where(lengths < PEPTIDE_BELOW, _PLAIN_PEPTIDE, _PLAIN_IDENTITY) * lengths.clip(1)
    typical = np.argsort(-same, kind="stable")[: len(family) // 2 + 1]
    suspects = np.setdiff1d(np.flatnonzero(same < needed), typical[:1])
    best = np.full(len(family), np.inf)
    for witness in spread_over(typical, _WITNESSES):
        if len(rows := suspects[suspects != witness]):
            pairs = np.column_stack([rows, np.full(len(rows), witness)])
            found = evalues_of(family.sequences, pairs, Encoder.of(settings))
            best[rows] = np.minimum(best[rows], found)
            suspects = suspects[best[suspects] > _MAX_EVALUE]
    return {int(row): float(best[row]) for row in suspects}
