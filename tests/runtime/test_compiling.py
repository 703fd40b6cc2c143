import numba

from pha_core.runtime import compiling
from pha_core.runtime.private import compile_events


def test_compiling_is_noticed_and_ends(monkeypatch):
    monkeypatch.setattr(compile_events, "_LULL_SECONDS", 60)
    numba.njit(lambda: 1)()
    assert compiling.is_compiling()
    monkeypatch.setattr(compile_events, "_LULL_SECONDS", 0)
    assert not compiling.is_compiling()
