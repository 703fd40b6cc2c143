"""Self-attention within each of several sequences that lie end to end.

ESM-2's heads are too narrow for a library's matrix products: on a processor, torch takes three
times as long as our kernel.
"""

import math
from collections.abc import Sequence
from itertools import groupby

import torch
from torch import Tensor
from torch.nn import functional

from pha_core.runtime.fallback import falls_back_to


def attend_with_torch(mixed: Tensor, lengths: Sequence[int]) -> Tensor:
    runs, attended = [(len(list(run)), length) for length, run in groupby(lengths)], []
    for shape, part in zip(runs, mixed.split(list(map(math.prod, runs))), strict=True):
        query, key, value = part.unflatten(0, shape).permute(2, 0, 3, 1, 4)
        heads = functional.scaled_dot_product_attention(query, key, value)
        attended.append(heads.transpose(1, 2).flatten(0, 1))
    return torch.cat(attended)


@falls_back_to(attend_with_torch)
def attend(mixed: Tensor, lengths: Sequence[int]) -> Tensor:
    """From tokens by (query, key, value) by heads by size, to tokens by heads by size."""
    if not mixed.is_cpu:
        return attend_with_torch(mixed, lengths)
    from pha_core.runtime.private.attention import attend_one

    attended = torch.empty_like(mixed[:, 0])
    for source, target in zip(mixed.split(lengths), attended.split(lengths), strict=True):
        attend_one(source.numpy(), target.numpy())
    return attended
