"""The scores under the protein's own residue numbers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pha_core.errors import InputError, SettingsError, UnavailableError
from pha_core.formats.variant_names import Substitution, Variant, name_of, parse_variant, split_list
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, read_only
from pha_core.types.alignment import GAP_CODE
from pha_core.types.frames import table
from pha_core.types.numbering import Numbering
from pha_core.types.sequences import AMINO_ACIDS
from pha_core.variants.choices import EVIDENCE_NAMES, Evidence
from pha_core.variants.landscape import PARTS, Change, Landscape
from pha_core.wording import counted, naming, shorten

if TYPE_CHECKING:
    import pandas as pd

_MISSING = {
    "profile": "The family profile needs relatives of the reference. Find some with Search.",
    "potts": "The Potts model needs a deeper family: at least one distinct relative for every ten "
    "residues. Find more with Search.",
}
_DECIMALS = 4


@dataclass(frozen=True, eq=False, repr=False)
class VariantMap:
    """Higher scores are better tolerated, and the reference's own residues score 0."""

    landscape: Landscape
    numbering: Numbering
    evidence: Evidence = "combined"

    def __post_init__(self) -> None:
        if self.evidence not in EVIDENCE_NAMES:
            allowed = ", ".join(EVIDENCE_NAMES)
            raise SettingsError(f"evidence must be one of {allowed}, not {self.evidence!r}.")
        if np.isnan(self.scores).all():
            raise UnavailableError(_MISSING[self.evidence])

    def __repr__(self) -> str:
        count = counted(int(self.landscape.substitutions.sum()), "substitution")
        return f"<VariantMap of {shorten(self.numbering.id)}: {count}>"

    @property
    def scores(self) -> Floats:
        """Positions by `AMINO_ACIDS`; NaN where the chosen evidence has nothing to say."""
        found = self.landscape
        return found.scores if self.evidence == "combined" else found.parts[self.evidence]

    @cached_property
    def means(self) -> Floats:
        """Of each residue's 19 substitutions."""
        return read_only(self.scores.sum(axis=1) / (GAP_CODE - 1))

    @cached_property
    def ranked(self) -> Floats:
        """The scores of all substitutions, the least tolerated first."""
        return read_only(
            np.sort(self.scores[self.landscape.substitutions & ~np.isnan(self.scores)])
        )

    def rank(self, score: float) -> int:
        """Among the single substitutions, from 1 for the least tolerated."""
        return min(int(np.searchsorted(self.ranked, score)) + 1, len(self.ranked))

    def changes(self, variant: str | Variant) -> tuple[Change, ...]:
        """Positions and new amino acids, in order. A wrong wild-type letter is refused."""
        changes: dict[int, int] = {}
        for old, number, new in parse_variant(variant) if isinstance(variant, str) else variant:
            position, code = self.numbering.position_of(old + number), AMINO_ACIDS.find(new)
            label = self.numbering.label(position)
            if self.landscape.codes[position] == GAP_CODE:
                raise InputError(f"{label} is none of the 20 amino acids, so it has no scores.")
            if changes.setdefault(position, code) != code:
                raise InputError(f"One variant cannot change {label} in two ways.")
        return tuple(sorted(changes.items()))

    def name(self, changes: Iterable[Change]) -> str:
        """Such as G12V:Q61L."""
        old, numbers = self.numbering.residues, self.numbering.texts
        return name_of(tuple(Substitution(old[k], numbers[k], AMINO_ACIDS[c]) for k, c in changes))

    def parts(self, changes: Iterable[Change]) -> dict[str, float]:
        """The `score` by the chosen evidence, and then its parts."""
        found = self.landscape.together(list(changes))
        return found if self.evidence == "combined" else found | {"score": found[self.evidence]}

    def score(self, variant: str) -> float:
        """Of G12V, p.Gly12Val or G12V:Q61L."""
        return self.parts(self.changes(variant))["score"]

    def to_frame(self, variants: str | Iterable[str] | None = None) -> "pd.DataFrame":
        """As in `variants.tsv`: every substitution, or else the `variants` given.

        Those have a `rank` and a `coupling` too, and one that cannot be scored has a `problem`.
        """
        if variants is not None:
            return self._listed(split_list(variants) if isinstance(variants, str) else variants)
        cells = np.nonzero(self.landscape.substitutions)
        columns = {"score": self.scores, **self.landscape.parts}
        names = [self.name([each]) for each in zip(*cells, strict=True)]
        values = {name: each[cells].round(_DECIMALS) for name, each in columns.items()}
        return table("variant", names, **values)

    @property
    def summary(self) -> str:
        """What the combined score rests on."""
        shares = {name: each.mean() for name, each in self.landscape.shares.items()}
        if shares["model"] == 1:
            return "With no relatives, the scores come from the language model alone."
        potts = f", the Potts model {shares['potts']:.0%}" * bool(shares["potts"])
        worth = counted(round(float(np.median(self.landscape.support))), "close relative")
        return (
            f"The family is worth {worth} at a typical residue. Its profile has "
            f"{shares['profile']:.0%} of the say{potts} and the language model "
            f"{shares['model']:.0%}."
        )

    @property
    def notices(self) -> list[str]:
        found, notices = self.landscape, []
        if outside := int((found.columns < 0).sum()):
            notices.append(
                f"The language model alone scores {counted(outside, 'residue')} in no column."
            )
        if odd := np.flatnonzero(found.codes == GAP_CODE).tolist():
            start = "None of the 20 amino acids, and so without scores: "
            notices.append(naming(start, map(self.numbering.label, odd)))
        return notices

    def _listed(self, variants: Iterable[str]) -> "pd.DataFrame":
        import pandas as pd

        rows: list[dict[str, object]] = []
        texts = list(variants)
        for done, text in enumerate(texts):
            report("Scoring the variants", done, len(texts))
            try:
                changes = self.changes(text)
            except InputError as error:
                rows.append({"variant": text, "problem": str(error)})
                continue
            parts = self.parts(changes)
            rank = None if np.isnan(parts["score"]) else self.rank(parts["score"])
            rows.append({"variant": self.name(changes), **parts, "rank": rank, "problem": ""})
        columns = ["variant", "score", *PARTS, "coupling", "rank", "problem"]
        frame = pd.DataFrame(rows, columns=columns).set_index("variant")
        return frame.round(_DECIMALS).astype({"rank": "Int64"})
