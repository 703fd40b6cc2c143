"""How quickly every control of every lesson answers: python -m benchmarks.lessons [LESSON ...]

A real server is timed from sending a value that it has not seen to the end of the redrawn page.
Drawing in the browser is not included, and neither are the parts that fit t-SNE and UMAP.
"""

import sys
import time
from collections.abc import Iterator
from statistics import median
from typing import Any

import psutil

from benchmarks.visitor import View, Visitor, running_server
from pha_core.ui.learn.lesson import IDEAS

TARGET_SECONDS = 0.3
FITTING = ("Five views of one data set", "Integers")


def part_names(view: View) -> list[str]:
    return [option.content for option in view.of_kind("button_group")[0].options]


def moves(view: View) -> Iterator[dict[str, Any]]:
    """Each slider to its middle and its ends, every option, each switch, and an edited text."""
    for slider in view.of_kind("slider"):
        middle = slider.min + slider.step * ((slider.max - slider.min) / slider.step // 2)
        for value in middle, slider.min, slider.max:
            yield {slider.label: [slider.options[int(value)]] if slider.options else value}
    for group in view.of_kind("button_group")[1:]:
        yield from ({group.label: [option.content]} for option in group.options)
    yield from ({each.label: True} for each in view.of_kind("checkbox") if "lesson" in each.id)
    yield from ({each.label: "HKSWDA\nHRTWEA\nHKTFDG"} for each in view.of_kind("text_area"))


def main(names: list[str]) -> None:
    print(f"{'Part':46} {'moves':>5} {'open':>6} {'median':>7} {'worst':>6} {'most CPU':>8}")
    slowest = 0.0
    with running_server(env={"PHA_WARM_UP": "0"}) as server:
        process = psutil.Process(server.pid)
        for name in names:
            visitor = Visitor(server.url, model="8M")
            for part in part_names(visitor.open(name)):
                if part in FITTING:
                    continue
                start = time.perf_counter()
                view = visitor.use({"Part": [part]})
                opening, timings = time.perf_counter() - start, []
                for move in moves(view):
                    start, used = time.perf_counter(), sum(process.cpu_times()[:2])
                    if visitor.use(move).crashed:
                        raise RuntimeError(f"{name}, {part}: {move} crashed the page.")
                    timings.append(
                        (time.perf_counter() - start, sum(process.cpu_times()[:2]) - used)
                    )
                walls, cpus = zip(*timings, strict=True)
                slowest = max(slowest, *walls)
                figures = f"{opening:6.2f} {median(walls):7.3f} {max(walls):6.3f} {max(cpus):8.2f}"
                print(f"{name + ': ' + part:46} {len(walls):5} {figures}", flush=True)
            visitor.close()
    print(f"The slowest control took {slowest:.3f} s; the target is {TARGET_SECONDS} s.")


if __name__ == "__main__":
    main([name for name in sys.argv[1:] if name in IDEAS] or list(IDEAS))
