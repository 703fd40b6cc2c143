"""One query's search of a library, round by round."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pha_core.pairs.encoding import Encoded, Scorer
from pha_core.pairs.letters import Words
from pha_core.pairs.local import best_scores
from pha_core.pairs.matches import Probe
from pha_core.pairs.significance import bits_needed
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, Ints, spread_over
from pha_core.search.doubts import pull_of_neighbours, second_look
from pha_core.search.library import Library
from pha_core.search.profile import Member, Profile

# A hit joins the profile at this score, or at the nearest one between these two E-values.
_TRUSTED_BITS, _TRUSTED_EVALUES = 28.7, (0.25, 0.01)
_MOST_MEMBERS = 24
# Candidates for a query of one domain: this many, or this share of a large database.
_CANDIDATES, _LEAST_SHARE, _DOMAIN_LENGTH = 384, 0.02, 250
_BATCH, _CARRIED = 128, 32
_NEIGHBOURS, _SEEN_AGAIN, _MOST_GAINED = 256, 192, 0.3
_DOUBTFUL_BITS, _USUAL_LENGTH, _LENGTH_COST = 27.2, 160, 0.3
_MADE_UP, _MOST_MADE_UP = 0.33, 1.3


@dataclass(frozen=True, eq=False)
class Ranking:
    """The candidates' `rows`, best first. `scores` are those of the features, `bits` the verdict
    of all the evidence, and `windows` where each looks most like the query. `probe` is the query
    as the round used it, and `members` are the rows in its profile."""

    rows: Ints
    scores: Floats
    bits: Floats
    windows: Ints
    probe: Probe
    members: tuple[int, ...] = ()


class Rounds:
    """`space` is the query's length times the residues of the whole database. `family` is what
    is known of the query's relatives beforehand."""

    def __init__(
        self,
        query: Encoded,
        family: Sequence[Member],
        library: Library,
        scorer: Scorer,
        space: float,
        exhaustive: bool = False,
    ) -> None:
        self._query, self._family, self._library = query, family, library
        self._probe, self._exhaustive = Probe.of(query, scorer), exhaustive
        least, most = (bits_needed(each, space) for each in _TRUSTED_EVALUES)
        self._included = min(max(_TRUSTED_BITS, least), most)
        seeded = library.seeded(Words(query.letters, query.weights)).tolist()
        targets = ((row, library.encoded(row)) for row in seeded)
        self.by_letters = {row: self._probe.by_letters(t, 0, len(t)) for row, t in targets}

    def run(self, rounds: int) -> Ranking:
        """Skips to the last round once one adds no significant hit."""
        ranking, trusted = self._round(None, last=rounds == 1), 0
        for number in range(2, rounds + 1):
            before, trusted = trusted, int((ranking.bits >= self._included).sum())
            last = number == rounds or trusted <= before
            ranking = self._round(ranking, last=last)
            if last:
                return self._reconsidered(ranking)
        return ranking

    def _round(self, earlier: Ranking | None, *, last: bool) -> Ranking:
        """Only the last round needs doubtful hits, so the others align fewer candidates."""
        members, earned, carried = dict[int, Member](), dict[int, float](), [*self.by_letters]
        if earlier:
            count = int((earlier.bits >= self._included).sum())
            earned = dict(zip(earlier.rows[:count].tolist(), earlier.scores, strict=False))
            members = self._members(earlier.rows[:count], earlier.probe)
            carried += earlier.rows[: count + _CARRIED].tolist()
        profile = Profile(self._query, [*members.values(), *self._family])
        probe = replace(self._probe, track=profile.track)
        rows, scores, windows = self._scan(probe, profile.sketches, carried, 1 if last else 1 / 3)
        place = {row: at for at, row in enumerate(rows.tolist())}
        # A false member must not vouch for itself, and a significant hit is never lost.
        for number, row in enumerate(members):
            scores[place[row]] -= profile.self_help(number, probe.rules)
        for row, score in earned.items():
            scores[place[row]] = max(scores[place[row]], score)
        return self._ranked(Ranking(rows, scores, scores, windows, probe, tuple(members)))

    def _members(self, trusted: Ints, probe: Probe) -> dict[int, Member]:
        rows = spread_over(trusted, _MOST_MEMBERS).tolist()
        targets = {row: self._library.encoded(row) for row in rows}
        return {
            row: Member(target, probe.by_features(target, 0, len(target)).pairs)
            for row, target in targets.items()
            if target.residues != self._query.residues
        }

    def _scan(
        self, probe: Probe, sketches: Ints, carried: list[int], effort: float
    ) -> tuple[Ints, Floats, Ints]:
        """Align the sequences whose sketches are most alike, and go on while they hold hits."""
        library, domains = self._library, max(len(self._query) / _DOMAIN_LENGTH, 1)
        wanted = max(_CANDIDATES, _LEAST_SHARE * len(library)) * domains * effort
        least = len(library) if self._exhaustive else max(wanted, len({*carried}) + _BATCH / 2)
        # A family must not lose what its reference would find alone.
        tracks = [probe.track, self._query.track] if self._family else [probe.track]
        likeness, windows = library.likeness(sketches)
        likeness[carried] = np.iinfo(likeness.dtype).max
        order, parts, done = np.argsort(-likeness, kind="stable"), [], 0
        while done < len(order):
            rows = order[done : done + int(np.clip(np.ceil(least - done), _BATCH, 4 * _BATCH))]
            targets = library.chains(rows)
            scores = [best_scores(track, targets, probe.rules) for track in tracks]
            parts.append(np.max(scores, axis=0))
            done += len(rows)
            report("Scoring candidates", done, max(least, done))
            if done >= least and (probe.curve(parts[-1][-_BATCH // 2 :]) < self._included).all():
                break
        return order[:done], np.concatenate(parts), windows[order[:done]]

    def _reconsidered(self, ranking: Ranking) -> Ranking:
        """With further evidence on the doubtful candidates. A long target has had more chances,
        and pays a little for them."""
        library, probe, rows, top = self._library, ranking.probe, ranking.rows, slice(_NEIGHBOURS)
        sure = float(np.interp(_DOUBTFUL_BITS, probe.curve.bits, probe.curve.scores))
        scores = ranking.scores.astype(float)
        if len(again := np.flatnonzero(ranking.bits < self._included)[:_SEEN_AGAIN]):
            gains = second_look(
                probe.track, library.chains(rows[again]), scores[again], probe.rules
            )
            scores[again] += gains.clip(-_MOST_GAINED * sure, _MOST_GAINED * sure)
        sketches = library.sketches(rows[top], ranking.windows[top])
        scores[top] += pull_of_neighbours(sketches, np.minimum(scores[top], sure))
        scores -= _LENGTH_COST * np.log(library.lengths[rows] / _USUAL_LENGTH)
        # Neighbours lower the best strangers too, which would make E-values too modest. Those
        # of a short query are bold enough already.
        owed = _MADE_UP * sure * np.sqrt(len(sketches) / _NEIGHBOURS)
        owed *= min(len(self._query) / _USUAL_LENGTH, _MOST_MADE_UP)
        scores += owed * np.interp(scores / sure, (0.3, 0.65, 0.9, 1.6), (0, 1, 1, 0))
        return self._ranked(replace(ranking, scores=scores))

    def _ranked(self, ranking: Ranking) -> Ranking:
        paths = map(self.by_letters.get, ranking.rows.tolist())
        letters = [path.bits if path else 0 for path in paths]
        bits = np.maximum(ranking.probe.curve(ranking.scores), letters)
        order = np.lexsort((ranking.rows, -bits))
        rows, scores, windows = ranking.rows[order], ranking.scores[order], ranking.windows[order]
        return replace(ranking, rows=rows, scores=scores, bits=bits[order], windows=windows)
