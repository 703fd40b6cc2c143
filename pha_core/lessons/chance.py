"""Telling relatives from lucky strangers: by identity, by an E-value, and by the model."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy.stats import gumbel_r

from pha_core.examples import DATABASE, REMOTE_RELATIVE, open_example
from pha_core.family.conservation import BACKGROUND
from pha_core.formats import read_sequences
from pha_core.lessons.toys import spelled
from pha_core.progress import report
from pha_core.runtime.arrays import Bools, Floats
from pha_core.settings import Settings
from pha_core.shortcuts.searches import find_homologs
from pha_core.types.sequences import AMINO_ACIDS
from pha_core.views.search import dots_of

SIZES = (10, 30, 100, 300, 1_000, 3_000)
RELATIVES = {
    "Human": "HBB_HUMAN",
    "Midge": "tr|P91593|P91593_CHIPA",
    "Soybean": REMOTE_RELATIVE,
    "Bacterium": "BAHG_VITSP",
}
_LAMBDA, _K = 0.267, 0.041  # Karlin and Altschul's, for BLOSUM62 with BLAST's gap costs
_LENGTH = 150


@dataclass(frozen=True, eq=False)
class ByLetters:
    """Myoglobin's best local alignment with each protein of the example database."""

    ids: tuple[str, ...]
    related: Bools
    identities: Floats
    columns: Floats
    evalues: Floats

    def passing(self, identity: float) -> tuple[int, int]:
        """How many relatives, and how many strangers, are at least this identical."""
        above = self.identities >= identity
        return int((above & self.related).sum()), int((above & ~self.related).sum())


@dataclass(frozen=True, eq=False)
class Strangers:
    """Myoglobin's best scores with random proteins, and the extreme value curve that fits them."""

    scores: Floats
    centre: float
    spread: float

    def evalue(self, score: Any, size: int) -> Floats:
        """Scores are whole numbers, so this one begins half a point lower."""
        return np.asarray(size * gumbel_r.sf(np.subtract(score, 0.5), self.centre, self.spread))

    def reaching(self, score: int, size: int) -> int:
        return int((self.scores[:size] >= score).sum())


@dataclass(frozen=True, eq=False)
class Comparison:
    """One relative's E-values and dot plots, by letters and then by the model."""

    evalues: tuple[float, float]
    plots: tuple[go.Figure, go.Figure]


def _aligner() -> Any:
    from Bio.Align import PairwiseAligner

    return PairwiseAligner(scoring="blastp", mode="local")


@cache
def by_letters() -> ByLetters:
    database, aligner = read_sequences(DATABASE), _aligner()
    query = open_example("myoglobin").sequences.residues[0]
    best = [aligner.align(query, each)[0] for each in database.residues]
    columns, same, scores = np.array([(a.length, a.counts().identities, a.score) for a in best]).T
    evalues = _K * len(query) * database.lengths.sum() * np.exp(-_LAMBDA * scores)
    related = np.array(["globin" in header.lower() for header in database.headers])
    return ByLetters(database.ids, related, 100 * same / columns, columns, evalues)


def strangers() -> Strangers:
    query, aligner = open_example("myoglobin").sequences.residues[0], _aligner()
    shape, odds = (SIZES[-1], _LENGTH), BACKGROUND / BACKGROUND.sum()
    proteins = spelled(np.random.default_rng(0).choice(len(odds), shape, p=odds), AMINO_ACIDS)
    scores = np.empty(len(proteins))
    for done, protein in enumerate(proteins):
        report("Aligning random proteins", done, len(proteins))
        scores[done] = aligner.score(query, protein)
    return Strangers(scores, *gumbel_r.fit(scores))


def comparisons(model: str) -> dict[str, Comparison]:
    """From one round, so that each pair stands on its own as it does for the letters."""
    query, letters = open_example("myoglobin").sequences[0], by_letters()
    found, compared = find_homologs(query, DATABASE, model=model, rounds=1, max_evalue=1e4)[0], {}
    for name, key in RELATIVES.items():
        hit, row = found[key], letters.ids.index(key)
        plots = (
            dots_of(query, hit, None),
            dots_of(query, hit, Settings(model=model)),
        )
        evalues = float(letters.evalues[row]), hit.evalue
        compared[name] = Comparison(evalues, plots)
    return compared
