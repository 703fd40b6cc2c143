"""Which sequences are pieces of longer ones, by their letters.

The model sees a short piece out of its context, and says little about it that fits its parent.
"""

from typing import NamedTuple

import numpy as np

from pha_core.distances.fragments import Parents
from pha_core.pairs.significance import evalue
from pha_core.pairs.words import word_table
from pha_core.progress import report
from pha_core.runtime.arrays import Ints
from pha_core.types.coverage import FRAGMENT_BELOW
from pha_core.types.sequences import Sequences

MAX_EVALUE = 0.01
_CANDIDATES, _BLOCK = 3, 256
_SHORTEST_EXACT = 5
_LONGEST_OVERHANG = 6


class Placing(NamedTuple):
    """`pairs` are positions in a sequence and in its host. `identity` is over all of the first."""

    pairs: Ints
    identity: float
    evalue: float


def place_by_letters(residues: str, host: str) -> Placing:
    """The best local match. A few residues left over at an end carry on along its diagonal."""
    if len(residues) >= _SHORTEST_EXACT and (start := host.find(residues)) >= 0:
        return Placing(np.arange(len(residues))[:, None] + np.array([0, start]), 1.0, 0.0)
    from pha_core.pairs.letters import LETTER_HEAD_START, LETTER_RULES, letter_tracks
    from pha_core.pairs.local import best_path  # torch takes a second to import

    own, other = (np.frombuffer(each.encode(), np.uint8) for each in (residues, host))
    weights = np.ones(len(own), np.float32), np.ones(len(other), np.float32)
    score, pairs = best_path(*letter_tracks(own, other, weights), LETTER_RULES)
    if not len(pairs):
        return Placing(pairs, 0.0, np.inf)
    before, after = pairs[0].min(), (np.array([len(own), len(other)]) - pairs[-1]).min() - 1
    before, after = (size * (size <= _LONGEST_OVERHANG) for size in (before, after))
    ends = np.arange(-before, 0)[:, None] + pairs[0], np.arange(after)[:, None] + pairs[-1] + 1
    pairs = np.vstack([ends[0], pairs, ends[1]])
    identity = float((own[pairs[:, 0]] == other[pairs[:, 1]]).sum() / len(own))
    return Placing(pairs, identity, float(evalue(score + LETTER_HEAD_START, len(own) * len(other))))


def find_parents(sequences: Sequences) -> Parents:
    """A parent is much longer, and matches most of the sequence better than chance would."""
    lengths, residues = sequences.lengths, sequences.residues
    rows, identities = np.full(len(sequences), -1), np.zeros(len(sequences))
    # Longest first, and in an order that the input's order does not change.
    ranked = np.array(sorted(range(len(rows)), key=lambda row: (-lengths[row], residues[row])))
    shorter = ranked[lengths[ranked] < FRAGMENT_BELOW * lengths.max()]
    if not len(shorter):
        return Parents(rows, identities)
    words = word_table(sequences)
    for start in range(0, len(shorter), _BLOCK):
        report("Looking for fragments", start, len(shorter))
        block = shorter[start : start + _BLOCK]
        hosts = ranked[FRAGMENT_BELOW * lengths[ranked] > lengths[block[-1]]]
        shared = (words[hosts] @ words[block].T).toarray().T
        shared *= FRAGMENT_BELOW * lengths[hosts] > lengths[block, None]
        for row, counts in zip(block, shared, strict=True):
            best = np.argsort(-counts, kind="stable")[:_CANDIDATES]
            for host in hosts[best[counts[best] > max(counts.max() / 2, lengths[row] // 50)]]:
                pairs, identity, expected = place_by_letters(residues[row], residues[host])
                fits = len(pairs) >= FRAGMENT_BELOW * lengths[row] and expected <= MAX_EVALUE
                if fits and identity > identities[row]:
                    rows[row], identities[row] = host, identity
    return Parents(rows, identities)
