"""ESM-2's forward pass over sequences packed end to end.

Without padding no arithmetic is wasted, and a sequence's states do not depend on its companions.
"""

from collections.abc import Callable, Collection, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import torch
from torch import Tensor

from pha_core.embedding.catalogue import WINDOW
from pha_core.runtime.attention import attend
from pha_core.runtime.matrix_products import linear

_UNMASKED_SHARE = 1 - 0.15 * 0.8  # in training

# Shown the queries and keys (tokens, heads, size) of each layer in turn.
Watcher = Callable[[Tensor, Tensor], None]
_linear = partial(linear, rows=1024)


class _Block:
    def __init__(self, layer: Any) -> None:
        attention = layer.attention.self
        self.heads = attention.num_attention_heads
        self.attention_norm, self.feed_norm = map(
            deepcopy, (layer.attention.LayerNorm, layer.LayerNorm)
        )

        def fused(part: str) -> Tensor:
            query, key, value = (
                getattr(each, part) for each in (attention.query, attention.key, attention.value)
            )
            return torch.cat([self._pair_up(query), self._pair_up(key), value])

        self.project = _linear(fused("weight"), fused("bias"))
        self.mix = _linear(*layer.attention.output.dense.parameters())
        self.widen = _linear(*layer.intermediate.dense.parameters(), gelu=True)
        self.narrow = _linear(*layer.output.dense.parameters())
        layer.to("meta")  # or a large model would be in memory twice

    def _pair_up(self, rows: Tensor) -> Tensor:
        """Put the two halves of each rotated pair side by side, as one complex number."""
        return rows.unflatten(0, (self.heads, 2, -1)).transpose(1, 2).flatten(0, 2)

    def __call__(
        self, state: Tensor, turns: Tensor, lengths: list[int], watch: Watcher | None
    ) -> Tensor:
        mixed = self.project(self.attention_norm(state)).float().unflatten(1, (3, self.heads, -1))
        torch.view_as_complex(mixed[:, :2].unflatten(-1, (-1, 2))).mul_(turns)
        if watch:
            watch(mixed[:, 0], mixed[:, 1])
        state = self.mix(attend(mixed, lengths).flatten(1).to(state.dtype)).add_(state)
        return self.narrow(self.widen(self.feed_norm(state))).add_(state)


class PackedEncoder:
    """A transformers `EsmForMaskedLM`, rearranged for speed. It empties the model."""

    def __init__(self, model: Any) -> None:
        config, encoder = model.config, model.esm.encoder
        self.device = model.device
        self._table = model.esm.embeddings.word_embeddings.weight.detach()
        self._mask = config.mask_token_id if config.token_dropout else None
        self.guess_tokens = deepcopy(model.lm_head)
        self._blocks = [_Block(layer) for layer in encoder.layer]
        self._final_norm = deepcopy(encoder.emb_layer_norm_after)
        angles = torch.outer(torch.arange(WINDOW + 2.0), model.esm.rotary_emb.inv_freq.cpu())
        self._turns = torch.polar(torch.ones_like(angles), angles).to(self.device)

    @torch.inference_mode()
    def __call__(
        self, batch: Sequence[list[int]], layers: Collection[int], watch: Watcher | None = None
    ) -> dict[int, Tensor]:
        """The chosen hidden states of all tokens, numbered as transformers numbers them."""
        lengths = [len(tokens) for tokens in batch]
        turns = torch.cat([self._turns[:length] for length in lengths])[:, None, None]
        states = {0: torch.cat([self._look_up(tokens) for tokens in batch])}
        state = states[0]
        for number, block in enumerate(self._blocks[: max(layers)], 1):
            state = block(state, turns, lengths, watch)
            if number in layers:
                states[number] = self._final_norm(state) if number == len(self._blocks) else state
        return {number: states[number] for number in layers}

    def _look_up(self, tokens: list[int]) -> Tensor:
        """ESM-2 blanks masked tokens, and scales the rest as if the usual share had been masked."""
        rows = self._table[tokens]
        if self._mask is None:
            return rows
        masked = [place for place, token in enumerate(tokens) if token == self._mask]
        rows[masked] = 0
        return rows * (_UNMASKED_SHARE / (1 - len(masked) / len(tokens)))
