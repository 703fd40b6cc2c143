"""GPUs, simulated: to torch, device cpu:0 is not the same as cpu, so PHA takes it for one."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from pha_core import LimitError, ModelError, Settings, open_example
from pha_core.embedding import devices, embedder
from pha_core.embedding.contact_head import contact_logits
from pha_core.embedding.embedder import Embedder
from pha_core.embedding.forward import PackedEncoder

GPU = torch.device("cpu", 0)
SEQUENCES = list(open_example("cytochromes").sequences.residues[:4])
MPS_FULL = "MPS backend out of memory (MPS allocated: 9.00 GB, max allowed: 9.07 GB)."


def small(device="auto"):
    return Embedder.of(Settings(model="8M", device=device, precision="float32"))


class Card:
    """Notes the threads that use it, and raises `error` once `good` batches are done."""

    def __init__(self):
        self.threads, self.good, self.error = set(), 0, None

    def use(self):
        self.threads.add(threading.current_thread().name)
        self.good -= 1
        if self.error and self.good < 0:
            raise self.error


@pytest.fixture
def card(monkeypatch, tmp_path):
    card, load, hardware = Card(), embedder._encoder, devices._hardware

    class OnCard(PackedEncoder):
        def __init__(self, loaded):
            card.use()
            vars(self).update(vars(loaded))

        def __call__(self, *arguments):
            card.use()
            return super().__call__(*arguments)

    def encoder(checkpoint, device, dtype):
        loaded = load(checkpoint, devices.CPU, dtype)
        return OnCard(loaded) if device == GPU else loaded

    on_card = devices.Hardware(GPU, torch.float32)
    monkeypatch.setenv("PHA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(embedder, "_encoder", encoder)
    monkeypatch.setattr(embedder, "_GPU_BATCH_TOKENS", 120)
    monkeypatch.setattr(devices, "_given_up", set())
    monkeypatch.setattr(devices, "_working_gpu", lambda _: on_card)
    monkeypatch.setattr(
        devices, "_hardware", lambda d, p: on_card if d == "mps" else hardware(d, p)
    )
    return card


def embedded(model):
    return [each.features for _, each in sorted(model.embed(SEQUENCES), key=lambda e: e[0])]


def contacts(model):
    return list(contact_logits(model, SEQUENCES))


def test_jobs_side_by_side_use_a_gpu_from_one_thread(card):
    with ThreadPoolExecutor(3) as jobs:
        list(jobs.map(lambda job: job(small()), [embedded, contacts, contacts]))
    assert card.threads == {"gpu_0"}


@pytest.mark.parametrize("job", [embedded, contacts])
@pytest.mark.parametrize("good", [0, 3], ids=["loading", "halfway"])
def test_auto_finishes_on_the_processor_and_stays_there(card, job, good, caplog):
    card.good, card.error = good, RuntimeError("CUDA error: unspecified launch failure")
    assert small().device == GPU
    found = job(small())
    assert small().device == devices.CPU
    assert "launch failure" in caplog.text and len(caplog.records) == 1
    for mine, expected in zip(found, job(small("cpu")), strict=True):
        np.testing.assert_allclose(mine, expected, atol=1e-2)


@pytest.mark.parametrize(
    ("error", "refusal", "words"),
    [
        (RuntimeError(MPS_FULL), LimitError, "ran out of memory"),
        (torch.OutOfMemoryError("CUDA"), LimitError, "ran out of memory"),
        (NotImplementedError("aten::polar"), ModelError, "aten::polar.*Use device cpu"),
    ],
)
def test_a_device_that_was_asked_for_is_not_swapped(card, error, refusal, words):
    card.error = error
    with pytest.raises(refusal, match=words):
        embedded(small("mps"))


def test_auto_passes_over_a_gpu_that_cannot_compute(monkeypatch, caplog):
    monkeypatch.setattr(devices, "_working_gpu", devices._working_gpu.__wrapped__)
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("meta"))
    assert small().device == devices.CPU and "meta does not work" in caplog.text


def test_the_environment_can_say_what_auto_means(card, monkeypatch):
    monkeypatch.setenv("PHA_DEVICE", "cpu")
    assert (small().device, small("mps").device) == (devices.CPU, GPU)
