"""The variant scores that the options ask for, and what is known about a chosen residue."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from pha_core.analysis.variants import landscape_task
from pha_core.coevolution.choices import CONTACT_ANGSTROMS
from pha_core.coevolution.mapping import ChainMap
from pha_core.errors import UnavailableError
from pha_core.figures.variants import LIKELY_CONTACT, MEAN
from pha_core.formats.measurements import Measurements, parse_measurements
from pha_core.formats.variant_names import Substitution, parse_site
from pha_core.tasks import Task, digest
from pha_core.types.numbering import Numbering
from pha_core.types.sequences import AMINO_ACIDS
from pha_core.variants.agreement import Agreement, check_numbering, compare_measured
from pha_core.variants.choices import EVIDENCE_NAMES, Painted
from pha_core.variants.landscape import Change, Landscape
from pha_core.variants.result import VariantMap
from pha_core.views.work import Work
from pha_core.wording import counted, listing
from pha_core.workspace import UploadedFile

if TYPE_CHECKING:
    import pandas as pd

_NEAR_IN_CHAIN = 2


@dataclass(frozen=True)
class Choice:
    """A variant's `changes`, or a residue alone, which has none."""

    name: str
    positions: tuple[int, ...]
    changes: tuple[Change, ...] = ()

    @property
    def cells(self) -> list[tuple[int, str]]:
        """Where it lies on the map."""
        new = {at: AMINO_ACIDS[code] for at, code in self.changes}
        return [(at, new.get(at, MEAN)) for at in self.positions]


def chosen_landscape(work: Work) -> Landscape:
    reference = work.workspace.reference_row
    scoring = landscape_task(work.run, work.alignment(), reference)
    return work.need(scoring, "Scoring every substitution", subject=(work.aligned_input, reference))


def chosen_map(work: Work) -> VariantMap:
    evidence = work.options.variants.evidence
    return VariantMap(chosen_landscape(work), work.workspace.numbering(), evidence)


def map_or_combined(work: Work) -> tuple[VariantMap, str]:
    """Where the chosen evidence is missing, the combined scores and the reason."""
    landscape, numbering = chosen_landscape(work), work.workspace.numbering()
    try:
        return VariantMap(landscape, numbering, work.options.variants.evidence), ""
    except UnavailableError as error:
        return VariantMap(landscape, numbering), str(error)


def choice_of(found: VariantMap, text: str) -> Choice | None:
    """Of G12V, G12V:Q61L, G12 or 12."""
    if not text.strip():
        return None
    if site := parse_site(text):
        position = found.numbering.position_of("".join(site))
        return Choice(found.numbering.label(position), (position,))
    changes = found.changes(text)
    return Choice(found.name(changes), tuple(at for at, _ in changes), changes) if changes else None


def typed_as(numbering: Numbering, position: int, new: str = MEAN) -> str:
    """What `choice_of` reads as this cell of the map. A residue with an insertion code goes by
    its number, since G184A is a variant of G184."""
    label, number = numbering.label(position), numbering.texts[position]
    if new in (MEAN, label[0]):
        return number if number[-1].isalpha() else label
    return str(Substitution(label[0], number, new))


