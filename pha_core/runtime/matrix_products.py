"""Matrix products, through oneDNN where that works, each on the thread that asks for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import NamedTuple

import torch
from threadpoolctl import ThreadpoolController
from torch import Tensor
from torch.nn import functional

from pha_core.runtime.arrays import Ints
from pha_core.runtime.fallback import falls_back_to
from pha_core.runtime.small_products import products_as_floats, small_products

Layer = Callable[[Tensor], Tensor]
Stack = Callable[[Tensor, Tensor | None], Tensor]  # of inputs, and of what to add to the outputs


class Norm(NamedTuple):
    """A layer norm. `floor` is added to each variance."""

    gain: Tensor
    shift: Tensor
    floor: float

    def __call__(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, self.gain.shape, *self)


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")


@cache
def processor_has(instructions: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(instructions, False))


@contextmanager
def one_core() -> Iterator[None]:
    """Keep torch on the calling thread, so that several threads can each have a core."""
    # Asking comes first: a thread's first torch call sets its thread count, undoing a limit.
    with _openmp().limit(limits=1) if torch.get_num_threads() > 1 else nullcontext():
        yield


def float_stack(norm: Norm | None, *layers: tuple[Tensor, Tensor]) -> Stack:
    """The `norm`, then linear layers of these weights and biases, with GELU between them."""
    steps = [linear(*each, rows=1024, gelu=each is not layers[-1]) for each in layers]

    def stack(x: Tensor, added: Tensor | None) -> Tensor:
        x = norm(x) if norm else x
        for step in steps:
            x = step(x)
        return x if added is None else x.add_(added)

    return stack


def linear(weight: Tensor, bias: Tensor | None = None, *, rows: int, gelu: bool = False) -> Layer:
    """A linear layer for about `rows` rows at a time.

    oneDNN is up to twice as fast as torch or NumPy, because it lays the weights out only once.
    """
    make = _onednn_layer if _suits_onednn(weight) else _torch_layer
    return make(weight.detach(), None if bias is None else bias.detach(), rows, gelu)


def _torch_layer(weight: Tensor, bias: Tensor | None, rows: int, gelu: bool) -> Layer:
    if gelu:
        return lambda x: functional.gelu(functional.linear(x, weight, bias))
    return lambda x: functional.linear(x, weight, bias)


@falls_back_to(_torch_layer)
def _onednn_layer(weight: Tensor, bias: Tensor | None, rows: int, gelu: bool) -> Layer:
    from pha_core.runtime.private import onednn

    with one_core():
        packed = onednn.pack(weight, rows)
    # Unpacked only in need, or the model would be in memory twice.
    unpacked = cache(lambda: _torch_layer(packed.to_dense(), bias, rows, gelu))

    @falls_back_to(lambda x: unpacked()(x))
    def onednn_product(x: Tensor) -> Tensor:
        return onednn.linear(x, packed, bias, gelu)

    return onednn_product


def _products_in_sixteen_bits(first: Ints, second: Ints) -> Ints:
    return (small_products if processor_has("avx2") else products_as_floats)(first, second)


@falls_back_to(_products_in_sixteen_bits)
def byte_products(first: Ints, second: Ints) -> Ints:
    """`first @ second.T`, exactly. Some processors multiply bytes four times faster than floats."""
    from pha_core.runtime.private import onednn

    if not (_has_byte_instructions() and onednn.sums_bytes_exactly()):
        return _products_in_sixteen_bits(first, second)
    first, second = (a if a.flags.writeable else a.copy() for a in (first, second))  # for torch
    with one_core():
        return onednn.byte_products(torch.from_numpy(first), torch.from_numpy(second)).numpy()


def _has_byte_instructions() -> bool:
    """Those that torch asks for. Held to AVX2, it would multiply bytes one at a time."""
    return processor_has("avx512_vnni") and torch.backends.cpu.get_cpu_capability() == "AVX512"


@falls_back_to(lambda: torch.backends.mkldnn.is_available() and processor_has("avx512_bf16"))
def _onednn_has_bfloat16() -> bool:
    from pha_core.runtime.private import onednn

    return onednn.has_bfloat16()


def has_onednn() -> bool:
    return processor_has("avx2") and torch.backends.mkldnn.is_available()


def _suits_onednn(weight: Tensor) -> bool:
    on_x86 = weight.is_cpu and has_onednn()
    return on_x86 and (weight.dtype == torch.float32 or _onednn_has_bfloat16())
