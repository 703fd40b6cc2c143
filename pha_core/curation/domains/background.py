"""The model gives all parts of a protein something in common, and a path can live on that alone.
So a repeat is judged by what it scores above that background."""

import numpy as np

from pha_core.pairs.encoding import Scorer
from pha_core.pairs.local import Rules, Track, best_path
from pha_core.pairs.significance import evalue

_STRANGERS = -0.11  # about the mean score of two residues of unrelated proteins


def above_background(query: Track, target: Track, rules: Rules) -> Track:
    """The query, with no residue scoring more against the target, on average, than a stranger's."""
    means = query.features @ target.features.mean(axis=0) * rules.unit + target.level.mean()
    return query._replace(level=np.minimum(query.level, _STRANGERS - means).astype(np.float32))


def evalue_above_background(query: Track, target: Track, scorer: Scorer, space: float) -> float:
    score = best_path(above_background(query, target, scorer.rules), target, scorer.rules)[0]
    return float(evalue(scorer.curve(score), space))
