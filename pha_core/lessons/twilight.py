"""How well letters alone can be aligned as two proteins drift apart, by simulation."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pha_core.family.conservation import BACKGROUND
from pha_core.lessons.toys import spelled
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.sequences import AMINO_ACIDS

IDENTITIES = range(10, 81, 5)
ZONE = (20, 35)
LENGTH, PAIRS = 100, 100
_INDELS = 3


@dataclass(frozen=True, eq=False)
class Twilight:
    """Percentages. `found` is each aligned pair's identity, for every true identity, and `right`
    the mean share of truly matching residues that the aligner paired."""

    unrelated: Floats
    found: dict[int, Floats]
    right: dict[int, float]

    def mistakable(self, identity: int) -> float:
        """The share of relatives that look no more alike than some unrelated pair."""
        return float((self.found[identity] <= self.unrelated.max()).mean())


def twilight() -> Twilight:
    from Bio.Align import PairwiseAligner

    aligner: Any = PairwiseAligner(scoring="blastp", end_gap_score=-0.5)
    scores = np.array(
        [[aligner.substitution_matrix[a, b] for b in AMINO_ACIDS] for a in AMINO_ACIDS]
    )
    # Replacements follow the aligner's own table, which is as kind to it as can be.
    changes = BACKGROUND * 2 ** (scores / 2) * (1 - np.eye(len(scores)))
    changes = (changes / changes.sum(axis=1, keepdims=True)).cumsum(axis=1)
    random = np.random.default_rng(0)

    def protein() -> Ints:
        return random.choice(len(BACKGROUND), LENGTH, p=BACKGROUND / BACKGROUND.sum())

    def compare(first: Ints, second: Ints) -> tuple[float, float]:
        kept = [_after_deletions(random) for _ in range(2)]
        rows = [
            spelled(each[k][None], AMINO_ACIDS)[0]
            for each, k in zip((first, second), kept, strict=True)
        ]
        places = aligner.align(*rows)[0].indices
        ours, theirs = (
            k[p] for k, p in zip(kept, places[:, (places >= 0).all(axis=0)], strict=True)
        )
        same = (first[ours] == second[theirs]).sum() / min(map(len, kept))
        return 100 * same, 100 * (ours == theirs).sum() / len(np.intersect1d(kept[0], kept[1]))

    def related(identity: int) -> tuple[float, float]:
        first = protein()
        replaced = (changes[first] > random.random((LENGTH, 1))).argmax(axis=1)
        return compare(
            first, np.where(random.permutation(LENGTH) < LENGTH * identity / 100, first, replaced)
        )

    found, right = {}, {}
    for done, identity in enumerate(IDENTITIES):
        report("Aligning simulated pairs", done, len(IDENTITIES))
        found[identity], shares = np.transpose([related(identity) for _ in range(PAIRS)])
        right[identity] = float(shares.mean())
    return Twilight(
        np.array([compare(protein(), protein())[0] for _ in range(PAIRS)]), found, right
    )


def _after_deletions(random: np.random.Generator) -> Ints:
    """The positions that are left when a few short runs are lost."""
    starts, sizes = random.integers(LENGTH, size=_INDELS), random.integers(1, 5, _INDELS)
    places = np.arange(LENGTH)[:, None]
    return np.flatnonzero(~((starts <= places) & (places < starts + sizes)).any(axis=1))
