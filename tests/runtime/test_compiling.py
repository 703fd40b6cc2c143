import numba

from pha_core.runtime import compiling


def test_compiling_is_noticed_and_ends(monkeypatch):
    monkeypatch.setattr(compiling, "_LULL_SECONDS", 60)
    numba.njit(lambda: 1)()
    assert compiling.is_compiling()
    monkeypatch.setattr(compiling, "_LULL_SECONDS", 0)
    assert not compiling.is_compiling()
