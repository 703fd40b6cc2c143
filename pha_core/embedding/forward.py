"""ESM-2's forward pass over sequences packed end to end.

Without padding no arithmetic is wasted, and a sequence's states do not depend on its companions.
"""

from collections.abc import Callable, Collection, Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from pha_core.embedding.catalogue import WINDOW
from pha_core.embedding.weights import FREQUENCIES, TABLE, Weights
from pha_core.runtime.attention import attend
from pha_core.runtime.eight_bits import eight_bit_linear
from pha_core.runtime.matrix_products import Layer, linear

_UNMASKED_SHARE = 1 - 0.15 * 0.8  # in training

# Shown the queries and keys (tokens, heads, size) of each layer in turn.
Watcher = Callable[[Tensor, Tensor], None]


def _norm(weights: Weights, part: str) -> Layer:
    (weight, bias), eps = weights.pair(part), weights.config.get("layer_norm_eps", 1e-12)
    return lambda x: functional.layer_norm(x, weight.shape, weight, bias, eps)


class _Block:
    def __init__(self, weights: Weights, layer: str, eight_bits: bool) -> None:
        make = partial(eight_bit_linear if eight_bits else linear, rows=1024)
        self.heads = weights.config["num_attention_heads"]
        self.attention_norm = _norm(weights, f"{layer}.attention.LayerNorm")
        self.feed_norm = _norm(weights, f"{layer}.LayerNorm")

        def fused(part: str) -> Tensor:
            query, key, value = (
                weights[f"{layer}.attention.self.{each}.{part}"]
                for each in ("query", "key", "value")
            )
            return torch.cat([self._pair_up(query), self._pair_up(key), value])

        self.project = make(fused("weight"), fused("bias"))
        self.mix = make(*weights.pair(f"{layer}.attention.output.dense"))
        self.widen = make(*weights.pair(f"{layer}.intermediate.dense"), gelu=True)
        self.narrow = make(*weights.pair(f"{layer}.output.dense"))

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
    """What transformers' `EsmForMaskedLM` computes, rearranged for speed."""

    def __init__(self, weights: Weights, eight_bits: bool = False) -> None:
        config, self.device = weights.config, weights.device
        self._table = weights[TABLE]
        self._mask = config["mask_token_id"] if config.get("token_dropout") else None
        depth = config["num_hidden_layers"]
        # The deep models' first layers have a few huge activations, which would drown the rest.
        in_floats = depth // 15 if eight_bits else depth
        self._blocks = [
            _Block(weights, f"encoder.layer.{number}", number >= in_floats)
            for number in range(depth)
        ]
        self._final_norm = _norm(weights, "encoder.emb_layer_norm_after")
        angles = torch.outer(torch.arange(WINDOW + 2.0), weights.as_saved(FREQUENCIES).float())
        self._turns = torch.polar(torch.ones_like(angles), angles).to(self.device)
        self._guess_dense = weights.pair("lm_head.dense")
        self._guess_norm = _norm(weights, "lm_head.layer_norm")
        untied = "lm_head.decoder.weight"
        self._decoder = weights[untied if untied in weights else TABLE], weights["lm_head.bias"]

    def guess_tokens(self, last_states: Tensor) -> Tensor:
        """The logit of each token of the vocabulary."""
        hidden = functional.gelu(functional.linear(last_states, *self._guess_dense))
        return functional.linear(self._guess_norm(hidden), *self._decoder)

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
