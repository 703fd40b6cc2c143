"""`pairs.local.best_scores`, with a lane of a vector register for each chain."""

import numpy as np

from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import kernel
from pha_core.runtime.local_scan import Track
from pha_core.runtime.private.products import as_words, multiply, unchanging, weave
from pha_core.runtime.private.vector_registers import WIDTH, fill, load, store, zero_rows

_PAST_THE_END = -1e4


def best_scores(
    query: Track, chains: Track, starts: Ints, lengths: Ints, unit: float, extension: float
) -> Floats:
    order, scores = np.argsort(-lengths), np.empty(len(lengths), np.float32)
    tracks = _unchanging((as_words(query[0]), query[1], query[2])), _unchanging(chains)
    rules = np.float32(unit), np.float32(extension)
    scores[order] = _longest_first(*tracks, starts[order], lengths[order], *rules)
    return scores


def _unchanging(track: Track) -> Track:
    return unchanging(track[0]), unchanging(track[1]), unchanging(track[2])


@kernel
def _longest_first(
    query: Track,
    chains: Track,
    starts: Ints,
    lengths: Ints,
    unit: np.float32,
    extension: np.float32,
) -> Floats:
    """A residue of each chain at a time, against the whole query. For each row of the query,
    `state` holds the best score so far and that of an open gap."""
    (words, query_level, query_opening), (features, level, opening) = query, chains
    scores, zero, longer = zero_rows(-(-len(starts) // WIDTH)), fill(0.0), fill(extension)
    lanes, pairs = zero_rows(words.shape[1]).view(np.int32), zero_rows(len(words))
    state, traits = zero_rows(2 * len(query_level)), zero_rows(2)
    residues, room = np.zeros(WIDTH, np.int64), np.zeros((WIDTH, 2 * len(lanes)), np.int16)
    for group in range(len(scores)):
        first, best = group * WIDTH, zero
        state[:] = 0
        for j in range(lengths[first]):
            for lane in range(WIDTH):
                if first + lane < len(starts) and j < lengths[first + lane]:
                    residues[lane] = at = starts[first + lane] + j
                    traits[0, lane], traits[1, lane] = level[at], opening[at]
                else:
                    traits[0, lane] = _PAST_THE_END
            weave(features, residues, room, lanes)
            multiply(words, lanes, fill(unit), pairs)
            levels, openings, diagonal, down = load(traits, 0), load(traits, 1), zero, zero
            for i in range(len(query_level)):
                paired = diagonal + (load(pairs, i) + fill(query_level[i]) + levels)
                diagonal, across = load(state, 2 * i), load(state, 2 * i + 1)
                best = max(best, paired)
                store(state, 2 * i, max(max(paired, zero), max(down, across)))
                opened = paired - (fill(query_opening[i]) + openings)
                store(state, 2 * i + 1, max(across - longer, opened))
                down = max(down - longer, opened)
        store(scores, group, best)
    return scores.ravel()[: len(starts)]
