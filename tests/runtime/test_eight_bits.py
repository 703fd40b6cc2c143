import pytest
import torch
from torch.nn import functional

from pha_core import Settings, SettingsError, read_sequences
from pha_core.embedding.embedder import Embedder
from pha_core.examples import FOLDER
from pha_core.runtime.eight_bits import eight_bit_stack, multiplies_bytes
from pha_core.runtime.matrix_products import Norm, float_stack

pytestmark = pytest.mark.skipif(not multiplies_bytes(), reason="needs an x86 processor with AVX2")


@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("normed", [False, True])
def test_each_row_is_close_to_floats_whatever_its_scale_and_company(normed, depth):
    torch.manual_seed(0)
    layers = [(torch.randn(96, 96) / 10, torch.randn(96)) for _ in range(depth)]
    norm = Norm(torch.randn(96), torch.randn(96), 1e-5) if normed else None
    rows = torch.randn(9, 96) * torch.logspace(-2, 3, 9)[:, None]
    rows[0], rows[1], rows[2] = 0, rows[1].abs() + 1, -rows[2].abs() - 1
    rough, exact = eight_bit_stack(norm, *layers), float_stack(norm, *layers)(rows, None)
    found = rough(rows, None)
    assert ((found - exact).norm(dim=1) < 0.03 * exact.norm(dim=1)).all()
    assert torch.equal(rough(rows[4:5], None), found[4:5])
    assert torch.allclose(rough(rows, rows), found + rows, atol=1e-3)


def test_the_largest_products_do_not_overflow():
    stack = eight_bit_stack(None, (torch.ones(480, 1920), torch.zeros(480)))
    assert torch.allclose(stack(torch.ones(100, 1920), None), torch.tensor(1920.0))


def test_the_activation_is_gelu():
    same = torch.ones(1, 1), torch.zeros(1)
    inputs = torch.cat([torch.linspace(-6, 6, 999), torch.tensor([-300, 300])])[:, None]
    found = eight_bit_stack(None, same, same)(inputs, None)
    assert torch.allclose(found, functional.gelu(inputs), atol=4e-4)


def test_it_is_the_default_and_keeps_the_features():
    globin = read_sequences(FOLDER / "myoglobin.fa").residues
    rough, fine = (
        Embedder.of(Settings(model="8M", device="cpu", precision=each))
        for each in ("auto", "float32")
    )
    one, other = (torch.tensor(next(e.embed(globin))[1].features) for e in (rough, fine))
    assert rough.dtype == torch.int8
    assert 0.99 < functional.cosine_similarity(one, other).mean() < 1


def test_it_is_refused_on_a_gpu():
    with pytest.raises(SettingsError, match="x86 processor"):
        Embedder.of(Settings(model="8M", device="cuda", precision="int8"))