def examples(found: VariantMap) -> tuple[str, str]:
    """Two substitutions in this reference, to show how one is written."""
    cells = [(at, code) for at, code in np.argwhere(found.landscape.substitutions).tolist()]
    first, second = (found.name([cells[len(cells) * k // 3]]) for k in (1, 2))
    return first, second


def paintings(found: VariantMap) -> list[Painted]:
    """What the structure can be coloured by."""
    return ["score"] if np.isnan(found.landscape.conservation).all() else ["score", "conservation"]


def verdict(found: VariantMap, choice: Choice) -> str:
    """The score and rank, as the rest of a sentence that begins with the choice's name."""
    if choice.changes and not any(found.landscape.substitutions[each] for each in choice.changes):
        return "changes nothing, and scores 0."
    score = (
        found.parts(choice.changes)["score"] if choice.changes else found.means[choice.positions]
    )
    if np.isnan(score):
        return f"has no score from the {EVIDENCE_NAMES[found.evidence].lower()}."
    if not choice.changes:
        means = found.means[~np.isnan(found.means)]
        place = f"rank {(means < score).sum() + 1:,} of {len(means):,} residues"
        return f"has a mean score of {score:.1f}: {place}, from the least tolerant."
    rank, count = found.rank(score), len(found.ranked)
    place = f"rank {rank:,} of {count:,}, " * (len(choice.changes) == 1)
    worse = min(int(100 * (found.ranked > score).mean()), 99)
    return f"scores {score:.1f}: {place}less tolerated than {worse}% of single substitutions."


def score_facts(found: VariantMap, choice: Choice) -> dict[str, str]:
    """What the score is made of or, for a residue, what it tolerates."""
    if not choice.changes:
        (position,) = choice.positions
        scores = found.scores[position]
        order = [k for k in np.argsort(-scores) if found.landscape.substitutions[position, k]]
        letters = [AMINO_ACIDS[k] for k in order if not np.isnan(scores[k])]
        return {"Best to worst": " ".join(letters)} if letters else {}
    parts = found.parts(choice.changes)
    words = {"model": "language model", "profile": "family profile", "potts": "Potts model"}
    words["surroundings"] = "surroundings"
    known = (f"{name} {parts[key]:.1f}" for key, name in words.items() if not np.isnan(parts[key]))
    facts = {"Parts": ", ".join(known)}
    if len(choice.changes) > 1:
        facts["Coupling"] = (
            f"{parts['coupling']:+.2f} in the Potts model, beyond the separate changes"
            if parts["coupling"]
            else "none is known, so the separate scores are added"
        )
    return facts


def has_relatives(found: VariantMap, position: int) -> bool:
    return not np.isnan(found.landscape.conservation[position])


def residue_facts(found: VariantMap, position: int, chain_map: ChainMap | None) -> dict[str, str]:
    landscape, label = found.landscape, found.numbering.label
    column, conservation = landscape.columns[position], landscape.conservation[position]
    facts = {"Confidence": "no relative has a residue here, so only the language model speaks"}
    if has_relatives(found, position):
        facts = {"Conservation": f"{conservation:.2f} out of 1, in column {column + 1}"}
        worth = counted(round(float(landscape.support[position])), "close relative")
        facts["Confidence"] = (
            f"the family is worth {worth} here, and has "
            f"{1 - landscape.shares['model'][position]:.0%} of the say"
        )
        if (sure := landscape.alignment.column_confidence) is not None:
            facts["Confidence"] += f"; the column is aligned with confidence {sure[column]:.2f}"
    partners = landscape.partners(position, LIKELY_CONTACT)
    likely = listing((f"{label(k)} ({chance:.0%})" for k, chance in partners), 8)
    facts["Predicted contacts"] = likely or "none is likely"
    if chain_map:
        facts["In the structure"] = _place(found, position, chain_map)
    return facts


def _place(found: VariantMap, position: int, chain_map: ChainMap) -> str:
    chain, residues = chain_map.chain, chain_map.residues
    if residues[position] < 0:
        return "not resolved"
    points = chain.coordinates[chain.beta[residues]]
    apart = np.where(residues < 0, np.inf, np.linalg.norm(points - points[position], axis=1))
    near = [
        k
        for k in np.flatnonzero(apart < CONTACT_ANGSTROMS).tolist()
        if abs(k - position) > _NEAR_IN_CHAIN
    ]
    touched = listing(map(found.numbering.label, near), 10) or "only its neighbours in the chain"
    return f"{chain.label(residues[position])} of chain {chain.name}, which touches {touched}"


def chosen_list(work: Work, found: VariantMap) -> "pd.DataFrame | None":
    """The scores of the pasted variants."""
    listed = work.options.variants.listed
    key = digest(["listed", _name_of(work, found), found.evidence, listed])
    scoring = Task(key, partial(found.to_frame, listed), work.run.store)
    return work.maybe(scoring, "Scoring your list")


def chosen_measurements(work: Work) -> Measurements | None:
    if (file := work.workspace.measurements) is None:
        return None
    return work.maybe(work.run.task(parse_measurements, file.data), "Reading the table")


def chosen_agreement(work: Work, found: VariantMap, table: Measurements) -> Agreement | None:
    measure = work.options.variants.measure
    column = measure if measure in table.columns else None
    key = digest(["agreement", _name_of(work, found), table, column])
    comparing = Task(key, partial(compare_measured, found, table, column), work.run.store)
    return work.maybe(comparing, "Comparing with your measurements")


def measurements_check(work: Work, file: UploadedFile) -> Task[None]:
    """Before it is taken, so that a bad or unrelated table does not displace a good one."""
    reading, numbering = work.run.task(parse_measurements, file.data), work.workspace.numbering()
    key = digest(["fits", reading.key, numbering])
    return Task(key, lambda: check_numbering(reading.result(), numbering), work.run.store)


def _name_of(work: Work, found: VariantMap) -> str:
    """By what the scores come from, which spares hashing the couplings."""
    scoring = landscape_task(work.run, found.landscape.alignment, found.landscape.reference)
    return digest([scoring.key, found.numbering])
