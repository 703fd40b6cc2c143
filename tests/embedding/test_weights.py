import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import EsmForMaskedLM

from pha_core import Settings
from pha_core.embedding.embedder import Embedder
from pha_core.embedding.loading import locate
from pha_core.embedding.weights import opened_weights
from pha_core.errors import ModelError


@pytest.mark.parametrize(
    ("dropped", "config", "cause"),
    [
        ("layer.3.", {}, "are missing"),
        ("none", {"num_hidden_layers": 7}, "are missing"),
        ("none", {"num_hidden_layers": 5}, "config.json"),
        ("none", {"intermediate_size": 640}, "another size"),
    ],
)
def test_weights_that_do_not_fit_the_model_are_refused(tmp_path, dropped, config, cause):
    folder = locate("8M").folder
    weights = load_file(f"{folder}/model.safetensors")
    kept = {name: each for name, each in weights.items() if dropped not in name}
    save_file(kept, tmp_path / "model.safetensors")
    shutil.copy(f"{folder}/vocab.txt", tmp_path)
    given = json.loads(Path(folder, "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(given | config))
    with (
        pytest.raises(ModelError, match=cause),
        opened_weights(locate(str(tmp_path)), torch.device("cpu"), torch.float32),
    ):
        pass


def test_embedding_does_not_wait_for_transformers_to_be_imported(tmp_path, monkeypatch):
    monkeypatch.setenv("PHA_CACHE_DIR", str(tmp_path))
    program = (
        "import sys, pha_core\n"
        "pha_core.Analysis(pha_core.make_sequences({'a': 'MKTAYIE'}), model='8M').embeddings\n"
        "sys.exit('transformers' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, timeout=300)


@pytest.mark.parametrize("layout", ["shards", "bin", "bin without a layer"])
def test_a_folder_in_another_layout_of_transformers_is_converted(tmp_path, layout):
    folder = locate("8M").folder
    model = EsmForMaskedLM.from_pretrained(folder)
    if layout == "shards":
        model.save_pretrained(tmp_path, max_shard_size="10MB")
    else:
        dropped = "layer.3." if "without" in layout else "nothing"
        kept = {name: each for name, each in model.state_dict().items() if dropped not in name}
        torch.save(kept, tmp_path / "pytorch_model.bin")
    for name in "config.json", "vocab.txt":
        shutil.copy(f"{folder}/{name}", tmp_path)
    copy, known = (Embedder.of(Settings(model=each)) for each in (str(tmp_path), "8M"))
    if "without" in layout:
        with pytest.raises(ModelError, match="are missing"):
            copy.states("MKTAYIE")
    else:
        assert (copy.states("MKTAYIE") == known.states("MKTAYIE")).all()
