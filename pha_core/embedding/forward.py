"""ESM-2's forward pass over sequences packed end to end.

Without padding no arithmetic is wasted, and a sequence's states do not depend on its companions.
"""

from collections.abc import Callable, Collection, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from pha_core.embedding.catalogue import WINDOW
from pha_core.embedding.weights import FREQUENCIES, TABLE, Weights
from pha_core.runtime.attention import attend
from pha_core.runtime.compute import thread_stream
from pha_core.runtime.eight_bits import eight_bit_stack
from pha_core.runtime.matrix_products import Norm, float_stack, one_core

_UNMASKED_SHARE = 1 - 0.15 * 0.8  # in training

Attention = Callable[[Tensor, list[int], bool], Tensor]  # like `attend`


def _norm(weights: Weights, part: str) -> Norm:
    return Norm(*weights.pair(part), weights.config.get("layer_norm_eps", 1e-12))


class _Block:
    def __init__(self, weights: Weights, layer: str, eight_bits: bool) -> None:
        stack = eight_bit_stack if eight_bits else float_stack
        self.heads, self.rough = weights.config["num_attention_heads"], eight_bits

        def fused(part: str) -> Tensor:
            query, key, value = (
                weights[f"{layer}.attention.self.{each}.{part}"]
                for each in ("query", "key", "value")
            )
            return torch.cat([self._pair_up(query), self._pair_up(key), value])

        self.project = stack(
            _norm(weights, f"{layer}.attention.LayerNorm"), (fused("weight"), fused("bias"))
        )
        self.mix = stack(None, weights.pair(f"{layer}.attention.output.dense"))
        self.feed = stack(
            _norm(weights, f"{layer}.LayerNorm"),
            *(weights.pair(f"{layer}.{each}.dense") for each in ("intermediate", "output")),
        )

    def _pair_up(self, rows: Tensor) -> Tensor:
        """Put the two halves of each rotated pair side by side, as one complex number."""
        return rows.unflatten(0, (self.heads, 2, -1)).transpose(1, 2).flatten(0, 2)

    def __call__(
        self, state: Tensor, turns: Tensor, lengths: list[int], attend: Attention
    ) -> Tensor:
        mixed = self.project(state, None).float().unflatten(1, (3, self.heads, -1))
        torch.view_as_complex(mixed[:, :2].unflatten(-1, (-1, 2))).mul_(turns)
        state = self.mix(attend(mixed, lengths, self.rough).flatten(1).to(state.dtype), state)
        return self.feed(state, state)


class PackedEncoder:
    """What transformers' `EsmForMaskedLM` computes, rearranged for speed."""

    def __init__(self, weights: Weights, eight_bits: bool = False) -> None:
        config, self.device = weights.config, weights.device
        self._table = weights[TABLE]
        self._mask = config["mask_token_id"] if config.get("token_dropout") else None
        depth = config["num_hidden_layers"]
        # The deep models' first layers have a few huge activations, which would drown the rest.
        in_floats = depth // 15 if eight_bits else depth

        def block(number: int) -> _Block:
            with one_core():
                return _Block(weights, f"encoder.layer.{number}", number >= in_floats)

        spread = thread_stream if self.device.type == "cpu" else map
        self._blocks = list(spread(block, range(depth)))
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
        self, batch: Sequence[list[int]], layers: Collection[int], attend: Attention = attend
    ) -> dict[int, Tensor]:
        """The chosen hidden states of all tokens, numbered as transformers numbers them."""
        lengths = [len(tokens) for tokens in batch]
        turns = torch.cat([self._turns[:length] for length in lengths])[:, None, None]
        states = {0: torch.cat([self._look_up(tokens) for tokens in batch])}
        state = states[0]
        for number, block in enumerate(self._blocks[: max(layers)], 1):
            state = block(state, turns, lengths, attend)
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
