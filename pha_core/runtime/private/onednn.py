"""torch's operators for oneDNN, the library that multiplies matrices fastest on x86."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor


def pack(weight: Tensor, rows: int) -> Tensor:
    """The weights in oneDNN's own layout; `to_dense` undoes it."""
    return torch.ops.mkldnn._reorder_linear_weight(weight, rows)


def linear(x: Tensor, packed: Tensor, bias: Tensor | None, gelu: bool) -> Tensor:
    activation: tuple[str, list[float], str] = ("gelu", [], "none") if gelu else ("none", [], "")
    return torch.ops.mkldnn._linear_pointwise(x, packed, bias, *activation)


def has_bfloat16() -> bool:
    return bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())


def byte_products(first: Tensor, second: Tensor) -> Tensor:
    return torch._int_mm(first, second.T)


@cache
def sums_bytes_exactly() -> bool:
    """oneDNN can be told not to use the instruction for it, and its sums then overflow."""
    largest = torch.full((16, 128), 127, dtype=torch.int8)
    return bool((byte_products(largest, largest) == 128 * 127**2).all())


def byte_layer(weight: Tensor, steps: Tensor) -> Callable[[Tensor], Tensor]:
    """From unsigned bytes to their products with the signed `weight`, times each row's step."""
    packed = torch.ops.onednn.qlinear_prepack(weight, [1024, weight.shape[1]])
    zeros, multiply = torch.zeros_like(steps, dtype=torch.int64), torch.ops.onednn.qlinear_pointwise
    return lambda x: multiply(
        x, 1.0, 0, packed, steps, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )
