"""ESM-2's contact head, applied layer by layer so that no attention map is kept."""

from collections.abc import Iterator
from functools import cache

import torch
from torch import Tensor

from pha_core.embedding.devices import CPU
from pha_core.embedding.embedder import Batch, Embedder
from pha_core.embedding.forward import PackedEncoder
from pha_core.embedding.loading import Checkpoint
from pha_core.embedding.weights import opened_weights
from pha_core.errors import ModelError
from pha_core.runtime.arrays import Floats

_CELLS_AT_ONCE = 200_000  # of attention: as many heads as stay in the processor's cache


def contact_logits(embedder: Embedder, sequences: list[str]) -> Iterator[Floats]:
    """Log-odds of contact for each sequence of at most `WINDOW` residues, in the order given."""
    checkpoint = embedder.checkpoint
    regression = _regression(checkpoint)

    def read(encoder: PackedEncoder, batch: Batch) -> list[Floats]:
        weights, bias = (each.to(encoder.device) for each in regression)
        lengths, layers = [len(tokens) for tokens in batch], iter(weights)
        halves = [bias.new_zeros(length, length) for length in lengths]

        def add_layer(queries: Tensor, keys: Tensor) -> None:
            layer = next(layers)
            for each in zip(halves, queries.split(lengths), keys.split(lengths), strict=True):
                _add_heads(*each, layer)

        encoder(batch, {checkpoint.layer_count}, add_layer)
        return [(half + half.T + bias)[1:-1, 1:-1].cpu().numpy() for half in halves]

    return embedder.in_batches(read, list(map(checkpoint.tokens, sequences)))


def _add_heads(half: Tensor, queries: Tensor, keys: Tensor, weights: Tensor) -> None:
    """Add each head's weighted attention, less half its average product once it is symmetric."""
    queries, keys = queries.transpose(0, 1) * queries.shape[-1] ** -0.5, keys.permute(1, 2, 0)
    step, sums = max(1, _CELLS_AT_ONCE // half.numel()), []
    for query, key, weight in zip(*(a.split(step) for a in (queries, keys, weights)), strict=True):
        attention = (query @ key).softmax(dim=-1)
        half.view(-1).addmv_(attention.flatten(1).T, weight)
        given = 1 - attention[..., 0] - attention[..., -1]
        sums.append(given + attention[:, 1:-1].sum(dim=1))
    totals = torch.cat(sums)
    shares = weights / totals[:, 1:-1].sum(dim=1).clamp(min=1e-30)
    half.addmm_(totals.T * shares, totals, alpha=-0.5)


@cache
def _regression(checkpoint: Checkpoint) -> tuple[Tensor, Tensor]:
    """Weights (layers by heads) and bias."""
    part = "contact_head.regression"
    with opened_weights(checkpoint, CPU, torch.float32) as saved:
        if f"{part}.weight" not in saved or f"{part}.bias" not in saved:
            raise ModelError(
                f"The model in {checkpoint.folder} has no contact head. Use one of the standard "
                "ESM-2 models, or the gremlin or dca method."
            )
        weights, bias = saved.pair(part)
    return weights.reshape(checkpoint.layer_count, -1), bias
