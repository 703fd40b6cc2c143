"""One server and one Chromium for the whole session; each test gets its own browser profile."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks import visitor
from benchmarks.browser import App, chromium

expect.set_options(timeout=60_000)


@contextmanager
def running_server(*options, env=None, **more):
    """`pha app` on a free loopback port; yields its address."""
    with visitor.running_server(*options, env={"PHA_WARM_UP": "0"} | (env or {}), **more) as server:
        yield server.url


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def start_server():
    return running_server


@pytest.fixture(scope="session")
def server(private_embedding_cache):
    with running_server() as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_visitor(browser, server):
    """Makes `App`s that share nothing. Any traceback or outside request fails the test."""
    visitors = []

    def make(url=server, **options):
        visitors.append(App(browser, url, **options))
        return visitors[-1]

    yield make
    try:
        for each in visitors:
            each.check()
    finally:
        for each in visitors:
            each.context.close()


@pytest.fixture
def app(new_visitor):
    return new_visitor()
