from pha_core import find_homologs
from pha_core.analysis import Analysis
from pha_core.embedding import loading
from pha_core.embedding.embedder import Embedder
from pha_core.examples import DATABASE, EXAMPLES, open_example
from pha_core.server import preparation
from pha_core.settings import Settings


def test_warming_up_never_starts_a_download(monkeypatch):
    downloads = []
    monkeypatch.setattr(loading, "_download", downloads.append)
    preparation.warm_up(Settings(model="nobody/not-on-this-disk"))
    assert downloads == []


def test_a_prepared_example_is_not_embedded_again(monkeypatch, tmp_path):
    monkeypatch.setenv("PHA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(preparation, "EXAMPLES", {"fifteen": EXAMPLES["fifteen"]})
    preparation.prepare(Settings(model="8M"))
    monkeypatch.delattr(Embedder, "encoder")
    assert len(find_homologs(open_example("myoglobin").sequences, DATABASE, model="8M")[0]) > 10
    example = open_example("fifteen")
    assert Analysis(example.sequences, example.settings, epsilon=40).clusters.count == 6
