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
from pha_core.runtime.attention import attend_and_map


def contact_logits(embedder: Embedder, sequences: list[str]) -> Iterator[Floats]:
    """Log-odds of contact for each sequence of at most `WINDOW` residues, in the order given."""
    checkpoint = embedder.checkpoint
    regression = _regression(checkpoint)

    def read(encoder: PackedEncoder, batch: Batch) -> list[Floats]:
        weights, bias = (each.to(encoder.device) for each in regression)
        layers = iter(weights)
        halves = [bias.new_zeros(len(tokens), len(tokens)) for tokens in batch]

        def attend(mixed: Tensor, lengths: list[int], rough: bool) -> Tensor:
            layer = next(layers)
            parts = zip(halves, mixed.split(lengths), strict=True)
            return torch.cat([_add_heads(*each, layer, rough) for each in parts])

        encoder(batch, {checkpoint.layer_count}, attend)
        return [(half + half.T + bias)[1:-1, 1:-1].cpu().numpy() for half in halves]

    return embedder.in_batches(read, list(map(checkpoint.tokens, sequences)))


def _add_heads(half: Tensor, mixed: Tensor, weights: Tensor, rough: bool) -> Tensor:
    """Attend, and add each head's weighted map, less half its average product once symmetric."""
    attended, blend, traffic = attend_and_map(mixed, weights, rough)
    shares = weights / traffic[:, 1:-1].sum(dim=1).clamp(min=1e-30)
    # Either way round will do, and the transpose is the one that lies in rows.
    half.add_(blend.T).addmm_(traffic.T * shares, traffic, alpha=-0.5)
    return attended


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
