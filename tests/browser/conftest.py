"""One server and one Chromium for the whole session; each test gets its own browser profile."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks import visitor

PATIENCE_MS = 180_000  # a fresh installation compiles its kernels first
expect.set_options(timeout=60_000)

# Idle for a while on end, because a finished job and the rerun that shows it are separate steps.
_IDLE = """() => {
  const app = document.querySelector('[data-testid="stApp"]');
  const busy = !app || app.dataset.testScriptState !== "notRunning"
    || !document.querySelector('[data-testid="stMain"] h1')
    || document.querySelector('[class*="st-key-job-"], [data-testid="stSkeleton"]')
    || [...document.querySelectorAll(".pha-chart > div:empty")].some((c) => c.checkVisibility());
  if (busy || !window.idleSince) window.idleSince = performance.now();
  return performance.now() - window.idleSince > 300;
}"""


@contextmanager
def running_server(*options, env=None, **more):
    """`pha app` on a free loopback port; yields its address."""
    with visitor.running_server(*options, env={"PHA_WARM_UP": "0"} | (env or {}), **more) as server:
        yield server.url


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--enable-unsafe-swiftshader"])


class App:
    """One visitor. `page` is Playwright's; the methods return once the app is idle."""

    def __init__(self, browser, url, width=1366, height=768, dark=False):
        self.url, self.outside, self.script_errors = url, [], []
        self.context = browser.new_context(
            viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light"
        )
        self.context.set_default_timeout(60_000)
        self.context.route(re.compile(f"^(?!{re.escape(url)}/)https?:"), self._refuse)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.script_errors.append(str(error)))
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def _refuse(self, route):
        self.outside.append(route.request.url)
        route.abort()

    def open(self, page="", example=None, **settings):
        """A fresh visit by link, with the smallest model."""
        query = {"model": "8M"} | ({"example": example} if example else {}) | settings
        self.page.goto(f"{self.url}/{'' if page == 'sequences' else page}?{urlencode(query)}")
        return self.idle()

    def go(self, title):
        """Change page by the navigation bar, which keeps the visit."""
        links = self.page.get_by_test_id("stTopNavLink").filter(visible=True)
        links.first.wait_for()
        link = links.filter(has_text=title)
        if not link.count():
            self.page.get_by_test_id("stTopNavSection").filter(visible=True).last.click()
            link = self.page.get_by_role("link", name=title).filter(visible=True)
        path = urlsplit(link.first.get_attribute("href")).path
        link.first.click()
        self.page.wait_for_url(lambda url: urlsplit(url).path == path)
        return self.idle()

    def paste(self, text):
        """Load this text on the Sequences page of a fresh visit."""
        self.open()
        self.page.get_by_label("Paste sequences").fill(text)
        return self.click("Use these sequences")

    def click(self, name):
        self.page.get_by_role("button", name=name).first.click()
        return self.idle()

    def choose(self, label, option):
        """Pick an option of a select box."""
        self.page.get_by_test_id("stSelectbox").filter(has_text=label).locator(
            "input"
        ).first.click()
        self.page.get_by_role("option", name=option).first.click()
        return self.idle()

    def chart(self, name):
        """The container of `show_chart(figure, name)`."""
        return self.page.locator(f".st-key-chart-{re.sub(r'[^a-zA-Z0-9_-]', '-', name)}")

    def download(self, button):
        """The bytes that a button, given by name or as a locator, downloads."""
        if isinstance(button, str):
            button = self.page.get_by_role("button", name=button).first
        with self.page.expect_download(timeout=PATIENCE_MS) as download:
            button.click()
        return Path(download.value.path()).read_bytes()

    def idle(self):
        self.page.evaluate("window.idleSince = 0")
        self.page.wait_for_function(_IDLE, polling=50, timeout=PATIENCE_MS)
        self.check()
        return self

    def screenshot(self, path):
        self.page.screenshot(path=path)

    def check(self):
        crashes = self.page.get_by_test_id("stException").or_(
            self.page.get_by_text("PHA met an unexpected problem")
        )
        assert not crashes.all_inner_texts(), "the server's traceback is in the captured output"
        assert not self.outside
        assert not self.script_errors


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
