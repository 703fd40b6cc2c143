"""What a cluster's members have in common and others lack: words in headers, and a motif."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pha_core.pairs.masking import uninformative
from pha_core.runtime.arrays import Ints

_WORD = re.compile(r"[^\W_]*[^\W\d_][^\W_]*(?:[.-][^\W_]+)*")
_FIELD_NAME = re.compile(r"\b\w+=")  # as in UniProt's OS= and GN=
_EMPTY_WORDS = {"sp", "tr", "protein", "of", "the", "and", "from", "seq", "sequence"}
_MOST_WORDS = 5
_WIDTH, _FEWEST_LETTERS, _CONSERVED = 10, 3, 0.8
_CANDIDATES, _LONGEST_SEED = 30, 1_000
_SAME_BY_CHANCE = 0.07  # two residues
_LEAST_LEAD = 0.5


@dataclass(frozen=True)
class Motif:
    """`pattern` has x for any residue. It is in a share of the members and of all the others."""

    pattern: str
    inside: float
    outside: float


def header_words(header: str) -> list[str]:
    found = _WORD.findall(_FIELD_NAME.sub(" ", header))
    return [word for word in found if word.casefold() not in _EMPTY_WORDS]


def shared_words(inside: Sequence[list[str]], outside: Sequence[list[str]]) -> tuple[str, ...]:
    """Of the `header_words` in most members, those that are rarest elsewhere, in reading order."""
    spelling = {word.casefold(): word for words in inside for word in words}
    own, other = (
        Counter(word for words in side for word in set(map(str.casefold, words)))
        for side in (inside, outside)
    )
    common = [word for word in spelling if own[word] > len(inside) / 2]
    ranked = sorted(common, key=lambda w: other[w] / max(len(outside), 1) - own[w] / len(inside))
    return tuple(spelling[word] for word in common if word in ranked[:_MOST_WORDS])


def distinctive_motif(
    sample: Sequence[str], inside: Sequence[str], outside: Sequence[str]
) -> Motif | None:
    """The stretch of `sample[0]` that the others in `sample` keep, and that best tells the members
    from the rest. It needs no alignment. None if chance would explain the best."""
    seed = _letters(sample[0][:_LONGEST_SEED])
    if len(sample) < 2 or len(seed) < _WIDTH:
        return None
    others = [_letters(each) for each in sample[1:]]
    agreeing = np.sum([_best_agreement(seed, each) for each in others], axis=0)
    windows = sliding_window_view(seed, _WIDTH)
    fixed = (agreeing + 1 >= _CONSERVED * len(sample)) & (windows > 0)
    letters, length = fixed.sum(axis=1), np.mean([len(each) for each in sample])
    # Each of the seed's patterns would have to turn up, by luck, in most of the others.
    luck = np.minimum(length * _SAME_BY_CHANCE**letters, 1) ** (_CONSERVED * len(sample) - 1)
    sound = (letters >= _FEWEST_LETTERS) & (len(seed) * 2**_WIDTH * luck < 1)
    ranked = np.argsort(-(agreeing * fixed).sum(axis=1), kind="stable")
    found = []
    for start in ranked[sound[ranked]][:_CANDIDATES]:
        kept = np.where(fixed[start], windows[start], ord("x")).astype(np.uint8)
        pattern = kept.tobytes().decode().strip("x")
        found.append(Motif(pattern, _share(pattern, inside), _share(pattern, outside)))
    best = max(found, key=lambda each: each.inside - each.outside, default=None)
    return best if best and best.inside - best.outside >= _LEAST_LEAD else None


def _letters(residues: str) -> Ints:
    """Tags and repeats become 0, so that they are never the motif."""
    return np.where(uninformative(residues), 0, np.frombuffer(residues.encode(), np.uint8))


def _best_agreement(seed: Ints, other: Ints) -> Ints:
    """For each window of the seed, which of its letters the other's most alike window shares."""
    other = np.pad(other, (0, max(_WIDTH - len(other), 0)))
    same = (seed[:, None] == other).view(np.uint8)
    down, across = len(seed) - _WIDTH + 1, len(other) - _WIDTH + 1
    totals = np.zeros((down, across), np.uint8)
    for step in range(_WIDTH):
        totals += same[step : step + down, step : step + across]
    best = sliding_window_view(other, _WIDTH)[totals.argmax(axis=1)]
    return np.asarray(best == sliding_window_view(seed, _WIDTH), np.int64)


def _share(pattern: str, sequences: Sequence[str]) -> float:
    search = re.compile(pattern.replace("x", ".")).search
    return sum(search(each) is not None for each in sequences) / max(len(sequences), 1)
