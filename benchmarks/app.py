"""How quickly the app answers: python -m benchmarks.app DATA_FOLDER [--sizes 200 2000]

Everything is timed in Chromium, from a click to the last frame that it causes. Each move of
epsilon goes to a value that has not been seen, so nothing that depends on it is computed yet.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from timeit import repeat

import numpy as np
import psutil
from playwright.sync_api import Browser

from benchmarks.browser import App, chromium, nav_link
from benchmarks.everything import make_case
from benchmarks.visitor import PHA, Server, running_server
from pha_core.examples import FOLDER

WITH_SLIDER = ("Diagrams", "Epsilon", "Alignment", "Projections", "Tree", "Logos", "Contacts")
PAGES = ("Sequences", *WITH_SLIDER, "Save and share")
RETURNS, MOVES = 2, 5

# A frame counts as work if the page changed before it or it came late, as it does after drawing
# on a canvas. A page is redrawn once it shows the new clusters, perhaps over the earlier alignment,
# and finished once nothing on it is still being computed.
_WATCH = """() => {
  const JOB = '[class*="st-key-job-"]', address = location.href;
  window.timed = new Promise((done) => addEventListener("pointerup", async ({ timeStamp }) => {
    const app = document.querySelector('[data-testid="stApp"]');
    let changed, started, redrawn, before = timeStamp, drawn = before, finished = before;
    const seen = ({ target }) => !target.parentElement?.closest("canvas"); // not a table's fallback
    const observer = new MutationObserver((records) => (changed ||= records.some(seen)));
    observer.observe(app, { subtree: true, childList: true, characterData: true });
    while (before - finished < (started ? 250 : 5000)) {
      await new Promise(requestAnimationFrame);
      const now = performance.now();
      const running = app.dataset.testScriptState !== "notRunning";
      const drawing = running || changed || now - before > 34;
      const waiting = document.querySelector(`${JOB}, .pha-chart > div:empty`);
      started ||= running || location.href !== address; // a run can begin and end between frames
      const replaced = document.querySelector(`${JOB}:not(.st-key-corner *)`);
      if (drawing || replaced) drawn = now;
      if (started && now - drawn > 100) redrawn ??= drawn; // charts are drawn after the run ends
      if (drawing || waiting) finished = now;
      [changed, before] = [false, now];
    }
    observer.disconnect();
    redrawn ??= started ? finished : 0;
    done([redrawn, finished].map((moment) => (moment - timeStamp) / 1000));
  }, { once: true, capture: true }));
}"""
_MERGES = """() => {
  const { _fullData, layout } = document.querySelector(".js-plotly-plot");
  const deaths = _fullData.find((trace) => trace.name === "Deaths").x;
  return Array.from(deaths, (epsilon) => epsilon / layout.xaxis.range[1]);
}"""


def timed(app: App, click: Callable[[], object]) -> list[float]:
    """Seconds until the page is redrawn, and until it is finished."""
    app.page.evaluate(_WATCH)
    click()
    seconds: list[float] = app.page.evaluate("window.timed")
    app.check()
    assert seconds[0] > 0, "the click did not redraw the page"
    return seconds


def time_visit(app: App, title: str) -> float:
    return timed(app, nav_link(app.page, title).click)[1]


def time_move(app: App, share: float) -> list[float]:
    """Drag the thumb to this share of the slider."""
    slider = app.page.locator(".st-key-epsilon")
    track, thumb = slider.bounding_box(), slider.get_by_role("slider").locator("..").bounding_box()
    assert track and thumb
    level = thumb["y"] + thumb["height"] / 2
    app.page.mouse.move(thumb["x"] + thumb["width"] / 2, level)
    app.page.mouse.down()
    app.page.mouse.move(track["x"] + share * track["width"], level)
    return timed(app, app.page.mouse.up)


def time_start_up() -> None:
    commands = {
        "pha --help": [*PHA, "--help"],
        "import pha_core": [sys.executable, "-c", "import pha_core"],
    }
    for name, command in commands.items():
        seconds = repeat(partial(subprocess.check_output, command), number=1, repeat=5)
        print(f"{name}: {np.median(seconds):.2f} s")


def time_launch(browser: Browser) -> None:
    page = browser.new_page()
    start = time.perf_counter()
    with running_server() as server:
        page.goto(server.url)
        page.get_by_label("Paste sequences").fill(">")
        print(f"Launch to a usable page: {time.perf_counter() - start:.2f} s")
    page.close()


def await_warm_up(server: Server) -> None:
    while psutil.Process(server.pid).cpu_percent(interval=1) > 5:
        pass


def time_first_results(app: App, name: str, text: str) -> None:
    # Playwright's `fill` types line by line, which takes minutes for thousands of sequences.
    app.context.grant_permissions(["clipboard-write"])
    app.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    app.page.get_by_label("Paste sequences").press("ControlOrMeta+V")
    reading = timed(app, app.page.get_by_role("button", name="Use these sequences").click)[1]
    clusters, alignment = reading + time_visit(app, "Epsilon"), time_visit(app, "Alignment")
    print(f"{name}: paste to clusters {clusters:.2f} s, then the alignment {alignment:.2f} s")


def unseen_shares(app: App) -> Iterator[float]:
    """Places on the slider among the merges, so that every move changes the clusters."""
    time_visit(app, "Epsilon")
    low, high = np.quantile(app.page.evaluate(_MERGES), [0.2, 0.95])
    # Steps by the golden ratio cover the range evenly and never land twice in one place.
    return (low + (high - low) * (step * 0.618034 % 1) for step in count())


def time_pages(app: App) -> None:
    rounds = [[time_visit(app, title) for title in PAGES] for _ in range(1 + RETURNS)]
    shares = unseen_shares(app)
    print("  median seconds    return  epsilon: redrawn  finished  slowest")
    for title, seconds in zip(PAGES, np.median(rounds[1:], axis=0), strict=True):
        line = f"  {title:16}{seconds:8.2f}"
        if title in WITH_SLIDER:
            time_visit(app, title)
            if title == "Diagrams":  # the tab that shows the clusters
                timed(app, app.page.get_by_role("tab", name="All pairs").click)
            line += time_moves(app, shares)
        print(line, flush=True)
    time_visit(app, "Epsilon")
    app.main.locator(".st-key-epsilon-network label").click()
    print(f"  {'Epsilon, as a network':24}{time_moves(app.idle(), shares)}", flush=True)


def time_moves(app: App, shares: Iterator[float]) -> str:
    redrawn, finished = np.array([time_move(app, next(shares)) for _ in range(MOVES)]).T
    return f"{np.median(redrawn):18.2f}{np.median(finished):10.2f}{finished.max():9.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="*", default=[200, 2000])
    parser.add_argument("--model", default="35M")
    options = parser.parse_args()
    time_start_up()
    with chromium() as browser, tempfile.TemporaryDirectory() as cache:
        time_launch(browser)
        with running_server(env={"PHA_CACHE_DIR": cache}) as server:
            app = App(browser, server.url).open(model=options.model)
            await_warm_up(server)
            time_first_results(app, "45 globins", (FOLDER / "globins.fa").read_text("utf-8"))
            for size in options.sizes:
                text = make_case(options.data, f"{size}x100")
                time_first_results(app.open(model=options.model), f"{size:,} sequences", text)
                time_pages(app)


if __name__ == "__main__":
    main()
