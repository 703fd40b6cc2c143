import pytest

from pha_core.ui import middleware


@pytest.mark.parametrize(
    ("address", "names", "shared"),
    [
        ("127.0.0.1", ["localhost", "127.0.0.1"], False),
        ("0.0.0.0", ["localhost"], True),
        ("127.0.0.1", ["*"], True),
        ("localhost", ["pha.invalid"], True),
    ],
)
def test_a_server_that_others_can_reach_is_shared(address, names, shared, monkeypatch):
    options = {"server.address": address, "server.allowedHosts": names}
    monkeypatch.setattr(middleware.st, "get_option", options.get)
    monkeypatch.delenv("PHA_SHARED", raising=False)
    assert middleware.serves_others() == shared
