"""How quickly the app answers: python -m benchmarks.app DATA_FOLDER [--sizes 15 200 2000]

The launch is timed in Chromium, up to a box that can be typed in. The rest is timed over the
app's own protocol, from the request to the last element sent. The server's processor time is
shown too, since it changes little when the machine is busy with other things.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.browser import chromium
from benchmarks.classroom import PAGES as TOURED
from benchmarks.visitor import Server, View, Visitor, running_server
from pha_core.examples import FOLDER
from pha_core.formats import format_sequences, read_sequences

PAGES = (*TOURED, "contacts", "share")
REPEATS = 3


def processor_seconds(server: Server) -> float:
    return float(sum(psutil.Process(server.pid).cpu_times()[:2]))


def show(what: str, wall: float, processor: float) -> None:
    print(f"{what:44} {wall:7.2f} s {processor:8.2f} s", flush=True)


def measure(server: Server, what: str, *actions: Callable[[], View]) -> None:
    """The median over the actions."""
    times = []
    for action in actions:
        wall, processor = time.perf_counter(), processor_seconds(server)
        if action().crashed:
            raise RuntimeError(f"{what} failed.")
        times.append((time.perf_counter() - wall, processor_seconds(server) - processor))
    show(what, *np.median(times, axis=0))


def time_launch() -> None:
    with chromium() as browser:
        page = browser.new_page()
        start = time.perf_counter()
        with running_server() as server:
            page.goto(server.url)
            page.get_by_label("Paste sequences").fill(">")
            show("Launch to a usable page", time.perf_counter() - start, processor_seconds(server))


def await_warm_up(server: Server) -> None:
    before = -1.0
    while (now := processor_seconds(server)) > before + 0.05:
        before = now
        time.sleep(1)


def time_family(server: Server, visitor: Visitor, name: str, text: str) -> None:
    def paste_and_cluster() -> View:
        visitor.paste(text)
        return visitor.open("epsilon")

    measure(server, f"{name}: paste to clusters", paste_and_cluster)
    measure(server, f"{name}: then the alignment", partial(visitor.open, "alignment"))
    for page in PAGES:
        visitor.open(page)
        measure(server, f"{name}: back to {page}", *[partial(visitor.open, page)] * REPEATS)
    (slider,) = (
        each for each in visitor.open("epsilon").of_kind("slider") if each.label == "Epsilon"
    )
    moves = [partial(visitor.use, {"Epsilon": slider.max * share}) for share in (0.5, 0.6, 0.7)]
    measure(server, f"{name}: moving epsilon", *moves)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="*", default=[15, 200, 2000])
    parser.add_argument("--model", default="35M")
    options = parser.parse_args()
    largest = max((options.data / "large").rglob("*.fa"), key=lambda path: path.stat().st_size)
    pool = read_sequences(largest)
    families = {"45 globins": (FOLDER / "globins.fa").read_text("utf-8")}
    for size in options.sizes:
        rows = np.random.default_rng(size).choice(len(pool), size, replace=False)
        families[f"{size} sequences"] = format_sequences(pool.select(rows.tolist()))
    print(f"{'':44} {'elapsed':>9} {'processor':>10}")
    time_launch()
    with (
        tempfile.TemporaryDirectory() as cache,
        running_server(env={"PHA_CACHE_DIR": cache}) as server,
        closing(Visitor(server.url, model=options.model)) as visitor,
    ):
        visitor.open("sequences")
        await_warm_up(server)
        for name, text in families.items():
            time_family(server, visitor, name, text)


if __name__ == "__main__":
    main()
