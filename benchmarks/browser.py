"""The app in Chromium, as the browser tests and the benchmarks drive it."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import Browser, Locator, Page, Route, sync_playwright

Words = str | re.Pattern[str]
PATIENCE_MS = 180_000  # a fresh installation compiles its kernels first
SETTLING_SECONDS = 0.3
NAV_GROUPS = "[data-testid=stTopNavSection]:not([inert] *)"  # the inert ones did not fit

# Idle for a while on end, because a finished job and the rerun that shows it are separate steps.
_IDLE = """(settling) => {
  const app = document.querySelector('[data-testid="stApp"]');
  const busy = !app || app.dataset.testScriptState !== "notRunning"
    || !document.querySelector('[data-testid="stMain"] h1')
    || document.querySelector('[class*="st-key-job-"], [data-testid="stSkeleton"]')
    || [...document.querySelectorAll(".pha-chart > div:empty")].some((c) => c.checkVisibility());
  const now = performance.now();
  const stalled = now - window.lastLook > 200; // a blocked page has not yet shown what is to come
  window.lastLook = now;
  if (busy || stalled || !window.idleSince) window.idleSince = now;
  return now - window.idleSince > 1000 * settling;
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--enable-unsafe-swiftshader"])


def nav_link(page: Page, title: str) -> Locator:
    """A page's link in the navigation bar, with its group opened."""
    groups = page.locator(NAV_GROUPS).filter(visible=True)
    groups.first.wait_for()
    links = page.get_by_test_id("stTopNavDropdownLink").filter(visible=True)
    for group in groups.all():
        group.click()
        links.first.wait_for()
        if (link := links.filter(has_text=title)).count():
            return link.first
        page.keyboard.press("Escape")
        links.first.wait_for(state="hidden")
    raise LookupError(f"The navigation has no page called {title}.")


class App:
    """One visitor. `page` is Playwright's; the methods return once the app is idle."""

    def __init__(
        self, browser: Browser, url: str, width: int = 1366, height: int = 768, dark: bool = False
    ) -> None:
        self.url = url
        self.outside: list[str] = []
        self.script_errors: list[str] = []
        self.context = browser.new_context(
            viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light"
        )
        self.context.set_default_timeout(60_000)
        self.context.route(re.compile(f"^(?!{re.escape(url)}/)https?:"), self._refuse)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.script_errors.append(error.stack or ""))
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def _refuse(self, route: Route) -> None:
        self.outside.append(route.request.url)
        route.abort()

    def open(self, page: str = "", example: str | None = None, **settings: object) -> Self:
        """A fresh visit by link, with the smallest model."""
        query = {"model": "8M"} | ({"example": example} if example else {}) | settings
        self.page.goto(f"{self.url}/{'' if page == 'sequences' else page}?{urlencode(query)}")
        return self.idle()

    def go(self, title: str) -> Self:
        """Change page by the navigation bar, which keeps the visit."""
        link = nav_link(self.page, title)
        path = urlsplit(link.get_attribute("href")).path
        link.click()
        self.page.wait_for_url(lambda url: urlsplit(url).path == path)
        return self.idle()

    def paste(self, text: str) -> Self:
        """Load this text on the Sequences page of a fresh visit."""
        self.open()
        self.page.get_by_label("Paste sequences").fill(text)
        return self.click("Use these sequences")

    def click(self, name: Words) -> Self:
        self.page.get_by_role("button", name=name).first.click()
        return self.idle()

    def choose(self, label: Words, option: Words) -> Self:
        """Pick an option of a select box."""
        self.page.get_by_test_id("stSelectbox").filter(has_text=label).locator(
            "input"
        ).first.click()
        self.page.get_by_role("option", name=option).first.click()
        return self.idle()

    def use_tool(self, name: str) -> Self:
        """One of those above the table of the Sequences page."""
        self.page.locator(".st-key-curation-tool").get_by_text(name).click()
        return self.idle()

    def chart(self, name: str) -> Locator:
        """The container of `show_chart(figure, name)`."""
        return self.page.locator(f".st-key-chart-{re.sub(r'[^a-zA-Z0-9_-]', '-', name)}")

    def download(self, button: str | Locator) -> bytes:
        """The bytes that a button, given by name or as a locator, downloads."""
        if isinstance(button, str):
            button = self.page.get_by_role("button", name=button).first
        with self.page.expect_download(timeout=PATIENCE_MS) as download:
            button.click()
        return Path(download.value.path()).read_bytes()

    def idle(self) -> Self:
        self.page.evaluate("window.idleSince = 0")
        self.page.wait_for_function(_IDLE, arg=SETTLING_SECONDS, polling=50, timeout=PATIENCE_MS)
        self.check()
        return self

    def check(self) -> None:
        crashes = self.page.get_by_test_id("stException").or_(
            self.page.get_by_text("PHA met an unexpected problem")
        )
        assert not crashes.all_inner_texts(), "the server's traceback is in the captured output"
        assert not self.outside, self.outside
        assert not self.script_errors, self.script_errors
