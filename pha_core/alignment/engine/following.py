"""The sequences that were not embedded join the centres' columns by their letters."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from pha_core.alignment.engine.centres import Centres, longest_first
from pha_core.alignment.engine.fragments import letter_hits
from pha_core.alignment.engine.merging import Votes, add_rows
from pha_core.pairs.hits import WEAKEST_HIT, concatenate, sparse_hits
from pha_core.pairs.letter_posterior import letter_posterior
from pha_core.pairs.posterior import MOST_CELLS
from pha_core.pairs.words import word_table
from pha_core.runtime.arrays import Floats, Ints, numbers_in
from pha_core.runtime.compute import kernel, thread_map
from pha_core.types.sequences import Sequences, first_copies, letters_of

NEAR_CENTRES = 3
_PREFERENCE = 2  # a partner's say is its identity to this power
_LEAST_SAY = np.float32(0.05)  # of a residue that has no confidence
_BLOCK = 128


def add_followers(
    centres: Centres, families: Ints, columns: Ints, confidence: Floats
) -> tuple[Ints, Floats]:
    """From the centres' families, columns and confidence to those of every residue."""
    sequences = centres.sequences
    votes = _gather_votes(centres, families[centres.homes])
    placed = numbers_in(sequences.offsets, centres.rows)
    every = np.full(sequences.offsets[-1], -1)
    every[placed] = columns
    trusted = _by_confidence(votes, sequences, placed, confidence)
    every = add_rows(sequences.offsets, every, int(columns.max()) + 1, trusted)[0]
    agreement, trust = np.zeros((2, len(every)), np.float32)
    agreement[placed], trust[placed] = 1, confidence
    for row, (own, theirs, weights) in votes.items():
        span = slice(sequences.offsets[row], sequences.offsets[row + 1])
        _inherit(span.start, span.stop, own, theirs, weights, every, agreement, trust)
    originals = numbers_in(sequences.offsets, first_copies(sequences))
    every, agreement, trust = every[originals], agreement[originals], trust[originals]
    # Pairs among the followers of one centre need only the letters to be right.
    homes = np.repeat(centres.homes, sequences.lengths)
    _, group, counts = np.unique(every * np.int64(len(centres.rows)) + homes, False, True, True)
    near, sizes = counts[group], np.bincount(every)[every]
    right = agreement * (near - 1 + trust * (sizes - near))
    return every, np.asarray(right / np.maximum(sizes - 1, 1), np.float32)


def _by_confidence(
    votes: dict[int, Votes], sequences: Sequences, placed: Ints, confidence: Floats
) -> dict[int, Votes]:
    """Or one misaligned centre would take all its close relatives with it."""
    sure, weighed = np.zeros(sequences.offsets[-1], np.float32), dict[int, Votes]()
    sure[placed] = confidence
    for row, (own, theirs, weights) in votes.items():
        start, length = sequences.offsets[row], sequences.lengths[row]
        weighed[row] = own, theirs, weights * (sure[theirs] + _LEAST_SAY)
        sure[start : start + length] = np.bincount(own, weights * sure[theirs], length)
    return weighed


def _gather_votes(centres: Centres, families: Ints) -> dict[int, Votes]:
    """In the order of adding. A follower meets its centre, the nearest other centres, and the
    nearest of its centre's earlier followers, with which it may share an insertion."""
    sequences, leaders = centres.sequences, centres.leaders
    distinct = np.unique(first_copies(sequences))
    waiting = longest_first(sequences, np.setdiff1d(distinct, centres.rows))
    pieces, rows = waiting[centres.pieces[waiting]], waiting[~centres.pieces[waiting]]
    words, ranked = word_table(sequences), longest_first(sequences, centres.rows)
    rank = np.zeros(len(sequences), np.int64)
    rank[ranked] = np.arange(len(ranked))
    rows = rows[np.argsort(rank[leaders[rows]], kind="stable")]
    words = words[:, np.unique(words.indices)]
    centre_words = sparse.csr_array(words[ranked].T)

    def votes_of(block: Ints) -> list[Votes]:
        own = words[block]
        shared = (own @ centre_words).toarray() * (families[block, None] == families[ranked])
        shared[np.arange(len(block)), rank[leaders[block]]] = np.inf
        earlier = np.tril((own @ own.T).toarray() * (leaders[block, None] == leaders[block]), -1)
        found = []
        for row, counts, kin in zip(block, shared, earlier, strict=True):
            best = np.argsort(-counts, kind="stable")[:NEAR_CENTRES]
            partners = [*ranked[best[counts[best] > 0]], *[block[kin.argmax()]] * int(kin.any())]
            found.append(letter_votes(sequences, row, partners))
        return found

    blocks = [rows[start:stop] for start, stop in pairwise([*range(0, len(rows), _BLOCK), None])]
    found = thread_map(votes_of, blocks, "Pairing the other sequences by their letters")
    votes = dict(zip(rows.tolist(), (each for part in found for each in part), strict=True))
    for row in pieces.tolist():
        own, theirs, weights = letter_hits(sequences, row, leaders[row])
        votes[row] = (own - sequences.offsets[row]).astype(np.int32), theirs, weights
    return votes


def letter_votes(sequences: Sequences, row: int, partners: list[int]) -> Votes:
    """The weights of a residue's votes add up to 1 at most."""
    letters, parts, says = letters_of(sequences, row), [], []
    for partner in partners:
        if len(letters) * sequences.lengths[partner] <= MOST_CELLS:
            probabilities = letter_posterior(letters, letters_of(sequences, partner))
            own, theirs, weights = sparse_hits(probabilities, 0, sequences.offsets[partner])
            identity = weights[letters[own] == sequences.letters[theirs]].sum() / len(letters)
            says.append(identity**_PREFERENCE)
            parts.append((own, theirs, weights * says[-1]))
    own, theirs, weights = concatenate(parts)
    weights /= sum(says)
    kept = weights > WEAKEST_HIT
    return own[kept], theirs[kept], weights[kept]


@kernel
def _inherit(
    start: int,
    stop: int,
    own: Ints,
    theirs: Ints,
    weights: Floats,
    columns: Ints,
    agreement: Floats,
    trust: Floats,
) -> None:
    """For one follower's residues: how surely each is in its column, and the confidence of the
    centres that drew it there."""
    inside, offered = np.zeros(stop - start), np.zeros(stop - start)
    for hit, position in enumerate(own):
        offered[position] += weights[hit]
        if columns[start + position] == columns[theirs[hit]]:
            inside[position] += weights[hit]
            trust[start + position] += weights[hit] * trust[theirs[hit]]
    for position in np.flatnonzero(inside):
        trust[start + position] /= inside[position]
        agreement[start + position] = inside[position] / max(offered[position], 0.5)
