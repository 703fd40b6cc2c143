import pytest
import torch
from torch.nn import functional

from pha_core import Settings, SettingsError, read_sequences
from pha_core.embedding.embedder import Embedder
from pha_core.examples import FOLDER
from pha_core.runtime.eight_bits import eight_bit_linear, multiplies_bytes

pytestmark = pytest.mark.skipif(not multiplies_bytes(), reason="needs an x86 processor with AVX2")


@pytest.mark.parametrize("gelu", [False, True])
def test_each_row_is_close_to_floats_whatever_its_scale_and_company(gelu):
    torch.manual_seed(0)
    weight, bias = torch.randn(48, 96), torch.randn(48)
    rows = torch.randn(9, 96) * torch.logspace(-2, 3, 9)[:, None]
    rows[0], rows[1], rows[2] = 0, rows[1].abs() + 1, -rows[2].abs() - 1
    layer, exact = eight_bit_linear(weight, bias, rows=8, gelu=gelu), rows @ weight.T + bias
    exact = functional.gelu(exact) if gelu else exact
    assert ((layer(rows) - exact).norm(dim=1) < 0.03 * exact.norm(dim=1)).all()
    assert torch.equal(layer(rows[4:5]), layer(rows)[4:5])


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
