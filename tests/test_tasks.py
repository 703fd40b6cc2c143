import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from pha_core import Alignment, Analysis, Settings, make_sequences, tasks
from pha_core.errors import SettingsError
from pha_core.tasks import Store, digest


def test_different_content_gets_different_keys():
    values = [
        *(1, "1", 1.5, None, "None", [1], ["1"], [[1]], [1, 2], {"a": 1}, {"a": 2}),
        *(np.zeros(4), np.zeros((2, 2)), np.zeros(4, int), Settings(), Settings(order=2)),
    ]
    assert len(set(map(digest, values))) == len(values)
    assert digest(Settings(order=2)) == digest(Settings(order=np.float64(2)))


def test_threads_that_want_one_result_compute_it_once():
    store, calls, together = Store(), [], threading.Barrier(4)

    def ask(_):
        together.wait()
        return store.get_or_compute("key", lambda: calls.append(1) or "value")

    assert list(ThreadPoolExecutor(4).map(ask, range(4))) == ["value"] * 4
    assert calls == [1]


def test_the_store_drops_what_was_used_longest_ago():
    store = Store(capacity=3_500_000)
    for key in "abcad":
        store.get_or_compute(key, lambda: np.zeros(1_000_000, np.uint8))
    assert [key in store for key in "abcd"] == [True, False, True, True]


def test_a_stage_is_keyed_on_just_what_it_reads():
    run = Analysis(make_sequences(["MKV", "MRV"]))
    stages = "embeddings", "distances", "clusters", "network", "alignment"

    def changed(**settings):
        tasks = {name: getattr(Analysis, name).task for name in stages}
        return [
            name for name, of in tasks.items() if of(run).key != of(run.replace(**settings)).key
        ]

    assert changed(epsilon=0.3) == ["clusters", "alignment"]
    assert changed(hits="cosine") == ["network", "alignment"]
    assert changed(distance="mean") == ["distances", "clusters", "alignment"]
    assert changed(model="8M") == list(stages)


@pytest.mark.parametrize(
    "bad",
    [
        {"epsilon": 0},
        {"epsilon": float("nan")},
        {"min_samples": 1.5},
        {"distance": "cosine"},
        {"dimension": 1, "distance": "mean"},
        {"preset": "first"},
        {"epsilonn": 1},
    ],
)
def test_a_bad_setting_is_named_at_once(bad):
    with pytest.raises(SettingsError, match=next(iter(bad))):
        Settings().replace(**bad)


@pytest.mark.parametrize(
    "make",
    [
        lambda: np.zeros(900_000, np.uint8),
        lambda: np.zeros(900_000, np.uint8)[:10],
        lambda: pd.DataFrame({"a": np.zeros(112_000)}),
        lambda: go.Figure(go.Scatter(x=np.zeros(90_000))),
        lambda: tuple(f"{k}" for k in range(14_000)),
    ],
    ids=["array", "view", "frame", "figure", "short strings"],
)
def test_the_store_counts_all_that_a_result_holds(make):
    store = Store(capacity=1_300_000)
    for key in "abc":
        store.put(key, make())
    assert [key in store for key in "abc"] == [False, False, True]


def test_the_store_counts_what_a_result_caches_later():
    sequences, store = make_sequences(["MKVLA" * 200] * 100), Store(capacity=1_600_000)
    for key in "abc":
        store.put(key, Alignment.from_mask(sequences, np.ones((100, 1000), bool)))
    assert all(key in store for key in "abc")
    assert store.get_or_compute("c", None).residue_columns.nbytes == 400_000
    store.put("d", 1)
    assert [key in store for key in "abcd"] == [False, True, True, True]


def test_an_oversized_result_is_kept_alone_and_only_while_in_use(monkeypatch):
    store = Store(capacity=1_000_000)
    first, second = (
        weakref.ref(store.get_or_compute(key, lambda: np.zeros(5_000_000))) for key in "ab"
    )
    store.put("small", 1)
    assert first() is None and second() is not None
    monkeypatch.setattr(tasks, "_IDLE_SECONDS", 0)
    store.get_or_compute("small", None)
    assert second() is None and "small" in store


def test_a_full_store_does_not_make_a_computation_start_over():
    store, calls = Store(capacity=1_000_000), []

    def part(key):
        return store.get_or_compute(key, lambda: calls.append(key) or np.zeros(100_000))

    store.get_or_compute("whole", lambda: [len(part(key)) for key in "abab"])
    assert calls == ["a", "b"]
