"""Where a stretch of one protein divides, judged by where its matches end."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pha_core.curation.domains.background import above_background, evalue_above_background
from pha_core.pairs.encoding import Encoded, Scorer
from pha_core.pairs.local import best_path
from pha_core.pairs.match import Match
from pha_core.pairs.matches import MAX_EVALUE
from pha_core.pairs.significance import evalue

SHORTEST = 30
Span = tuple[int, int]

_NEAR = 15  # ends this close are one boundary
_FRAYING = 55  # remote matches often miss this much of an end
_WEAK = 0.5
_LEAST_SHIFT, _SHORTEST_REMOTE_REPEAT, _PLAIN_REPEAT = 12, 75, 0.35
_REPEAT_EVALUE = 1e-4
_SURE_EVALUE = 1e-6
_SHORTEST_LINKER, _AGREEING = 6, 2
_LEAST_VOTES, _VOTES_PER_CROSSING, _LEAST_COVER = 1.0, 0.1, 0.3


class Meeting(NamedTuple):
    """The matches in one target, in its order. `length` is the target's. The ends of a
    `fragment`, a near-copy of part of another sequence, say nothing."""

    matches: Sequence[Match]
    length: int
    fragment: bool


class _End(NamedTuple):
    at: int
    is_stop: bool
    vote: float


def first_repeat(stretch: Encoded, scorer: Scorer) -> Span | None:
    """The first copy of what the stretch holds twice. Short repeats that have drifted apart, such
    as the blades of a propeller, make one domain together."""
    lowered = above_background(stretch.track, stretch.track, scorer.rules)
    score, pairs = best_path(lowered, stretch.track, scorer.rules, _LEAST_SHIFT)
    if not len(pairs) or evalue(scorer.curve(score), len(stretch) ** 2) > _REPEAT_EVALUE:
        return None
    start, stop = int(pairs[0, 0]), int(min(pairs[-1, 0] + 1, pairs[0, 1]))
    identity = np.equal(*stretch.letters[pairs.T]).mean()
    least = SHORTEST if identity >= _PLAIN_REPEAT else _SHORTEST_REMOTE_REPEAT
    if stop - start < least:
        return None
    partners = pairs[pairs[:, 0] < stop, 1]
    copies = stretch.track.cut(start, stop), stretch.track.cut(partners[0], partners[-1] + 1)
    expected = evalue_above_background(*copies, scorer, (stop - start) * len(stretch))
    return (start, stop) if expected <= MAX_EVALUE else None


def division(length: int, meetings: Sequence[Meeting]) -> tuple[Span, Span] | None:
    """The two sides of the boundary with the most votes, if it has enough."""
    ends = [end for each in meetings for end in _ends(length, each)]
    spans = _spans(meetings)
    best, chosen = 0.0, list[_End]()
    for centre in sorted({end.at for end in ends}):
        near = [end for end in ends if abs(end.at - centre) <= _NEAR]
        crossing = ((spans[:, 0] < centre - _NEAR) & (spans[:, 1] > centre + _NEAR)).sum()
        votes = sum(end.vote for end in near) / max(_LEAST_VOTES, _VOTES_PER_CROSSING * crossing)
        if votes >= 1 and votes > best:
            best, chosen = votes, near
    if not chosen:
        return None
    stop, start = (
        int(np.median([end.at for end in [e for e in chosen if e.is_stop == side] or chosen]))
        for side in (True, False)
    )
    if stop > start:
        stop = start = (stop + start) // 2
    return (0, stop), (start, length)


def shared_part(length: int, meetings: Sequence[Meeting]) -> Span:
    """The run that a fair share of the matches cover, round the place that most do."""
    spans, places = _spans(meetings), np.arange(length)[:, None]
    cover = ((spans[:, 0] <= places) & (places < spans[:, 1])).sum(axis=1)
    thin = np.concatenate(([-1], np.flatnonzero(cover < _LEAST_COVER * cover.max()), [length]))
    after = thin.searchsorted(cover.argmax())
    return int(thin[after - 1]) + 1, int(thin[after])


def central(spans: Sequence[np.ndarray]) -> Span:
    """The one that is nearest to all the others."""
    ends = np.array(spans)
    start, stop = ends[np.abs(ends[:, None] - ends).sum(axis=(1, 2)).argmin()].tolist()
    return start, stop


def linker_length(missed: Sequence[int]) -> int:
    """From how much each match misses of one end: what a quarter of them agree on, or 0."""
    short = np.array([each for each in missed if _SHORTEST_LINKER <= each < SHORTEST])
    agreeing = (np.abs(short[:, None] - short) <= _AGREEING).sum(axis=1)
    enough = agreeing.max(initial=0) >= max(2, len(missed) / 4)
    return int(short[agreeing == agreeing.max()].min()) if enough else 0


def follows(earlier: Match, later: Match) -> bool:
    """Whether two matches, in the target's order, could be one with an insertion between."""
    return later.query_start >= earlier.query_stop - _NEAR


def _spans(meetings: Sequence[Meeting]) -> np.ndarray:
    return np.array([(m.query_start, m.query_stop) for each in meetings for m in each.matches])


def _ends(length: int, meeting: Meeting) -> Iterator[_End]:
    """Another order or number of parts settles a boundary. A match that just stops may be too
    remote to go on, and a target that stops with it may be a fragment, so those need support."""
    matches = meeting.matches
    for place, match in enumerate(matches):
        earlier, later = matches[:place][-1:], matches[place + 1 :][:1]
        rearranged = [
            any(not follows(each, match) for each in earlier),
            any(not follows(match, each) for each in later),
        ]
        own = match.query_start, length - match.query_stop
        room = (
            match.target_start - (earlier[0].target_stop if rearranged[0] else 0),
            (later[0].target_start if rearranged[1] else meeting.length) - match.target_stop,
        )
        sure = match.evalue <= _SURE_EVALUE
        for side, at in enumerate((match.query_start, match.query_stop)):
            could_go_on = own[side] - SHORTEST < room[side]
            if own[side] < SHORTEST or match.query_stop - match.query_start < SHORTEST:
                continue
            if could_go_on and (own[side] < _FRAYING or room[side] < own[side] + SHORTEST):
                vote = _WEAK * sure * (own[side] >= _FRAYING)
            elif any(rearranged):
                vote = 1.0 if sure else 0.5
            elif max(room) < SHORTEST:
                vote = _WEAK * (not meeting.fragment)
            else:
                vote = 1.0 if sure else _WEAK
            if vote:
                yield _End(at, bool(side), vote)
