import threading
from types import SimpleNamespace

import numpy as np
from threadpoolctl import threadpool_info

from pha_core.embedding.neighbours import sketches
from pha_core.runtime.compute import thread_map, thread_stream
from pha_core.types.embeddings import mean_directions


def blas_threads(_=None):
    return min(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")


def test_a_stream_keeps_order_and_stops_when_its_reader_does():
    started = []
    stream = thread_stream(lambda item: started.append(item) or -item, range(1_000), threads=2)
    assert [next(stream) for _ in range(20)] == [-item for item in range(20)]
    stream.close()
    assert len(started) < 40


def test_a_job_keeps_one_blas_thread_when_an_earlier_job_ends_and_gives_them_back():
    first_began, second_began = threading.Event(), threading.Event()
    first = threading.Thread(
        target=thread_map, args=(lambda _: first_began.set() or second_began.wait(), [0], "")
    )
    before = blas_threads()
    first.start()
    first_began.wait()
    seen = thread_map(lambda _: second_began.set() or first.join() or blas_threads(), [0], "")
    assert (seen, blas_threads()) == ([1], before)


def test_sketches_multiply_without_rounding():
    means = np.random.default_rng(0).normal(size=(200, 480)).astype(np.float32)
    embeddings = SimpleNamespace(means=means)
    rough, fine = sketches(embeddings), mean_directions(embeddings)
    assert np.array_equal(rough @ rough.T, rough.astype(float) @ rough.astype(float).T)
    np.testing.assert_allclose(rough @ rough.T, fine @ fine.T, atol=2e-3)
