"""Self-attention within each of several sequences that lie end to end.

ESM-2's heads are too narrow for a library's matrix products: on a processor, torch takes three
times as long as our kernel.
"""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from pha_core.runtime.fallback import falls_back_to

_CELLS_AT_ONCE = 200_000  # of attention: as many heads as stay in the processor's cache


class Mapped(NamedTuple):
    """`blend` is a weighted sum of the heads' maps, queries by keys. `traffic` is, by head, the
    attention that each token gives to the residues and gets from them: all but the end tokens."""

    attended: Tensor
    blend: Tensor
    traffic: Tensor


def attend_with_torch(mixed: Tensor, lengths: Sequence[int], rough: bool = False) -> Tensor:
    runs, attended = [(len(list(run)), length) for length, run in groupby(lengths)], []
    for shape, part in zip(runs, mixed.split(list(map(math.prod, runs))), strict=True):
        query, key, value = part.unflatten(0, shape).permute(2, 0, 3, 1, 4)
        heads = functional.scaled_dot_product_attention(query, key, value)
        attended.append(heads.transpose(1, 2).flatten(0, 1))
    return torch.cat(attended)


@falls_back_to(attend_with_torch)
def attend(mixed: Tensor, lengths: Sequence[int], rough: bool = False) -> Tensor:
    """From tokens by (query, key, value) by heads by size, to tokens by heads by size.

    If it may be `rough`, an x86 processor works in 16-bit integers, to about three digits.
    """
    if not mixed.is_cpu:
        return attend_with_torch(mixed, lengths)
    from pha_core.runtime.private.attention import attend_one

    attended = torch.empty_like(mixed[:, 0])
    for source, target in zip(mixed.split(lengths), attended.split(lengths), strict=True):
        attend_one(source.numpy(), target.numpy(), rough)
    return attended


def map_with_torch(mixed: Tensor, weights: Tensor, rough: bool = False) -> Mapped:
    length, _, _, size = mixed.shape
    blend, attended, traffic = mixed.new_zeros(length, length), [], []
    step = max(1, _CELLS_AT_ONCE // length**2)
    for part, weight in zip(mixed.split(step, dim=2), weights.split(step), strict=True):
        query, key, value = part.permute(1, 2, 0, 3)
        attention = (query * size**-0.5 @ key.mT).softmax(dim=-1)
        attended.append(attention @ value)
        blend.view(-1).addmv_(attention.flatten(1).T, weight)
        traffic.append(1 - attention[..., 0] - attention[..., -1] + attention[:, 1:-1].sum(dim=1))
    return Mapped(torch.cat(attended).transpose(0, 1), blend, torch.cat(traffic))


@falls_back_to(map_with_torch)
def attend_and_map(mixed: Tensor, weights: Tensor, rough: bool = False) -> Mapped:
    """`attend` for one sequence, which also sums up its maps, with a weight for each head."""
    if not mixed.is_cpu:
        return map_with_torch(mixed, weights)
    from pha_core.runtime.private import attention

    attended = torch.empty_like(mixed[:, 0])
    sums = attention.attend_and_map(mixed.numpy(), attended.numpy(), rough, weights.numpy())
    return Mapped(attended, *map(torch.from_numpy, sums))
