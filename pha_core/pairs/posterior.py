"""How likely each residue of one sequence is to pair with each residue of another.

A pair's log-weight is `a * cosine + b * substitution + c` plus each residue's own readiness to
pair, and opening a gap costs `d` plus the readiness of the residues around it to border one.
`a` to `d` follow how close the two sequences are, in their embeddings and in shared words
(`Scoring.response`), so letters rule between near-identical sequences, and embeddings between
remote ones.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pha_core.pairs.chaining import heaviest_chain
from pha_core.pairs.lattice import BEGIN, ENTER, FINISH, LEAVE, sound_probabilities
from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import vector_kernel
from pha_core.types.embeddings import Embeddings

if TYPE_CHECKING:
    from pha_core.types.embeddings import Scoring

MOST_CELLS = 6_000_000
_TYPICAL_CLOSENESS, _CLOSENESS_SPREAD = 0.6, 0.25
_PIECE_TO_WHOLE = (0.4, 0.6)  # of the longer chain's length
_PIECE_LETTERS = 0.4  # more weight for BLOSUM62
_PIECE_GAPS = 0.91  # times the odds of each further residue of a long gap
_END_LETTERS, _END_FADING = 0.5, 0.88  # more weight for BLOSUM62 at an end, and its fall inwards
_WORD, _WORD_SCALE = 5, 3.0


class Chain(NamedTuple):
    """A run of residues: unit features, traits and ASCII letters."""

    features: Floats
    traits: Floats
    letters: Ints

    @classmethod
    def of(cls, embeddings: Embeddings, span: slice) -> "Chain":
        return cls(embeddings.features[span], embeddings.traits[span], embeddings.letters[span])


def similarity(embeddings: Embeddings, first: int, second: int) -> Floats:
    """Cosines between the residue features of two sequences."""
    features = embeddings.features
    return features[embeddings.span(first)] @ features[embeddings.span(second)].T


def posterior(embeddings: Embeddings, first: int, second: int) -> Floats:
    """The probability of each residue pair, over all matchings that keep chain order."""
    rows, columns = embeddings.span(first), embeddings.span(second)
    whole = np.zeros((rows.stop - rows.start, columns.stop - columns.start), np.float32)
    for top, left, block in posterior_blocks(embeddings, first, second):
        whole[top - rows.start :, left - columns.start :][: len(block), : block.shape[1]] = block
    return whole


def posterior_blocks(
    embeddings: Embeddings, first: int, second: int
) -> Iterator[tuple[int, int, Floats]]:
    """The posterior in blocks along the diagonal, each with its first two residues' numbers.

    There is one block, unless the pair is too long for memory. Then it is cut at a strong hit
    near the middle of its best chain of hits.
    """
    pending = [(embeddings.span(first), embeddings.span(second))]
    while pending:
        rows, columns = pending.pop()
        one, other = Chain.of(embeddings, rows), Chain.of(embeddings, columns)
        if len(one.letters) * len(other.letters) <= MOST_CELLS:
            yield rows.start, columns.start, chain_posterior(one, other, embeddings.scoring)
            continue
        i, j = _middle_hit(one.features, other.features)
        i, j = rows.start + i, columns.start + j
        halves = [(i, rows.stop, j, columns.stop), (rows.start, i, columns.start, j)]
        pending += [(slice(a, b), slice(c, d)) for a, b, c, d in halves if a < b and c < d]


def chain_posterior(one: Chain, other: Chain, scoring: "Scoring") -> Floats:
    """A much shorter chain is a piece, whose place in its host must be found as well.

    The scores were fitted to whole chains, where only the register is in doubt. They would draw a
    piece to the host's ends, to its best-kept part or to any repeat of the same shape, and tear it
    between them. So letters count more, long gaps cost more, and no part of the host is favoured.
    """
    piece, host = sorted((one, other), key=lambda chain: len(chain.letters))
    doubt = float(np.interp(len(piece.letters) / len(host.letters), _PIECE_TO_WHOLE, (1, 0)))
    response, tails = scoring.response, scoring.tails
    if doubt:
        response, tails = response.copy(), tails.copy()
        response[1, 0] += doubt * _PIECE_LETTERS
        tails[1] *= _PIECE_GAPS**doubt
        host = host._replace(traits=host.traits * np.array([1 - doubt, 1, 1], np.float32))
        one, other = (piece, host) if piece is one else (host, piece)
    constants = response, scoring.end_decay, scoring.substitution
    cosines = one.features @ other.features.T
    weights, first, second, _ = weigh(cosines, *one[1:], *other[1:], *constants)
    if doubt:
        for chain, costs in (one, first), (other, second):
            costs[[BEGIN, FINISH]] **= 1 + doubt if chain is piece else 1 - doubt
    return sound_probabilities(weights, first, second, tails)


def _middle_hit(first: Floats, second: Floats) -> tuple[int, int]:
    if len(first) > len(second):  # most of the longer one may have no partner
        j, i = _middle_hit(second, first)
        return i, j
    step = max(1, len(first) // 1_000)
    cosines = first[::step] @ second.T
    best, strengths = cosines.argmax(axis=1), cosines.max(axis=1)
    chain = heaviest_chain(np.arange(len(best)), best, strengths + 1, len(best), len(second), 0.0)
    linked = np.flatnonzero(chain >= 0)
    if len(linked) < 10:
        return len(first) // 2, len(second) // 2
    middle = np.array_split(linked, 3)[1]
    steady = chain[middle + 1] - chain[middle - 1] == 2 * step
    row = middle[(strengths[middle] + steady).argmax()]
    return int(row * step), int(chain[row])


@vector_kernel
def weigh(
    cosines: Floats,
    first_traits: Floats,
    first_letters: Ints,
    second_traits: Floats,
    second_letters: Ints,
    response: Floats,
    end_decay: Floats,
    substitution: Floats,
) -> tuple[Floats, Floats, Floats, Floats]:
    """What `lattice` needs (pair weights, costs along each chain), and the signs of closeness."""
    closeness = (_best_hit_mean(cosines) - _TYPICAL_CLOSENESS) / _CLOSENESS_SPREAD
    # Between tiny peptides one change would spoil every word, and no gap could pay for itself.
    size = min(max(max(cosines.shape) // _WORD, 1), _WORD)
    words = _shared_words(first_letters, second_letters, size)
    signs = np.array([1.0, closeness, closeness**2 / 2, _WORD_SCALE * words])
    by_cosine, by_letter, level, opening = [np.float32((row * signs).sum()) for row in response]
    opening *= np.float32(size / _WORD)
    height, width = cosines.shape
    weights = np.empty_like(cosines)
    first_extra, second_extra = _near_ends(height), _near_ends(width)
    levels = second_traits[:, 0] + level
    profile, known = np.empty((len(substitution), width), np.float32), np.zeros(128, np.bool_)
    for i in range(height):
        letter = first_letters[i]
        scores = profile[letter]
        if not known[letter]:
            known[letter] = True
            for j in range(width):
                scores[j] = substitution[letter, second_letters[j]]
        own, extra, row, cosine = first_traits[i, 0], first_extra[i], weights[i], cosines[i]
        for j in range(width):
            letters = (by_letter + max(extra, second_extra[j])) * scores[j]
            row[j] = _exp(by_cosine * cosine[j] + letters + levels[j] + own)
    first, second = (
        _costs(first_traits, opening, end_decay[0]),
        _costs(second_traits, opening, end_decay[0]),
    )
    return weights, first, second, signs


@vector_kernel
def _near_ends(length: int) -> Floats:
    """More weight for each residue's letter. Near an end the model lacks context, and finds any two
    ends alike, though the chains may have been cut at different places."""
    extra, weight = np.empty(length, np.float32), _END_LETTERS
    for i in range((length + 1) // 2):
        extra[i] = extra[length - 1 - i] = weight
        weight = weight * _END_FADING if weight > 1e-4 else 0.0
    return extra


@vector_kernel
def _best_hit_mean(cosines: Floats) -> float:
    """The mean cosine of each residue's best hit, for the chain in which it is higher."""
    # Positive floats sort like their bits, and only a maximum of integers vectorises.
    bits = cosines.view(np.int32)
    of_rows, of_columns = np.zeros(len(bits), np.int32), np.zeros(bits.shape[1], np.int32)
    for i in range(len(bits)):
        best, row = np.int32(0), bits[i]
        for j in range(len(row)):
            best = max(best, row[j])
            of_columns[j] = max(of_columns[j], row[j])
        of_rows[i] = best
    return max(of_rows.view(np.float32).mean(), of_columns.view(np.float32).mean())


