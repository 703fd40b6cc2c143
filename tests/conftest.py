import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_embedding_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHA_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PHA_STATE_DIR", str(tmp_path_factory.mktemp("state")))
        yield


def pytest_collection_modifyitems(items):
    """The browser's tests mostly wait, so they start first and the others run beside them."""
    items.sort(key=lambda item: item.get_closest_marker("browser") is None)


def pytest_make_parametrize_id(val, argname):
    """Every process must name a case alike, and a packed file holds the second it was made."""
    return argname if isinstance(val, bytes) else None
