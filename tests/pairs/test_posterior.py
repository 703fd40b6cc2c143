"""Where the model's features mislead: pieces, and the ends of chains. The chains are invented."""

import numpy as np
import pytest

from pha_core.embedding.head import HEADS, FeatureHead
from pha_core.pairs.posterior import Chain, chain_posterior
from pha_core.types.sequences import AMINO_ACIDS

SCORING = FeatureHead.load(HEADS / "12x480.safetensors").scoring
LETTERS = np.frombuffer(AMINO_ACIDS.encode(), np.uint8)


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def invented(random, length):
    traits = np.zeros((length, 3), np.float32)
    return Chain(unit(random.normal(size=(length, 128))), traits, random.choice(LETTERS, length))


def relative(random, chain, rows, cosine):
    """Of some residues of the chain. Every second letter is kept, so no word is shared."""
    noise = invented(random, len(chain.letters[rows]))
    noise.letters[::2] = chain.letters[rows][::2]
    mixed = cosine * chain.features[rows] + (1 - cosine**2) ** 0.5 * noise.features
    return noise._replace(features=unit(mixed))


@pytest.mark.parametrize("seed", range(5))
def test_letters_choose_among_repeats_of_one_shape(seed):
    random = np.random.default_rng(seed)
    host = invented(random, 120)
    host.features[40:80] = host.features[80:] = host.features[:40]
    host.traits[:40, 0] = 0.3
    piece = relative(random, host, slice(40, 80), 0.7)
    found = chain_posterior(piece, host, SCORING)
    assert found[:, 40:80].diagonal().mean() > 0.8
    np.testing.assert_allclose(chain_posterior(host, piece, SCORING), found.T, atol=1e-4)


def test_a_piece_is_not_drawn_to_the_ends_of_its_host():
    random = np.random.default_rng(0)
    host = invented(random, 110)
    for part in host:
        part[55:90] = part[:35]
    found = chain_posterior(relative(random, host, slice(35), 0.7), host, SCORING)
    np.testing.assert_allclose([found[17, 17], found[17, 72]], 0.5, atol=0.1)


def test_letters_count_more_near_an_end():
    random = np.random.default_rng(0)
    chain = invented(random, 120)

    def preference(at):
        """For the partner with the same letter, when either of two residues may be inserted."""
        grown = np.insert(np.arange(120), at, at)
        one, other = (
            relative(random, chain, grown, 0.8),
            chain._replace(letters=chain.letters.copy()),
        )
        one.features[at + 1] = one.features[at]
        one.letters[at : at + 2], other.letters[at] = list(b"WD"), ord("W")
        found = chain_posterior(one, other, SCORING)
        return np.log(found[at, at] / found[at + 1, at])

    assert min(preference(4), preference(115)) > preference(60) + 0.7
