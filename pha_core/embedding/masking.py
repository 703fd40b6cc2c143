"""What ESM-2 was trained to do: guess a hidden residue from the rest of its sequence."""

import numpy as np

from pha_core.embedding.catalogue import WINDOW
from pha_core.errors import LimitError
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, read_only
from pha_core.settings import Settings
from pha_core.types.sequences import AMINO_ACIDS


def masked_probabilities(residues: str, model: str) -> Floats:
    """Positions by `AMINO_ACIDS`: the guess for each position when it alone is hidden."""
    from pha_core.embedding.embedder import Batch, Embedder
    from pha_core.embedding.forward import PackedEncoder

    if len(residues) > WINDOW:
        raise LimitError(f"Residues can be masked in sequences of up to {WINDOW:,}.")
    embedder = Embedder.of(Settings(model=model))
    checkpoint, last = embedder.checkpoint, embedder.checkpoint.layer_count
    tokens = checkpoint.tokens(residues)
    mask, *letters = map(checkpoint.vocabulary.index, ["<mask>", *AMINO_ACIDS])

    def guess(encoder: PackedEncoder, batch: Batch) -> list[Floats]:
        hidden = encoder(batch, {last})[last][np.flatnonzero(np.equal(batch, mask))]
        return list(encoder.guess_tokens(hidden)[:, letters].float().softmax(dim=1).cpu().numpy())

    masked = [[*tokens[:at], mask, *tokens[at + 1 :]] for at in range(1, len(residues) + 1)]
    guesses: list[Floats] = []
    for each in embedder.in_batches(guess, masked):
        guesses.append(each)
        report("Hiding each residue in turn", len(guesses), len(residues))
    return read_only(np.array(guesses))
