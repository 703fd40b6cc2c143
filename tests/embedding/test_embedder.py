import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from huggingface_hub import constants
from huggingface_hub.utils._runtime import is_xet_available
from transformers import AutoTokenizer, EsmConfig, EsmForMaskedLM, EsmModel

from pha_core import Analysis, Settings, make_sequences, read_sequences
from pha_core.embedding import cache, embedder
from pha_core.embedding.catalogue import MODELS, WINDOW
from pha_core.embedding.embedder import Embedder, window_starts
from pha_core.embedding.forward import PackedEncoder
from pha_core.embedding.loading import is_downloaded, locate
from pha_core.embedding.weights import opened_weights
from pha_core.errors import CancelledError, ModelError, SettingsError
from pha_core.examples import FOLDER
from pha_core.progress import listening
from pha_core.runtime import matrix_products
from pha_core.runtime.eight_bits import multiplies_bytes

GLOBINS = read_sequences(FOLDER / "globins.fa").residues


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PHA_CACHE_DIR", str(tmp_path / "cache"))


def small(**settings):
    return Embedder.of(Settings(model="8M", **settings))


@pytest.mark.parametrize("layer", [0, 3, 5, 6])
def test_states_are_those_of_stock_transformers(layer):
    ours = small(precision="float32", layer=layer, keep_end_tokens=True, device="cpu")
    tokens = AutoTokenizer.from_pretrained(MODELS["8M"].hub_name)(GLOBINS[0], return_tensors="pt")
    model = EsmModel.from_pretrained(ours.checkpoint.folder, add_pooling_layer=False)
    with torch.inference_mode():
        theirs = model(**tokens, output_hidden_states=True).hidden_states[layer][0].numpy()
    assert ours.states(GLOBINS[0]) == pytest.approx(theirs, abs=2e-4)


def test_the_model_gives_the_same_states_without_onednn(monkeypatch):
    ours = small(precision="float32", device="cpu")
    batch = [ours.checkpoint.tokens(each) for each in GLOBINS[:2]]
    monkeypatch.setattr(matrix_products, "_suits_onednn", lambda weight: False)
    with opened_weights(ours.checkpoint, ours.device, ours.dtype) as weights:
        portable = PackedEncoder(weights)
    monkeypatch.undo()
    assert torch.allclose(portable(batch, {6})[6], ours.encoder(batch, {6})[6], atol=1e-4)


def test_bfloat16_stays_close_to_float32():
    rough, fine = (small(precision=p).states(GLOBINS[0]) for p in ("bfloat16", "float32"))
    assert 0 < np.linalg.norm(rough - fine) < 0.05 * np.linalg.norm(fine)


def test_a_sequence_embeds_the_same_in_any_company():
    ours, chosen = small(device="cpu"), GLOBINS[3]
    alone = dict(ours.hidden_states([chosen], {6}))[chosen][6]
    together = dict(ours.hidden_states(["MKV", *GLOBINS[:8]], {6}))[chosen][6]
    assert torch.allclose(alone.float(), together.float(), atol=1e-4)


@pytest.mark.skipif(not multiplies_bytes(), reason="needs an x86 processor")
def test_no_bit_depends_on_the_number_of_threads(monkeypatch):
    def states(threads):
        monkeypatch.setenv("PHA_THREADS", threads)
        found = small(device="cpu").hidden_states(["MKV", *GLOBINS[:5]], {6})
        return torch.cat([each[6] for _, each in found])

    assert torch.equal(states("1"), states("3"))


def test_every_letter_is_one_point_and_unknown_ones_embed_as_x():
    assert len(small().states("MJJJ*UOBZXK")) == 11
    assert (small().states("MKJV*A") == small().states("MKXVXA")).all()


@pytest.mark.parametrize("length", [1, 1022, 1023, 1788, 1789, 5000, 40_000])
def test_windows_cover_the_sequence_and_overlap(length):
    starts = window_starts(length)
    assert starts[0] == 0 and starts[-1] == max(length - WINDOW, 0)
    assert (np.diff(starts) <= WINDOW * 3 / 4).all()


def test_a_long_sequence_keeps_every_residue_and_its_ends_come_from_their_windows():
    ours, long = small(precision="float32"), "".join(GLOBINS)[:1300]
    states = ours.states(long)
    assert len(states) == 1300
    assert states[:278] == pytest.approx(ours.states(long[:WINDOW])[:278], abs=1e-3)
    assert states[-278:] == pytest.approx(ours.states(long[-WINDOW:])[-278:], abs=1e-3)


