"""ESM-2's contact head, applied layer by layer so that no attention map is kept."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor

from pha_core.arrays import Floats
from pha_core.embedding.embedder import Embedder
from pha_core.embedding.loading import Checkpoint
from pha_core.errors import ModelError

_BATCH_TOKENS = 1_000


def contact_logits(embedder: Embedder, sequences: list[str]) -> Iterator[Floats]:
    """Log-odds of contact for each sequence of at most `WINDOW` residues, in the order given."""
    done = 0
    while done < len(sequences):
        size = max(1, _BATCH_TOKENS // max(map(len, sequences[done:])))
        with embedder.within_memory():
            maps = _batch_logits(embedder, sequences[done : done + size])
        yield from maps
        done += size


def _batch_logits(embedder: Embedder, batch: list[str]) -> list[Floats]:
    encoder, checkpoint = embedder.encoder, embedder.checkpoint
    weights, bias = (each.to(embedder.device) for each in _regression(checkpoint))
    runs = [bias.repeat(len(list(run)), length, length) for length, run in groupby(map(len, batch))]
    turns = iter([(layer, run) for layer in weights for run in runs])

    def add_layer(query: Tensor, key: Tensor) -> None:
        layer, run = next(turns)
        for logits, queries, keys in zip(run, query, key, strict=True):
            logits += _layer_logits(queries.float(), keys.float(), layer)

    encoder([checkpoint.tokens(each) for each in batch], {checkpoint.layer_count}, add_layer)
    return [logits.cpu().numpy() for run in runs for logits in run]


def _layer_logits(query: Tensor, key: Tensor, weights: Tensor) -> Tensor:
    """The weighted sum over heads of symmetric attention less its average product."""
    scaled = query[:, 1:-1] * query.shape[-1] ** -0.5
    attention = (scaled @ key.mT).softmax(dim=-1)
    mixed = torch.tensordot(weights, attention, 1)[:, 1:-1]
    totals = attention[..., 1:-1].sum(dim=2) + attention.sum(dim=1)[:, 1:-1]
    shares = weights / totals.sum(dim=1).clamp(min=1e-30)
    return mixed + mixed.T - (totals.T * shares) @ totals


@cache
def _regression(checkpoint: Checkpoint) -> tuple[Tensor, Tensor]:
    """Weights (layers by heads) and bias. Read from the file: transformers invents missing ones."""
    with safe_open(Path(checkpoint.folder) / "model.safetensors", "pt") as file:
        names = {name.partition("contact_head.regression.")[2]: name for name in file.keys()}  # noqa: SIM118
        if not {"weight", "bias"} <= names.keys():
            raise ModelError(
                f"The model in {checkpoint.folder} has no contact head. Use one of the standard "
                "ESM-2 models, or the gremlin or dca method."
            )
        weights, bias = (file.get_tensor(names[part]).float() for part in ("weight", "bias"))
    return weights.reshape(checkpoint.layer_count, -1), bias
