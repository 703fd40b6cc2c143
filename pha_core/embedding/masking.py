"""What ESM-2 was trained to do: guess a hidden residue from the rest of its sequence."""

from itertools import pairwise

import numpy as np

from pha_core.embedding.catalogue import WINDOW
from pha_core.errors import LimitError
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, read_only
from pha_core.settings import Settings
from pha_core.types.sequences import AMINO_ACIDS


def masked_probabilities(residues: str, model: str) -> Floats:
    """Positions by `AMINO_ACIDS`: the guess for each position when it alone is hidden."""
    if len(residues) > WINDOW:
        raise LimitError(f"Residues can be masked in sequences of up to {WINDOW:,}.")
    return masked_guesses(residues, Settings(model=model), WINDOW)


def masked_guesses(residues: str, settings: Settings, stride: int) -> Floats:
    """The same for any length, with every `stride`-th residue hidden at once.

    In a long sequence, a residue is guessed in the window whose middle is nearest.
    """
    from pha_core.embedding.embedder import Batch, Embedder, window_starts
    from pha_core.embedding.forward import PackedEncoder

    embedder = Embedder.of(settings)
    checkpoint, last = embedder.checkpoint, embedder.checkpoint.layer_count
    mask, *letters = map(checkpoint.vocabulary.index, ["<mask>", *AMINO_ACIDS])

    def guess(encoder: PackedEncoder, batch: Batch) -> list[Floats]:
        masks = np.equal(batch, mask)
        hidden = encoder(batch, {last})[last][np.flatnonzero(masks)]
        shares = encoder.guess_tokens(hidden)[:, letters].float().softmax(dim=1).cpu().numpy()
        return np.split(shares, masks.sum(axis=1).cumsum()[:-1])

    starts, masked, places = window_starts(len(residues)), [], []
    edges = [0, *((a + b + WINDOW) // 2 for a, b in pairwise(starts)), len(residues)]
    for start, (first, stop) in zip(starts, pairwise(edges), strict=True):
        whole = np.array(checkpoint.tokens(residues[start : start + WINDOW]))
        for offset in range(first, min(first + stride, stop)):
            places.append(np.arange(offset, stop, stride))
            tokens = whole.copy()
            tokens[places[-1] - start + 1] = mask
            masked.append(tokens.tolist())
    guesses = np.empty((len(residues), len(AMINO_ACIDS)), np.float32)
    for done, each in enumerate(embedder.in_batches(guess, masked)):
        guesses[places[done]] = each
        report("Hiding each residue in turn", done + 1, len(masked))
    return read_only(guesses)
