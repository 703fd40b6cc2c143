"""Frame times of the alignment viewer while it scrolls, in Chromium.

    python -m benchmarks.viewer [--sizes 200 2000] [--ratios 1 2]

The alignments are random, so no data folder is read. `script` is the viewer's own time to draw a
frame. `frame` is the time from one frame to the next, with the browser's work included; at 60
frames a second it cannot be below 16.7 ms. The last column compares it with a page at rest.
"""

import argparse
import time

import numpy as np
from playwright.sync_api import Page

from benchmarks.browser import chromium, nav_link
from benchmarks.visitor import running_server
from pha_core.types.sequences import AMINO_ACIDS

_FRAMES = 120
# Pixels across and down in each frame. A jump shares nothing with the frame before it.
_MOVES = {"wheel": (0, 40), "diagonal": (60, 60), "jumps": (1_913, 1_031)}
_SCROLL = """async (root, [across, down, frames]) => {
  const { viewer } = root, { scroller } = viewer.parts, scripts = [], times = [];
  viewer.draw = () => {
    const start = performance.now();
    Object.getPrototypeOf(viewer).draw.call(viewer);
    scripts.push(performance.now() - start);
  };
  const wrap = (at, room) => at % Math.max(room, 1);
  for (let frame = 0; frame <= frames; frame++) {
    scroller.scrollTo(
      wrap(frame * across, scroller.scrollWidth - scroller.clientWidth),
      wrap(frame * down, scroller.scrollHeight - scroller.clientHeight),
    );
    times.push(await new Promise(requestAnimationFrame));
  }
  delete viewer.draw;
  return [scripts, times.slice(1).map((time, at) => time - times[at])];
}"""


def random_alignment(size: int) -> bytes:
    """`size` rows and columns: one ancestor with substitutions, and gaps in blocks of ten."""
    random, letters = np.random.default_rng(0), np.frombuffer(AMINO_ACIDS.encode(), np.uint8)
    mutated = random.random((size, size)) < random.random(size)
    cells = np.where(mutated, random.choice(letters, (size, size)), random.choice(letters, size))
    cells[(random.random((size, size // 10 + 1)) < 0.1).repeat(10, axis=1)[:, :size]] = ord("-")
    return b"".join(b">row%d\n%b\n" % (row, cells[row].tobytes()) for row in range(size))


def open_alignment(page: Page, url: str, size: int) -> float:
    """Upload, and return the seconds from choosing the page to the first picture."""
    page.goto(url)
    upload = {"name": "random.afa", "mimeType": "text/plain", "buffer": random_alignment(size)}
    page.locator("input[type=file]").first.set_input_files(upload)  # type: ignore[arg-type]
    page.get_by_test_id("stSidebar").get_by_text(f"{size:,} sequences").wait_for()
    link = nav_link(page, "Alignment")
    started = time.perf_counter()
    link.click()
    page.get_by_text(f"{size:,} rows, {size:,} columns").wait_for()
    seconds = time.perf_counter() - started
    page.locator(".pha-legend").wait_for()  # the clusters, which regroup the rows
    page.locator("[data-test-script-state=notRunning]").wait_for()
    page.wait_for_timeout(2_000)
    return seconds


def measure(page: Page, label: str) -> None:
    viewer = page.locator(".viewer")
    rest = np.mean(viewer.evaluate(_SCROLL, [0, 0, _FRAMES // 4])[1])
    for name, move in _MOVES.items():
        scripts, frames = viewer.evaluate(_SCROLL, [*move, _FRAMES])
        figures = [*np.percentile(scripts or [0], [50, 95]), *np.percentile(frames, [50, 95])]
        cells = "".join(f"{figure:12.1f}" for figure in figures)
        print(f"{label:24}{name:10}{cells}{np.mean(frames) / rest:10.2f}", flush=True)


def click(page: Page, received: list[int]) -> str:
    """Select a row, and wait until the sidebar knows."""
    received.clear()
    started = time.perf_counter()
    page.locator(".viewer .main").click(position={"x": 40, "y": 100})
    page.get_by_test_id("stSidebar").get_by_text("1 sequence selected").wait_for()
    seconds = time.perf_counter() - started
    page.wait_for_timeout(1_000)
    return f"a selection takes {seconds:.2f} s and {sum(received) / 1000:,.0f} kB"


def record_messages(page: Page) -> list[int]:
    """The size of each message from the server, as they arrive."""
    sizes: list[int] = []
    page.on(
        "websocket", lambda link: link.on("framereceived", lambda data: sizes.append(len(data)))
    )
    return sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", help="accepted like the other benchmarks', and unused")
    parser.add_argument("--sizes", nargs="+", type=int, default=[200, 2_000])
    parser.add_argument("--ratios", nargs="+", type=float, default=[1, 2], help="device pixels")
    options = parser.parse_args()
    titles = "".join(
        f"{kind + share:>12}" for kind in ("script", "frame") for share in (" 50%", " 95%")
    )
    print(f"{'1920 x 1080, in ms':34}{titles}{'vs rest':>10}")
    with running_server(env={"PHA_WARM_UP": "0"}) as server, chromium() as browser:
        for size in options.sizes:
            for ratio in options.ratios:
                page = browser.new_page(
                    viewport={"width": 1920, "height": 1080}, device_scale_factor=ratio
                )
                page.set_default_timeout(120_000)
                label = f"{size} x {size} at {ratio:g}x"
                received = record_messages(page)
                first = open_alignment(page, server.url, size)
                print(f"{label:24}first picture in {first:.1f} s; {click(page, received)}")
                measure(page, label)
                for _ in range(5):
                    page.get_by_role("button", name="Zoom out").click()
                measure(page, "  zoomed far out")
                page.close()


if __name__ == "__main__":
    main()
