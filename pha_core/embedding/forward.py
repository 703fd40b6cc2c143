"""ESM-2's forward pass over sequences packed end to end.

Without padding no arithmetic is wasted, and a sequence's states do not depend on its companions.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from pha_core.embedding.catalogue import WINDOW

# ESM-2 rescales its token embeddings by the share that was masked in training.
_UNMASKED_SHARE = 1 - 0.15 * 0.8

# Shown the queries and keys (sequences, heads, tokens, size) of each run of equal lengths.
Watcher = Callable[[Tensor, Tensor], None]


def _suits_onednn(weight: Tensor) -> bool:
    on_x86 = weight.is_cpu and torch.cpu.get_capabilities().get("avx2", False)
    return bool(
        on_x86
        and torch.backends.mkldnn.is_available()
        and (weight.dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported())
    )


def _linear(weight: Tensor, bias: Tensor, gelu: bool = False) -> Callable[[Tensor], Tensor]:
    if _suits_onednn(weight):
        # oneDNN lays the weights out once, not in every call, and fuses the activation.
        packed = torch.ops.mkldnn._reorder_linear_weight(weight, 1024)
        activation: tuple[str, list[float], str]
        activation = ("gelu", [], "none") if gelu else ("none", [], "")
        return lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, bias, *activation)
    if gelu:
        return lambda x: functional.gelu(functional.linear(x, weight, bias))
    return lambda x: functional.linear(x, weight, bias)


class _Block:
    def __init__(self, layer: Any) -> None:
        attention = layer.attention.self
        self.heads = attention.num_attention_heads
        self.attention_norm, self.feed_norm = layer.attention.LayerNorm, layer.LayerNorm

        def fused(part: str) -> Tensor:
            query, key, value = (
                getattr(each, part) for each in (attention.query, attention.key, attention.value)
            )
            return torch.cat([self._pair_up(query), self._pair_up(key), value])

        self.project = _linear(fused("weight"), fused("bias"))
        self.mix = _linear(*layer.attention.output.dense.parameters())
        self.widen = _linear(layer.intermediate.dense.weight, layer.intermediate.dense.bias, True)
        self.narrow = _linear(*layer.output.dense.parameters())

    def _pair_up(self, rows: Tensor) -> Tensor:
        """Put the two halves of each rotated pair side by side, as one complex number."""
        return rows.unflatten(0, (self.heads, 2, -1)).transpose(1, 2).flatten(0, 2)

    def __call__(
        self, state: Tensor, turns: Tensor, runs: list[tuple[int, int]], watch: Watcher | None
    ) -> Tensor:
        mixed = self.project(self.attention_norm(state)).unflatten(1, (3, self.heads, -1))
        pairs = mixed[:, :2].float()
        torch.view_as_complex(pairs.unflatten(-1, (-1, 2))).mul_(turns)
        mixed[:, :2] = pairs
        attended = []
        for (count, length), part in zip(runs, mixed.split([c * n for c, n in runs]), strict=True):
            query, key, value = part.unflatten(0, (count, length)).permute(2, 0, 3, 1, 4)
            if watch:
                watch(query, key)
            heads = functional.scaled_dot_product_attention(query, key, value)
            attended.append(heads.transpose(1, 2).reshape(count * length, -1))
        state = self.mix(torch.cat(attended)).add_(state)
        return self.narrow(self.widen(self.feed_norm(state))).add_(state)


class PackedEncoder:
    """The encoder of a transformers `EsmForMaskedLM`, rearranged for speed."""

    def __init__(self, model: Any) -> None:
        config, encoder = model.config, model.esm.encoder
        self._table = model.esm.embeddings.word_embeddings.weight * (
            _UNMASKED_SHARE if config.token_dropout else 1
        )
        self._blocks = [_Block(layer) for layer in encoder.layer]
        self._final_norm = encoder.emb_layer_norm_after
        angles = torch.outer(torch.arange(WINDOW + 2.0), model.esm.rotary_emb.inv_freq.cpu())
        self._turns = torch.polar(torch.ones_like(angles), angles).to(self._table.device)

    @torch.inference_mode()
    def __call__(
        self, batch: Sequence[list[int]], layers: Collection[int], watch: Watcher | None = None
    ) -> dict[int, Tensor]:
        """The chosen hidden states of all tokens, numbered as transformers numbers them."""
        lengths = [len(tokens) for tokens in batch]
        runs = [(len(list(run)), length) for length, run in groupby(lengths)]
        turns = torch.cat([self._turns[:length] for length in lengths])[:, None, None]
        states = {0: self._table[[token for tokens in batch for token in tokens]]}
        state = states[0]
        for number, block in enumerate(self._blocks[: max(layers)], 1):
            state = block(state, turns, runs, watch)
            if number in layers:
                states[number] = self._final_norm(state) if number == len(self._blocks) else state
        return {number: states[number] for number in layers}
