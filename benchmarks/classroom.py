"""A class on one server, over loopback: python -m benchmarks.classroom [--visitors 30]

Run `pha prepare` first. All visitors follow the same link at once and tour the pages, with a
search, UMAP, a variant and the figure. Then each pastes sequences of their own and tours again.
After each first tour the pages are viewed once more, in an order and at a pace of each visitor's
own, and those views are timed: from the request to the last element sent, without the browser's
drawing.
"""

import argparse
import random
import re
import sys
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil

from benchmarks.visitor import View, Visitor, running_server
from pha_core.examples import open_example

PAGES = (
    *("sequences", "search", "diagrams", "epsilon", "alignment", "projections", "tree", "logos"),
    *("variants", "figure"),
)
OWN_SEQUENCES = 12
MOST_VISITORS = 60
_MARK = re.compile(rb"student(\d+)x")


@dataclass
class Record:
    """Seconds by page, and everything that went wrong."""

    first: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    again: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    faults: list[str] = field(default_factory=list)


class Student:
    def __init__(self, number: int, visitor: Visitor, pause: float, record: Record) -> None:
        self.number, self.visitor, self.pause, self.record = number, visitor, pause, record
        self.random = random.Random(number)
        self.has_own = False

    def paste_own(self) -> None:
        chosen = self.random.sample(open_example("fn3").sequences.residues, OWN_SEQUENCES)
        text = "".join(f">student{self.number}x{k}\n{row}\n" for k, row in enumerate(chosen))
        self.has_own = True
        self._check("sequences", self.visitor.paste(text))

    def tour(self) -> None:
        for page in PAGES:
            start = time.perf_counter()
            self._check(page, self.visitor.open(page))
            if page == "search":
                self._ask(page, {"Find relatives": None}, b"Search again")
            elif page == "projections":
                self._ask(page, {"Methods": ["PCA", "UMAP"]}, b"UMAP 1")
            elif page == "variants":
                self._ask(page, {"Variant or residue": str(10 + self.number)}, b"Conservation")
            self.record.first[page].append(time.perf_counter() - start)

    def _ask(self, page: str, values: dict[str, Any], answer: bytes) -> None:
        view = self.visitor.use(values)
        self._check(page, view)
        if answer not in view.raw:
            self.record.faults.append(f"visitor {self.number} got no answer on {page}")

    def revisit(self) -> None:
        for page in self.random.sample(PAGES, len(PAGES)):
            time.sleep(self.random.uniform(0, 2 * self.pause))
            start = time.perf_counter()
            view = self.visitor.open(page)
            self.record.again[page].append(time.perf_counter() - start)
            self._check(page, view)

    def _check(self, page: str, view: View) -> None:
        if view.crashed or page not in view.title.lower():
            self.record.faults.append(f"{page} failed for visitor {self.number}: {view.messages}")
        owners = {int(each) for each in _MARK.findall(view.raw)}
        if self.has_own and self.number not in owners:
            self.record.faults.append(f"visitor {self.number} lost their own sequences on {page}")
        if others := owners - {self.number}:
            self.record.faults.append(f"visitor {self.number} saw the sequences of {others}")


class MemoryWatch(threading.Thread):
    """The peak resident memory of the server and its workers together."""

    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self.server, self.peak = psutil.Process(pid), 0

    def run(self) -> None:
        while self.server.is_running():
            with suppress(psutil.NoSuchProcess):
                family = [self.server, *self.server.children(recursive=True)]
                self.peak = max(self.peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.25)


def hold_class(visitors: int, model: str, pause: float) -> tuple[Record, int]:
    record, together = Record(), threading.Barrier(visitors, timeout=600)

    def attend(number: int) -> None:
        try:
            with closing(Visitor(server.url, example="globins", model=model)) as visitor:
                student = Student(number, visitor, pause, record)
                together.wait()
                student.tour()
                student.revisit()
                student.paste_own()
                student.tour()
                student.revisit()
        except Exception as error:
            together.abort()
            record.faults.append(f"visitor {number} was cut off: {error!r}")

    with running_server("--shared") as server, ThreadPoolExecutor(visitors) as pool:
        memory = MemoryWatch(server.pid)
        memory.start()
        list(pool.map(attend, range(visitors)))
    return record, memory.peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--visitors", type=int, default=30, choices=range(1, MOST_VISITORS + 1), metavar="N"
    )
    parser.add_argument("--model", default="35M")
    parser.add_argument("--pause", type=float, default=5, help="mean seconds between timed views")
    options = parser.parse_args()
    record, peak = hold_class(options.visitors, options.model, options.pause)
    print(f"{'page':12} {'first, median':>14} {'again, median':>14} {'again, 95%':>11}")
    for page, seconds in sorted(record.again.items()):
        first, (median, slow) = np.median(record.first[page]), np.percentile(seconds, [50, 95])
        print(f"{page:12} {first:12.2f} s {median:12.2f} s {slow:9.2f} s")
    if views := [each for seconds in record.again.values() for each in seconds]:
        share = np.mean(np.array(views) <= 2)
        slow = np.percentile(views, 95)
        print(f"{len(views)} computed views: {share:.1%} within 2 s, 95% within {slow:.2f} s")
    print(
        f"{options.visitors} visitors, peak memory {peak / 1e9:.2f} GB, {len(record.faults)} faults"
    )
    sys.exit("\n".join(record.faults) or None)


if __name__ == "__main__":
    main()
