"""Two further kinds of evidence, which move the scores of a search's doubtful candidates."""

import numpy as np

from pha_core.pairs.encoding import as_bytes
from pha_core.pairs.local import Chains, Rules, Track, best_scores
from pha_core.runtime.arrays import Floats, Ints
from pha_core.search.profile import cosines

_OPENING_SHARE, _EXTENSION_SHARE, _COMMON_SHARE = 0.2, 0.45, 0.8
_FEWEST_TO_FIT, _TRUST = 32, 1.75
_NEAR, _SOFTNESS, _PULL = 0.75, 0.15, 0.7


def second_look(query: Track, targets: Chains, scores: Floats, rules: Rules) -> Floats:
    """How much better each target aligns with cheap gaps than its score and length would suggest.

    Remote relatives share parts that lie far apart. Cheap gaps find those, but flatter long
    strangers too, so only the difference from the other targets counts. They come best first.
    """
    if len(scores) < _FEWEST_TO_FIT:
        return np.zeros(len(scores))
    loose = Track(_distinctive(query, targets), query.level, query.opening * _OPENING_SHARE)
    found = best_scores(loose, targets, Rules(rules.unit, rules.extension * _EXTENSION_SHARE))
    causes = np.column_stack([scores, np.log(targets.lengths), np.ones(len(scores))])
    slopes = np.linalg.lstsq(causes, found)[0]
    return np.asarray(_TRUST * (found - causes @ slopes) / max(slopes[0], 1))


def _distinctive(query: Track, targets: Chains) -> Ints:
    """The query's features, turned away from what the weaker half of its lookalikes share."""
    features, theirs = query.features.astype(np.float32), targets.track.features
    turned = features - _COMMON_SHARE * theirs[len(theirs) // 2 :: 4].mean(axis=0)
    before, after = (np.linalg.norm(each, axis=1, keepdims=True) for each in (features, turned))
    return as_bytes(turned * before / (after + 1))


def pull_of_neighbours(sketches: Ints, scores: Floats) -> Floats:
    """Towards the scores of the targets that look alike: a relative has others beside it that
    match too, and a lucky stranger has not. One that looks like many pulls less on each."""
    pulls = np.exp((cosines(sketches) - _NEAR) / _SOFTNESS)
    np.fill_diagonal(pulls, 0)
    crowds = pulls.sum(axis=1) + 1
    pulls *= crowds.mean() / crowds
    moves = (pulls * (scores - scores[:, None])).sum(axis=1) / (pulls.sum(axis=1) + 1)
    return np.asarray(_PULL * moves)
