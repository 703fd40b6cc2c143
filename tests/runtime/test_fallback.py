"""Every private route gives way to a public one, whether its name is gone or its call fails."""

import sys

import numpy as np
import pytest
import torch
from torch.nn import functional

from pha_core.errors import CancelledError
from pha_core.runtime import eight_bits, fallback, matrix_products, private
from pha_core.runtime.attention import attend, attend_and_map, attend_with_torch, map_with_torch
from pha_core.runtime.compiling import is_compiling
from pha_core.runtime.row_sums import LANES, row_sums

RANDOM = np.random.default_rng(0)


def fail(*_, **__):
    raise RuntimeError("The library has changed.")


@pytest.fixture(autouse=True)
def nothing_broken_yet(monkeypatch):
    monkeypatch.setattr(fallback, "broken_routes", set())


def lose(monkeypatch, library):
    """Import the private code afresh, from a library that has lost this module."""
    for name in [name for name in sys.modules if name.startswith(f"{private.__name__}.")]:
        monkeypatch.delitem(sys.modules, name)
        monkeypatch.delattr(private, name.rpartition(".")[2], raising=False)
    monkeypatch.setitem(sys.modules, library, None)


def check_attention():
    mixed = torch.from_numpy(RANDOM.normal(size=(50, 3, 2, 16)).astype(np.float32))
    assert torch.allclose(attend(mixed, [10, 40]), attend_with_torch(mixed, [10, 40]), atol=1e-5)


def check_maps():
    mixed, weights = torch.randn(50, 3, 2, 16), torch.randn(2)
    torch.testing.assert_close(attend_and_map(mixed, weights), map_with_torch(mixed, weights))


def check_row_sums():
    table, chosen = RANDOM.normal(size=(9, LANES)).astype(np.float32), RANDOM.integers(9, size=12)
    expected = [table[part].sum(axis=0) for part in np.split(chosen, [5, 5])]
    np.testing.assert_allclose(
        row_sums(table, chosen, np.array([0, 5, 5, 12])), expected, atol=1e-5
    )


def check_layers():
    weight, bias, x = torch.randn(24, 16), torch.randn(24), torch.randn(7, 16)
    for gelu in False, True:
        expected = functional.gelu(x @ weight.T + bias) if gelu else x @ weight.T + bias
        found = matrix_products.linear(weight, bias, rows=8, gelu=gelu)(x)
        assert torch.allclose(found, expected, atol=1e-4)


def check_bytes():
    a, b = RANDOM.integers(-127, 128, (2, 20, 128), np.int8)
    assert np.array_equal(matrix_products.byte_products(a, b), a.astype(int) @ b.T)


def test_the_installed_libraries_need_no_fallback():
    for check in check_attention, check_maps, check_row_sums, check_layers, check_bytes:
        check()
    is_compiling()
    eight_bits.multiplies_bytes.__wrapped__()
    assert fallback.broken_routes == set()


@pytest.mark.parametrize("check", [check_attention, check_maps, check_row_sums])
@pytest.mark.parametrize("library", ["llvmlite", "numba.core.codegen"])
def test_kernels_survive_a_lost_module(check, library, monkeypatch):
    lose(monkeypatch, library)
    check()
    assert len(fallback.broken_routes) == 1


@pytest.mark.parametrize(
    ("check", "kernel"),
    [(check_attention, "attention.attend_one"), (check_row_sums, "row_sums.in_registers")],
)
def test_kernels_survive_failing_to_compile(check, kernel, monkeypatch):
    from numba import njit

    monkeypatch.setattr(f"{private.__name__}.{kernel}", njit(lambda *_: fail()))
    check()
    assert len(fallback.broken_routes) == 1


def test_products_of_bytes_survive_a_lost_module(monkeypatch):
    monkeypatch.setattr(matrix_products, "processor_has", lambda name: name == "avx2")
    lose(monkeypatch, "llvmlite")
    check_bytes()
    assert len(fallback.broken_routes) == 1


def test_the_sign_of_compiling_is_optional(monkeypatch):
    lose(monkeypatch, "numba.core")
    assert is_compiling() is False and len(fallback.broken_routes) == 1


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="torch has no oneDNN here")
@pytest.mark.parametrize("gone", [True, False])
@pytest.mark.parametrize("name", ["_reorder_linear_weight", "_linear_pointwise", "_int_mm"])
def test_products_survive_an_operator(name, gone, monkeypatch):
    monkeypatch.setattr(matrix_products, "processor_has", lambda _: True)
    monkeypatch.setattr(matrix_products, "_has_byte_instructions", lambda: True)
    monkeypatch.setattr(f"{private.__name__}.onednn.sums_bytes_exactly", lambda: True)
    owner = torch if name == "_int_mm" else torch.ops.mkldnn
    monkeypatch.setattr(owner, name, None if gone else fail)
    check_bytes() if name == "_int_mm" else check_layers()
    assert len(fallback.broken_routes) == 1


def test_the_number_format_stays_the_same_without_onednns_word(monkeypatch):
    before = matrix_products._onednn_has_bfloat16()
    monkeypatch.setattr(torch.ops, "mkldnn", object())
    assert matrix_products._onednn_has_bfloat16() == before


def test_eight_bits_are_not_offered_without_their_operators(monkeypatch):
    monkeypatch.setattr(torch.ops, "onednn", object())
    assert not eight_bits.multiplies_bytes.__wrapped__()


def test_a_broken_route_is_named_once_and_not_tried_again(caplog):
    tried = []
    route = fallback.falls_back_to(lambda x: 1 / x)(lambda x: tried.append(x) or fail())
    with pytest.raises(ZeroDivisionError):
        route(0)  # both fail, so the input is to blame
    assert [route(1), route(2), tried, len(caplog.records)] == [1, 0.5, [0, 1], 1]


def test_cancelling_is_no_failure():
    def cancelled():
        raise CancelledError

    with pytest.raises(CancelledError):
        fallback.falls_back_to(fail)(cancelled)()
