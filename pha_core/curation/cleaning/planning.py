"""Which rows of an alignment the rules leave out."""

from collections.abc import Iterator, Mapping

import numpy as np

from pha_core.curation.cleaning.result import Cleaning, CleaningRules, Dropped, Reason
from pha_core.progress import report
from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.runtime.compute import kernel
from pha_core.types.alignment import Alignment
from pha_core.types.coverage import FRAGMENT_BELOW

_ROWS_AT_ONCE, _CHUNK = 512, 32
_GAP = ord("-")
_FURTHER_DOMAIN = 50  # residues; tags and signal peptides have fewer


def plan_cleaning(
    alignment: Alignment, outsiders: Mapping[int, str], rules: CleaningRules, reference: int
) -> Cleaning:
    """`outsiders` says, by row, why each is one. A sequence gets the first reason that fits, and
    is redundant only beside one that stays. The reference always stays."""
    ids, found = alignment.ids, dict[int, Dropped]()
    unknown = np.array([each.count("X") for each in alignment.sequences.residues])
    shares, notices = _coverages(alignment, reference, rules.min_coverage or 0)
    for row, reason, detail in _faults(alignment, unknown, shares, outsiders, rules):
        found.setdefault(row, Dropped(ids[row], reason, detail))
    spared = found.pop(reference, None)
    if rules.max_identity is not None:
        order = np.argsort(unknown - alignment.filled.sum(axis=1), kind="stable").tolist()
        rows = [reference, *(row for row in order if row not in found and row != reference)]
        for row, twin, identity in _redundant(alignment, rows, rules.max_identity):
            found[row] = Dropped(
                ids[row], "redundant", f"{_percent(identity)} identical to {ids[twin]}"
            )
    notices += [
        f"{each.id} stays because it is the reference, though it would be left out: {each.detail}."
        for each in filter(None, [spared])
    ]
    dropped = tuple(found[row] for row in sorted(found))
    return Cleaning(rules, dropped, len(ids), ids[reference], tuple(notices))


def _faults(
    alignment: Alignment,
    unknown: Ints,
    shares: Floats,
    outsiders: Mapping[int, str],
    rules: CleaningRules,
) -> Iterator[tuple[int, Reason, str]]:
    if rules.max_unknown is not None:
        lengths = alignment.sequences.lengths
        for row in np.flatnonzero(unknown / lengths > rules.max_unknown).tolist():
            yield row, "many X", f"{unknown[row]:,} of {lengths[row]:,} residues are X"
    if rules.outsiders:
        yield from ((row, "outsider", why) for row, why in outsiders.items())
    if rules.min_coverage is not None:
        for row in np.flatnonzero(shares < rules.min_coverage).tolist():
            yield row, "low coverage", f"covers {_percent(shares[row])} of the family's columns"


def _percent(share: float) -> str:
    """Rounded down, so that it lies on the right side of a limit."""
    return f"{int(100 * share + 1e-9)}%"


def core_columns(alignment: Alignment) -> Bools:
    """Those that half of the family fills. A fragment has no say past its ends."""
    sizes = alignment.filled.sum(axis=0)
    return np.asarray(
        (sizes > 0) & (2 * sizes >= alignment.coverage.depths(np.ones(len(alignment))))
    )


def _coverages(alignment: Alignment, reference: int, least: float) -> tuple[Floats, list[str]]:
    """With a notice, if the reference lacks much of what most others have. Those that are like
    it are then no fragments, so a row may cover its part instead."""
    shares = _core_shares(alignment)
    part = core_columns(alignment) & alignment.filled[reference]
    if shares[reference] >= least or not part.any():
        return shares, []
    notice = (
        f"The reference, {alignment.ids[reference]}, covers {_percent(shares[reference])} of the "
        "family's columns, so it is enough for a sequence to cover those."
    )
    return np.maximum(shares, alignment.filled[:, part].mean(axis=1)), [notice]


def _core_shares(alignment: Alignment) -> Floats:
    """How much of its own family's core each row fills."""
    filled, families = alignment.filled[:, core_columns(alignment)], alignment.coverage.families
    sizes = np.bincount(families[filled.argmax(axis=0)], minlength=families.max() + 1)
    return np.asarray(filled.sum(axis=1) / sizes[families].clip(1))


def _redundant(
    alignment: Alignment, rows: list[int], identity: float
) -> Iterator[tuple[int, int, float]]:
    """Each of `rows` that is like an earlier one which stays, that one, and their identity."""
    fullest_first = np.argsort(-alignment.filled.sum(axis=0), kind="stable")
    letters = alignment.letters[rows][:, fullest_first]
    letters = np.pad(letters, ((0, 0), (0, -alignment.width % _CHUNK)), constant_values=_GAP)
    letters = np.ascontiguousarray(letters, np.uint8).reshape(len(rows), -1, _CHUNK)
    lengths = alignment.filled.sum(axis=1)[rows]
    inside = alignment.filled[:, core_columns(alignment)].sum(axis=1)[rows]
    twins, shares = np.full(len(rows), -1), np.zeros(len(rows))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        report("Looking for near-copies", start, len(rows))
        stop = min(start + _ROWS_AT_ONCE, len(rows))
        _find_twins(letters, lengths, inside, identity, start, stop, twins, shares)
    return ((rows[k], rows[twins[k]], float(shares[k])) for k in np.flatnonzero(twins >= 0))


@kernel
def _find_twins(
    letters: Ints,
    lengths: Ints,
    inside: Ints,
    identity: float,
    start: int,
    stop: int,
    twins: Ints,
    shares: Floats,
) -> None:
    """Identity is the share of a row's residues that its twin has too. So a fragment is like its
    parent, but a whole sequence is never dropped for a fragment. Nor is it dropped for a fusion or
    a repeat that holds it: a row with much more outside the core, and little more `inside`."""
    for row in range(start, stop):
        allowed = int((1 - identity) * lengths[row] + 1e-9)
        for other in range(row if lengths[row] else 0):
            further = (lengths[other] - inside[other]) - (lengths[row] - inside[row])
            whole = inside[row] >= FRAGMENT_BELOW * inside[other]
            if twins[other] >= 0 or (whole and further >= _FURTHER_DOMAIN):
                continue
            missed = 0
            for chunk in range(letters.shape[1]):
                for k in range(_CHUNK):
                    own = letters[row, chunk, k]
                    missed += (own != _GAP) & (own != letters[other, chunk, k])
                if missed > allowed:
                    break
            if missed <= allowed:
                twins[row], shares[row], allowed = other, 1 - missed / lengths[row], missed - 1
                if not missed:
                    break
