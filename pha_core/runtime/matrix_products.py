"""Matrix products through oneDNN, each on the thread that asks for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
import torch
from threadpoolctl import ThreadpoolController
from torch import Tensor
from torch.nn import functional

from pha_core.runtime.arrays import Ints


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")


@contextmanager
def one_core() -> Iterator[None]:
    """Keep torch on the calling thread, so that several threads can each have a core."""
    torch.get_num_threads()  # a thread's first torch call sets its thread count, undoing a limit
    with _openmp().limit(limits=1):
        yield


def linear(
    weight: Tensor, bias: Tensor | None = None, *, rows: int, gelu: bool = False
) -> Callable[[Tensor], Tensor]:
    """A linear layer for about `rows` rows at a time.

    oneDNN is up to twice as fast as torch or NumPy, because it lays the weights out only once.
    """
    weight, bias = weight.detach(), None if bias is None else bias.detach()
    if _suits_onednn(weight):
        with one_core():
            packed = torch.ops.mkldnn._reorder_linear_weight(weight, rows)
        activation: tuple[str, list[float], str]
        activation = ("gelu", [], "none") if gelu else ("none", [], "")
        return lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, bias, *activation)
    if gelu:
        return lambda x: functional.gelu(functional.linear(x, weight, bias))
    return lambda x: functional.linear(x, weight, bias)


def byte_products(first: Ints, second: Ints) -> Ints:
    """`first @ second.T`, exactly. Some processors multiply bytes four times faster than floats."""
    if not _multiplies_bytes():
        return (first.astype(np.float32) @ second.astype(np.float32).T).astype(np.int32)
    with one_core():
        return torch._int_mm(torch.from_numpy(first), torch.from_numpy(second).T).numpy()


@cache
def _multiplies_bytes() -> bool:
    """oneDNN can be told not to use the instruction for it, and its sums then overflow."""
    largest = torch.full((16, 128), 127, dtype=torch.int8)
    native = torch.cpu.get_capabilities().get("avx512_vnni", False)
    return bool(native and (torch._int_mm(largest, largest.T) == 128 * 127**2).all())


def multiplies_bfloat16() -> bool:
    """Natively, on this processor."""
    native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return bool(native and torch.ops.mkldnn._is_mkldnn_bf16_supported())


def _suits_onednn(weight: Tensor) -> bool:
    on_x86 = weight.is_cpu and torch.cpu.get_capabilities().get("avx2", False)
    return bool(
        on_x86
        and torch.backends.mkldnn.is_available()
        and (weight.dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported())
    )
