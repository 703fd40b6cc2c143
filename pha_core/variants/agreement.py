"""Scores beside a user's measurements."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pha_core.errors import InputError
from pha_core.formats.measurements import Measurements
from pha_core.formats.variant_names import Variant, name_of
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, read_only
from pha_core.types.frames import table
from pha_core.types.numbering import Numbering
from pha_core.variants.choices import EVIDENCE_NAMES, Evidence
from pha_core.variants.landscape import Change
from pha_core.variants.result import VariantMap
from pha_core.wording import counted, listing, naming, shorten

if TYPE_CHECKING:
    import pandas as pd

_MOST_WRONG = 0.2  # of the positions; more, and the table is numbered otherwise
_LEAST_POINTS = 3
_LEAST_SITES = 3  # fewer letters fit somewhere by chance


@dataclass(frozen=True, eq=False, repr=False)
class Agreement:
    """`measured` is the table's `column` for each of `variants`; `scores` are by evidence."""

    column: str
    variants: tuple[str, ...]
    measured: Floats
    scores: dict[Evidence, Floats]
    notices: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Agreement: {self.describe()}>"

    @cached_property
    def spearman(self) -> dict[Evidence, float]:
        """The rank correlation of each kind of evidence for which it is defined."""
        from scipy.stats import rankdata

        found = {}
        for name, scores in self.scores.items():
            pairs = np.array([scores, self.measured])[:, ~np.isnan(scores)]
            if pairs.shape[1] >= _LEAST_POINTS and np.ptp(pairs, axis=1).all():
                found[name] = float(np.corrcoef(rankdata(pairs, axis=1))[0, 1])
        return found

    def describe(self) -> str:
        about = f"{shorten(self.column)}, over {counted(len(self.variants), 'variant')}"
        if not self.spearman:
            return f"There is no correlation to give for {about}: it takes three that differ."
        each = (f"{EVIDENCE_NAMES[name]} {value:.2f}" for name, value in self.spearman.items())
        return f"Spearman correlation with {about}: {', '.join(each)}."

    def to_frame(self) -> "pd.DataFrame":
        scores = {name: each.round(4) for name, each in self.scores.items()}
        return table("variant", self.variants, measured=self.measured, **scores)


def compare_measured(
    found: VariantMap, measurements: Measurements, column: str | None = None
) -> Agreement:
    """Rows of one variant are averaged. The wild type is left out: its score of 0 is no
    prediction, and would flatter the correlation."""
    column = column or measurements.columns[0]
    if column not in measurements.columns:
        raise InputError(
            f"The table has numbers in {listing(measurements.columns)}, but not in "
            f"{shorten(column)}."
        )
    check_numbering(measurements, found.numbering)
    values = measurements.values[:, measurements.columns.index(column)]
    repeats: dict[tuple[Change, ...], list[float]] = defaultdict(list)
    left_out: dict[str, list[str]] = defaultdict(list)
    for variant, value in zip(measurements.variants, values.tolist(), strict=True):
        try:
            changes = tuple(c for c in found.changes(variant) if found.landscape.substitutions[c])
        except InputError:
            inside = all(found.numbering.find(each.number) is not None for each in variant)
            reason = (
                "that do not fit the reference's letters" if inside else "outside the reference"
            )
        else:
            reason = "without a value" if np.isnan(value) else "" if changes else "of the wild type"
        if reason:
            left_out[reason].append(name_of(variant))
        else:
            repeats[changes].append(value)
    notices = [
        naming(f"Left out {counted(len(names), 'row')} {reason}: ", names)
        for reason, names in left_out.items()
    ]
    if not repeats:
        raise InputError(f"No row of the table can be compared. {' '.join(notices)}")
    if again := sum(len(each) > 1 for each in repeats.values()):
        notices.append(f"Averaged the repeated rows of {counted(again, 'variant')}.")
    parts: list[dict[str, float]] = []
    for changes in repeats:
        report("Scoring the measured variants", len(parts), len(repeats))
        parts.append(found.landscape.together(changes))
    scores = {
        name: read_only(np.array([each["score" if name == "combined" else name] for each in parts]))
        for name in EVIDENCE_NAMES
    }
    measured = read_only(np.array([np.mean(each) for each in repeats.values()]))
    names = tuple(map(found.name, repeats))
    return Agreement(column, names, measured, scores, (*measurements.notices, *notices))


def check_numbering(measurements: Measurements, numbering: Numbering) -> None:
    """Refuse a table of another protein, or in other numbers, and say which numbers would fit."""
    sites = {(each.number, each.old) for variant in measurements.variants for each in variant}
    inside = [(at, old) for number, old in sites if (at := numbering.find(number)) is not None]
    wrong = sorted((at, old) for at, old in inside if old not in ("", numbering.residues[at]))
    if inside and len(wrong) <= _MOST_WRONG * len(inside):
        return
    subject = shorten(numbering.id)
    cause = f"{subject} is numbered {numbering.span(0, len(numbering))}, where the table has none"
    if wrong:
        at, old = wrong[0]
        cause = f"it has {old}{numbering.texts[at]} where {subject} has {numbering.label(at)}"
    first = _fitting_start(measurements.variants, numbering.residues)
    advice = "Choose the measured protein as the reference."
    if first is not None:
        advice = f"Its letters fit if the reference's first residue is numbered {first}."
    raise InputError(f"The table does not fit the reference: {cause}. {advice}")


def _fitting_start(variants: tuple[Variant, ...], residues: str) -> int | None:
    changes = (each for variant in variants for each in variant if each.number[-1].isdigit())
    sites = {(int(each.number), each.old) for each in changes}
    places = {old: [k for k, own in enumerate(residues) if own == old] for _, old in sites}
    votes = Counter(number - k for number, old in sorted(sites) for k in places[old])
    for first, count in votes.most_common(1):
        if count >= max(_LEAST_SITES, (1 - _MOST_WRONG) * min(len(sites), len(residues))):
            return first
    return None
