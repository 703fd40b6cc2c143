import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from scipy.special import expit
from transformers import EsmForMaskedLM

from pha_core import Settings
from pha_core.embedding.contact_head import contact_logits
from pha_core.embedding.embedder import Embedder
from pha_core.errors import ModelError

SEQUENCES = [
    "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG",
    "MTYKLILNGKTLKGETTTEAVDAATAEKVFKQYANDNGVDGEWTYDDATKTFTVTE",
    "MTYKLIJNGKTLKGETTTEAVDAATAEKVF*QYANDNGVDGEWTYDDATKTFTVTE",
    "MK",
]


@pytest.fixture(scope="module")
def embedder():
    return Embedder.of(Settings(model="8M", precision="float32", device="cpu"))


def test_contacts_agree_with_transformers(embedder):
    model = EsmForMaskedLM.from_pretrained(embedder.checkpoint.folder, attn_implementation="eager")
    for sequence, logits in zip(SEQUENCES, contact_logits(embedder, SEQUENCES), strict=True):
        tokens = torch.tensor([embedder.checkpoint.tokens(sequence)])
        expected = model.predict_contacts(tokens, torch.ones_like(tokens))[0].detach()
        np.testing.assert_allclose(expit(logits), expected, atol=1e-4)


def test_the_default_precision_finds_the_same_contacts(embedder):
    default = Embedder.of(Settings(model="8M", device="cpu"))
    rough, fine = (expit(next(contact_logits(each, SEQUENCES))) for each in (default, embedder))
    assert np.corrcoef(rough.ravel(), fine.ravel())[0, 1] > 0.98


def test_a_model_without_a_contact_head_is_refused(embedder, tmp_path):
    folder = Path(embedder.checkpoint.folder)
    shutil.copy(folder / "config.json", tmp_path)
    weights = load_file(folder / "model.safetensors")
    kept = {name: tensor for name, tensor in weights.items() if "contact_head" not in name}
    save_file(kept, tmp_path / "model.safetensors")
    headless = replace(embedder, checkpoint=replace(embedder.checkpoint, folder=str(tmp_path)))
    with pytest.raises(ModelError, match="no contact head"):
        next(contact_logits(headless, SEQUENCES))