def test_cached_sequences_need_no_model(monkeypatch):
    fresh = dict(small().embed(GLOBINS[:2]))
    monkeypatch.setattr(embedder, "_encoder", None)
    for residues, again in small().embed(GLOBINS[:2]):
        assert (again.states == fresh[residues].states).all()
        assert (again.features == fresh[residues].features).all()


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:5000] + b"\1" * 8 + b[5008:]],
    ids=["empty", "cut", "flipped"],
)
def test_a_damaged_cache_entry_is_a_miss(damage):
    right = small().states(GLOBINS[0])
    (entry,) = cache.cache_folder().iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert (small().states(GLOBINS[0]) == right).all()


def test_the_cache_is_keyed_on_layer_precision_and_revision():
    ours = small(precision="float32")
    other_weights = replace(ours, checkpoint=replace(ours.checkpoint, revision="other"))
    for each in ours, other_weights, replace(ours, layer=2), small(precision="bfloat16"):
        each.states("MKVLA")
    assert len(list(cache.cache_folder().iterdir())) == 4


def test_the_cache_is_bounded_and_optional(tmp_path, monkeypatch):
    right = dict(small().embed(GLOBINS[:4]))[GLOBINS[0]].states
    largest = max(entry.stat().st_size for entry in cache.cache_folder().iterdir())
    cache.prune(2 * largest)
    assert len(list(cache.cache_folder().iterdir())) == 2
    (cache.cache_folder() / "mine.safetensors").write_text("not the cache's")
    cache.prune(0)
    assert [entry.name for entry in cache.cache_folder().iterdir()] == ["mine.safetensors"]
    (tmp_path / "file").touch()
    monkeypatch.setenv("PHA_CACHE_DIR", str(tmp_path / "file"))
    assert small().states(GLOBINS[0]) == pytest.approx(right, abs=1e-4)


def test_a_folder_or_hub_name_gives_the_same_alignment(tmp_path):
    folder = shutil.copytree(locate("8M").folder, tmp_path / "model")
    sequences = make_sequences(list(GLOBINS[::15]))
    models = "8M", MODELS["8M"].hub_name, folder
    assert len({Analysis(sequences, model=model).alignment.rows for model in models}) == 1


def test_an_esm2_of_another_shape_aligns_without_a_fitted_head(tmp_path):
    folder = locate("8M").folder
    config = EsmConfig.from_pretrained(folder, num_hidden_layers=5)
    model = EsmForMaskedLM.from_pretrained(folder, config=config, ignore_mismatched_sizes=True)
    model.save_pretrained(tmp_path / "model")
    shutil.copy(f"{folder}/vocab.txt", tmp_path / "model")
    rows = GLOBINS[0], GLOBINS[0][:70] + "---" + GLOBINS[0][73:]
    sequences = make_sequences([row.replace("-", "") for row in rows])
    assert Analysis(sequences, model=tmp_path / "model").alignment.rows == rows


def test_bad_models_layers_and_devices_are_explained(tmp_path):
    with pytest.raises(ModelError, match="not one of 8M, 35M"):
        locate("35m")
    with pytest.raises(ModelError, match="must have readable"):
        locate(str(tmp_path))
    with pytest.raises(SettingsError, match="from 0 to 6"):
        small(layer=7)
    with pytest.raises(SettingsError, match="not available"):
        small(device="cuda:63")


def test_a_download_reports_its_size_and_a_failed_one_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with monkeypatch.context() as offline:
        offline.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        with pytest.raises(ModelError, match="give that folder as the model"):
            locate("8M")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_XET", False)

    def cancel(progress):
        if progress.done:
            assert not is_xet_available()
            raise CancelledError

    with listening(cancel), pytest.raises(CancelledError):
        locate("8M")
    assert not is_downloaded("8M") and not constants.HF_HUB_DISABLE_XET
    reports = []
    with listening(reports.append):
        assert locate("8M").revision == MODELS["8M"].revision
    assert "31 MB" in reports[0].step
    assert max(each.done for each in reports) == pytest.approx(31, abs=1)


def test_new_weights_under_a_listed_name_are_not_taken(tmp_path, monkeypatch):
    pinned = locate("8M")
    repository = tmp_path / "models--facebook--esm2_t6_8M_UR50D"
    for revision in pinned.revision, "f" * 40:
        shutil.copytree(pinned.folder, repository / "snapshots" / revision)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text("f" * 40)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert locate("8M").revision == locate(MODELS["8M"].hub_name).revision == pinned.revision
    repository.rename(tmp_path / "models--someone--tuned")
    assert locate("someone/tuned").revision == "f" * 40
    assert not any(map(is_downloaded, ["someone/else", "no\0name", "x" * 999]))
