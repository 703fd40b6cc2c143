"""Each new sequence's class, with the chance that it is right."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import softmax

from pha_core import limits
from pha_core.curation.classes.evidence import SIGNS, Family
from pha_core.curation.classes.result import Assignment, Classes
from pha_core.errors import InputError
from pha_core.pairs.encoding import Encoder
from pha_core.pairs.significance import evalue
from pha_core.runtime.arrays import Floats
from pha_core.runtime.compute import thread_map
from pha_core.settings import Settings
from pha_core.types.sequences import Sequences

WEIGHTS = Path(__file__).with_name("weights.json")  # from benchmarks/classify.py


@cache
def _fitted() -> Floats:
    weights = json.loads(WEIGHTS.read_bytes())
    return np.array([weights[name] for name in SIGNS])


def chances(signs: Floats, weights: Floats) -> Floats:
    """Of each class. What they lack of 1 is the chance that none fits."""
    return np.asarray(softmax(np.append(signs @ weights, 0))[:-1])


def assign(
    new: Sequences, family: Sequences, labels: Sequence[str | None], settings: Settings
) -> Classes:
    """`labels` has the class of each of the family, or None for one that plays no part. Each new
    sequence is judged alone, and the order of the family changes nothing."""
    limits.check_alignable(len(new))
    limits.check_all_pairs(len(family))
    pairs = zip(family.residues, labels, family.ids, strict=True)
    known = sorted(
        {(label, residues): name for residues, label, name in [*pairs][::-1] if label}.items()
    )
    if not known:
        raise InputError("No sequence of the family has a class.")
    names, numbers = np.unique([label for (label, _), _ in known], return_inverse=True)
    encoder = Encoder.of(settings)
    members = encoder.encode(residues for (_, residues), _ in known)
    evidence, total = Family(members, numbers, encoder.scorer), sum(map(len, members))
    queries = encoder.encode(new.residues)

    def judge(row: int) -> Assignment:
        likeness = evidence.likeness(queries[row])
        found = chances(evidence.signs(queries[row], likeness), _fitted()) * evidence.reliability
        best = int(found.argmax())
        nearest = int(np.where(numbers == best, likeness.surprise, -np.inf).argmax())
        expected = float(evalue(likeness.surprise[nearest], total / len(members[nearest])))
        confidence = round(float(found[best]), 3)
        return Assignment(new.ids[row], str(names[best]), confidence, known[nearest][1], expected)

    assignments = thread_map(judge, range(len(new)), "Classifying")
    return Classes(tuple(assignments), tuple(names.tolist()), evidence.reliability)
