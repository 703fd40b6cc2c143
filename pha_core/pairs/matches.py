"""The regions that two proteins share, each with its alignment, bit score and E-value."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pha_core.pairs.encoding import Encoded, Scorer
from pha_core.pairs.letters import LETTER_HEAD_START, LETTER_RULES, Words, letter_tracks
from pha_core.pairs.local import Rules, Track, best_path, pair_scores
from pha_core.pairs.match import Match, aligned_rows
from pha_core.pairs.significance import Curve, evalue
from pha_core.runtime.arrays import Floats, Ints

MAX_EVALUE = 0.01
_NEAR_COPY = 0.6
# Identity that chance does not give coiled coils or membrane helices, over this many residues.
_LONG_IDENTITY, _LONG = 0.38, 80
_WHOLE_SHARE, _WHOLE_ENOUGH, _NEARLY_FULL = 0.8, 150, 0.95
_SHORTEST_REST, _FURTHER_EVALUE = 15, 1.0


class Path(NamedTuple):
    bits: float
    pairs: Ints


@dataclass(frozen=True, eq=False)
class Probe:
    """A query as it meets targets. Its `track` is its own, or a profile in its numbering."""

    query: Encoded
    track: Track
    rules: Rules
    curve: Curve
    _letter_paths: dict[tuple[str, bytes, int, int], Path] = field(default_factory=dict)

    @classmethod
    def of(cls, query: Encoded, scorer: Scorer) -> "Probe":
        return cls(query, query.track, scorer.rules, scorer.curve)

    def by_features(self, target: Encoded, start: int, stop: int) -> Path:
        score, pairs = best_path(self.track, target.track.cut(start, stop), self.rules)
        return Path(float(self.curve(score)), pairs + np.array([0, start]))

    def by_letters(self, target: Encoded, start: int, stop: int) -> Path:
        """Remembered, since a search asks once to rank a target and again to report it."""
        key = target.residues, target.weights.tobytes(), start, stop
        if key not in self._letter_paths:
            self._letter_paths[key] = self._align_letters(target, start, stop)
        return self._letter_paths[key]

    def _align_letters(self, target: Encoded, start: int, stop: int) -> Path:
        """Coiled coils and the like count in full only where most of a protein is plainly alike."""
        query, letters = self.query, target.letters[start:stop]
        weights = query.weights, target.weights[start:stop]
        full = np.ceil(weights[0]), np.ceil(weights[1])
        score, pairs = best_path(*letter_tracks(query.letters, letters, full), LETTER_RULES)
        path = Path(score + LETTER_HEAD_START, pairs + np.array([0, start]))
        shorter = min(full[0].sum(), np.ceil(target.weights).sum())
        count = float(full[0][pairs[:, 0]] @ full[1][pairs[:, 1]])
        identity = _LONG_IDENTITY if count >= _LONG else _NEAR_COPY
        whole = count >= min(_WHOLE_ENOUGH, _WHOLE_SHARE * shorter)
        if whole and self._identity(target, path) > identity:
            return path
        weight = weights[0][pairs[:, 0]] @ weights[1][pairs[:, 1]] / max(count, 1)
        if weight < _NEARLY_FULL:
            score, pairs = best_path(*letter_tracks(query.letters, letters, weights), LETTER_RULES)
        # Without the head start, weak likeness of letters does not outrank the features.
        return Path(score, pairs + np.array([0, start]))

    def best(self, target: Encoded, start: int, stop: int, seeded: bool) -> Path:
        """The stronger of both kinds of evidence. Features place remote residues better."""
        features = self.by_features(target, start, stop)
        if not seeded or (letters := self.by_letters(target, start, stop)).bits <= features.bits:
            return features
        if self._identity(target, letters) > _NEAR_COPY:
            return letters
        shared = np.intersect1d(features.pairs @ (len(target), 1), letters.pairs @ (len(target), 1))
        return (
            Path(letters.bits, features.pairs) if 2 * len(shared) > len(letters.pairs) else letters
        )

    def matches(
        self, target: Encoded, space: float, max_evalue: float, seeded: bool, bits: float = 0
    ) -> tuple[Match, ...]:
        """Best first, and not overlapping in the target. Letters are aligned too if it is
        `seeded`. `bits` is the score of the best, if a search has more evidence."""
        found: list[Match] = []
        pending = [(0, len(target))]
        while pending:
            start, stop = pending.pop()
            path = self.best(target, start, stop, seeded)
            if bits:
                path = path._replace(bits=min(path.bits, bits) if found else bits)
            limit = min(max_evalue, _FURTHER_EVALUE) if found else max_evalue
            if len(path.pairs) and (expected := float(evalue(path.bits, space))) <= limit:
                rows = aligned_rows(self.query.letters, target.letters, path.pairs)
                first, second = path.pairs[0].tolist()
                found.append(match := Match(first, second, *rows, path.bits, expected))
                rests = (start, match.target_start), (match.target_stop, stop)
                if expected <= _FURTHER_EVALUE:
                    pending += [rest for rest in rests if rest[1] - rest[0] >= _SHORTEST_REST]
        return tuple(sorted(found, key=lambda match: -match.bits))

    def _identity(self, target: Encoded, path: Path) -> float:
        """Among the pairs that are not masked."""
        own, other = path.pairs[self.query.weights[path.pairs[:, 0]] > 0].T
        return float((self.query.letters[own] == target.letters[other]).sum() / max(len(own), 1))


def local_matches(
    query: Encoded,
    target: Encoded,
    scorer: Scorer,
    *,
    max_evalue: float = MAX_EVALUE,
    residues_searched: int | None = None,
) -> tuple[Match, ...]:
    """The regions of `target` that match `query`, best first.

    E-values are for this one comparison, unless it is part of `residues_searched` in all.

    >>> from pha_core import Settings, open_example
    >>> from pha_core.pairs.encoding import Encoder
    >>> globin = open_example("globins").sequences[0].residues
    >>> encoder = Encoder.of(Settings(model="8M"))
    >>> query, target = encoder.encode([globin[30:110], globin])
    >>> [(m.target_start, m.target_stop) for m in local_matches(query, target, encoder.scorer)]
    [(30, 110)]
    """
    words = Words(query.letters, query.weights)
    seeded = len(words.seeded(target.letters, np.array([0, len(target)]))) > 0
    space = len(query) * (residues_searched or len(target))
    return Probe.of(query, scorer).matches(target, space, max_evalue, seeded)


def dot_plot(query: Encoded, target: Encoded, scorer: Scorer) -> Floats:
    """What each residue of the query (rows) scores with each of the target. Over 0 is a gain."""
    return pair_scores(query.track, target.track, scorer.rules)