@vector_kernel
def _shared_words(first: Ints, second: Ints, size: int) -> float:
    """The share of the shorter chain's words of `size` letters that the other one has too."""
    one, other = _sorted_words(first, size), _sorted_words(second, size)
    i = j = shared = 0
    while i < len(one) and j < len(other):
        lag = one[i] - other[j]
        i, j, shared = i + (lag <= 0), j + (lag >= 0), shared + (lag == 0)
    return shared / max(min(len(one), len(other)), 1)


@vector_kernel
def _sorted_words(letters: Ints, size: int) -> Ints:
    words = np.zeros(max(len(letters) - size + 1, 0), np.int64)
    for start in range(len(words)):
        for letter in letters[start : start + size]:
            words[start] = words[start] * 128 + letter
    return np.sort(words)


@vector_kernel
def _exp(x: np.float32) -> np.float32:
    """Within 0.1% over the scores that occur; unlike the library's, it vectorises."""
    small = x * np.float32(1 / 64)
    y = np.float32(1) + small * (
        np.float32(1) + small * (np.float32(1 / 2) + small * np.float32(1 / 6))
    )
    for _ in range(6):
        y *= y
    return y


@vector_kernel
def _costs(traits: Floats, opening: np.float32, end_decay: float) -> Floats:
    costs = np.empty((4, len(traits)))
    for i in range(len(traits)):
        costs[ENTER, i] = _exp(traits[i, 1] + opening / 2)
        costs[LEAVE, i] = _exp(traits[i, 2] + opening / 2)
        costs[BEGIN, i] = costs[FINISH, len(traits) - 1 - i] = (1.0 + i) ** -end_decay
    return costs
