"""What speaks for a sequence being in each class of a family."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pha_core.pairs.encoding import SKETCH_SCALE, Encoded, Scorer
from pha_core.pairs.letters import LETTER_RULES, letter_tracks
from pha_core.pairs.local import Chains, Rules, Track, best_scores
from pha_core.runtime.arrays import Floats, Ints, spread_over
from pha_core.runtime.compute import thread_map
from pha_core.runtime.matrix_products import byte_products

SIGNS = (
    *("best match", "best three", "average look", "look beyond others", "lead in look"),
    *("features beyond others", "letters beyond others", "lead in features", "lead in letters"),
    *("size of the class", "number of classes", "constant"),
)
_MOST_PROBES = 200
_PLAIN_BITS, _RELATED_BITS = 40, 10
_LIKENESS_STEP, _LOOK_STEP = 0.02, 0.1


class Likeness(NamedTuple):
    """To each member. `surprise` is in bits beyond chance for one comparison. `features` and
    `letters` are shares of what the shorter one scores with itself, so fragments lose nothing."""

    surprise: Floats
    features: Floats
    letters: Floats


class Family:
    """`labels` number the members' classes from 0 and in order, and none is empty.

    Classes may be unrelated or nearly identical. So a match is judged both against chance and
    against how closely the other classes match that class.
    """

    def __init__(self, members: Sequence[Encoded], labels: Ints, scorer: Scorer) -> None:
        self._scorer, self._lengths = scorer, np.array([*map(len, members)])
        self._classes = [np.flatnonzero(labels == k) for k in range(labels.max() + 1)]
        self._firsts = np.array([rows[0] for rows in self._classes])
        joined = Encoded.joined(members)
        tracks = joined.track, _by_letters(joined)[1]
        self._chains = [Chains.end_to_end(track, self._lengths) for track in tracks]
        self._selves = np.array([self._with_itself(each) for each in members])
        looks = np.array([_unit(each.sketches.mean(axis=0)) for each in members])
        centres = np.array([_unit(looks[rows].mean(axis=0)) for rows in self._classes])
        self._centres = (centres * SKETCH_SCALE).round().clip(-127, 127).astype(np.int8)

        each_class = max(_MOST_PROBES // len(self._classes), 1)
        probes = np.concatenate([spread_over(rows, each_class) for rows in self._classes])
        found = thread_map(
            lambda row: self.likeness(members[row]), probes.tolist(), "Comparing the classes"
        )
        closeness = np.array(
            [self._closeness(members[row], own) for row, own in zip(probes, found, strict=True)]
        )
        medians = np.array(
            [np.median(closeness[labels[probes] == k], 0) for k in np.unique(labels)]
        )
        own = np.arange(len(medians))
        medians[own, :, own] = 0
        self._others = medians.max(axis=0)
        self.reliability = _reliability(found, probes, labels)

    def likeness(self, query: Encoded) -> Likeness:
        rules = self._scorer.rules, LETTER_RULES
        tracks = query.track, _by_letters(query)[0]
        features, letters = map(best_scores, tracks, self._chains, rules)
        chance = np.log2(len(query) * self._lengths)
        most = np.minimum(self._selves, self._with_itself(query)).clip(1)
        bits = np.maximum(self._scorer.curve(features), letters)
        return Likeness(
            bits - chance, features / most[:, 0], (letters - chance).clip(0) / most[:, 1]
        )

    def signs(self, query: Encoded, likeness: Likeness) -> Floats:
        """A row for each class, and a column for each of `SIGNS`."""
        surprise = np.arcsinh(likeness.surprise.clip(max=_PLAIN_BITS) / 4)
        best = [np.sort(surprise[rows])[-3:] for rows in self._classes]
        closeness = self._closeness(query, likeness)
        ranked = np.sort(np.pad(closeness, ((0, 0), (1, 0))), axis=1)
        rivals = np.where(closeness == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])
        steps = np.array([[_LOOK_STEP], [_LIKENESS_STEP], [_LIKENESS_STEP]])
        beyond, lead = (np.arcsinh((closeness - each) / steps) for each in (self._others, rivals))
        count = len(self._classes)
        return np.column_stack(
            [
                *([each[-1] for each in best], [each.mean() for each in best]),
                *(closeness[0], beyond[0], lead[0], *beyond[1:], *lead[1:]),
                *(np.log([*map(len, self._classes)]).clip(max=3), np.log([count] * count)),
                np.ones(count),
            ]
        )

    def _closeness(self, query: Encoded, likeness: Likeness) -> Floats:
        """Rows for the look of the best window, the features and the letters; classes across."""
        look = byte_products(query.sketches, self._centres).max(axis=0) / SKETCH_SCALE**2
        best = (np.maximum.reduceat(each, self._firsts) for each in likeness[1:])
        return np.array([look, *best])

    def _with_itself(self, chain: Encoded) -> Floats:
        pairs = (chain.track, chain.track, self._scorer.rules), (*_by_letters(chain), LETTER_RULES)
        return np.array([_diagonal(*each) for each in pairs])


def _reliability(found: Sequence[Likeness], probes: Ints, labels: Ints) -> float:
    """How often a member's closest relative is in its class. Labels need not follow descent."""
    agree = [True, True]
    for row, likeness in zip(probes, found, strict=True):
        closeness = likeness.features + likeness.letters
        closeness[row] = -1
        nearest = closeness.argmax()
        if (labels == labels[row]).sum() > 1 and likeness.surprise[nearest] > _RELATED_BITS:
            agree.append(labels[nearest] == labels[row])
    return float(np.mean(agree))


def _by_letters(chain: Encoded) -> tuple[Track, Track]:
    return letter_tracks(chain.letters, chain.letters, (chain.weights, chain.weights))


def _diagonal(one: Track, other: Track, rules: Rules) -> float:
    products = (one.features.astype(np.int32) * other.features).sum(axis=1)
    return float((products * rules.unit + one.level + other.level).clip(0).sum())


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.linalg.norm(vector))
