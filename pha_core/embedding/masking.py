"""What ESM-2 was trained to do: guess a hidden residue from the rest of its sequence."""

from pha_core.arrays import Floats, read_only
from pha_core.embedding.catalogue import WINDOW
from pha_core.embedding.loading import choose_hardware, loaded_model, locate
from pha_core.errors import LimitError
from pha_core.progress import report
from pha_core.sequences import AMINO_ACIDS

_BATCH_TOKENS = 1_500


def masked_probabilities(residues: str, model: str) -> Floats:
    """Positions by `AMINO_ACIDS`: the guess for each position when it alone is hidden."""
    import torch

    if len(residues) > WINDOW:
        raise LimitError(f"Residues can be masked in sequences of up to {WINDOW:,}.")
    checkpoint = locate(model)
    device, dtype = choose_hardware("auto", "auto")
    tokens = torch.tensor(checkpoint.tokens(residues), device=device)
    letters = [checkpoint.vocabulary.index(letter) for letter in AMINO_ACIDS]
    guesses = []
    with loaded_model(checkpoint, device, dtype) as network:
        for hidden in torch.arange(1, len(residues) + 1).split(_BATCH_TOKENS // len(tokens)):
            report("Hiding each residue in turn", int(hidden[0]) - 1, len(residues))
            rows, batch = torch.arange(len(hidden)), tokens.repeat(len(hidden), 1)
            batch[rows, hidden] = checkpoint.vocabulary.index("<mask>")
            logits = network(batch, attention_mask=torch.ones_like(batch)).logits
            guesses.append(logits[rows, hidden][:, letters].float().softmax(dim=1))
    return read_only(torch.cat(guesses).cpu().numpy())
